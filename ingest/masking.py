"""The one function through which text from a bundle reaches people."""

import base64
import binascii
import re

MASKED = "[masked]"

_SECRET_NAME = (
    r"(?:password|passwd|passphrase|token|api[_-]?key|client[_-]?secret|cookie[_-]?secret"
    r"|(?:secret|private|account|access)[_-]?key|key-data|dockerconfigjson|dockercfg)"
)
_QUOTE = r"""\\{0,3}["']"""

# In each of these, the group `secret` is what gets replaced.
_CREDENTIALS = [
    re.compile(source, re.MULTILINE)
    for source in (
        r"(?P<secret>eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)",
        r"(?P<secret>sha256~[\w-]{30,})",
        r"(?P<secret>\b(?:gh[pousr]_\w{30,}|github_pat_\w{30,}|xox[abprs]-[\w-]{20,}|k8s-aws-v1\.[\w-]{20,}))",
        r"hooks\.slack\.com/services/(?P<secret>[\w/]+)",
        r"(?i:authorization)\W{1,6}(?i:bearer|basic) +(?P<secret>[\w.~+/=-]{4,})",
        r"\b(?i:bearer) +(?P<secret>(?=[a-z]*[\dA-Z._~-]\w)[\w.~+/=-]{12,})",
        r"://[^\s/:@\"']{1,200}:(?P<secret>[^\s/@\"']{1,500})@",
        rf"""(?i:{_SECRET_NAME}|(?<=["'])auth)(?:{_QUOTE})? ?[:=] ?{_QUOTE}(?P<secret>(?:[^"'\\\n]|\\[^"'\\\n])+)""",
        rf"""(?i:{_SECRET_NAME})=(?P<secret>[^\s"'\\&,;]+)""",
        rf"""(?i:{_SECRET_NAME}): +(?P<secret>[^\s"'|>{{\[]\S*)$""",
        rf"""(?i:{_SECRET_NAME}):? +(?P<secret>(?=[A-Za-z.]*\d)[\w.+/=]{{20,}})""",
        # An environment variable, whose name and value stand on separate lines.
        rf"""name"?: "?\w*(?i:{_SECRET_NAME}|secret)"?,?\s+"?value"?: "?(?P<secret>[^"\n]+)""",
    )
]
_CREDENTIAL_HINT = re.compile(
    r"eyj|sha256~|gh[pousr]_|github_pat|xox|k8s-aws|slack|auth|bearer|@|pass|token|key|secret|dockerc"
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:.{0,20000}?-----END [A-Z ]{1,50}-----|[^\n]*(?:\n[^\n]*[\w+/=]{40}[^\n]*)*)",
    re.DOTALL,
)
_SECRET_BODY = re.compile(r'(?:request|response)Object\\*": ?(?P<secret>[{\[].*?)(?=, ?\\*"requestReceivedTimestamp|$)')
_SECRET_PATCH = re.compile(r'patch\.webhook\.admission\.k8s\.io/\w+\\*": ?(?P<secret>.*)')
_ABOUT_A_SECRET = re.compile(r'resource\\*": ?\\*"secrets\\*"')
_URL_ENCODED = re.compile(r"[\w.~%+-]{40,}")
_URL_ENCODED_SECRET = re.compile(r"PRIVATE(?:%20|\+)KEY|%22auths?%22|(?i:token|password)(?:%22)?%3[AD]")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{64,}={0,2}")
_DECODED_SECRET = re.compile(rb'PRIVATE KEY|"auths?"|key-data:|token:|password')


def mask(text: str) -> str:
    """Replace private keys, tokens, passwords and pull secrets with `[masked]`. The number of lines stays the same."""
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda match: "\n".join([MASKED] * (match[0].count("\n") + 1)), text)
    if "secrets" in text and _ABOUT_A_SECRET.search(text):
        text = "\n".join(map(_mask_secret_bodies, text.split("\n")))
    if "%" in text:
        text = _URL_ENCODED.sub(lambda match: MASKED if _URL_ENCODED_SECRET.search(match[0]) else match[0], text)
    if _CREDENTIAL_HINT.search(text.lower()):
        for credential in _CREDENTIALS:
            text = credential.sub(_mask_group, text)
    return _BASE64.sub(lambda match: MASKED if _encodes_a_secret(match[0]) else match[0], text)


def _mask_group(match: re.Match[str]) -> str:
    start, end = match.span("secret")
    return f"{match.string[match.start() : start]}{MASKED}{match.string[end : match.end()]}"


def _mask_secret_bodies(line: str) -> str:
    if not _ABOUT_A_SECRET.search(line):
        return line
    return _SECRET_PATCH.sub(_mask_group, _SECRET_BODY.sub(_mask_group, line))


def _encodes_a_secret(run: str) -> bool:
    # The run may begin with a few letters that are not part of the encoded value, such as the n of "\n".
    for offset in range(4):
        digits = run[offset:].rstrip("=")
        try:
            if _DECODED_SECRET.search(base64.b64decode(digits[: len(digits) // 4 * 4])):
                return True
        except binascii.Error:
            continue
    return False
