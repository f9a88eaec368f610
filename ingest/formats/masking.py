"""The one function through which text from a bundle reaches people."""

import base64
import binascii
import re

from patterns.expressions import compile_expression

MASKED = "[masked]"

_SECRET_NAME = (
    r"(?:password|passwd|passphrase|token|api[_-]?key|client[_-]?secret|cookie[_-]?secret"
    r"|(?:secret|private|account|access)[_-]?key|key-data|dockerconfigjson|dockercfg)"
)
_QUOTE = r"""\\{0,3}["']"""
_BARE_SECRET = rf"(?i:secret)=(?:{_QUOTE})?"
# CSV doubles its quotes.
_IN_CSV = rf'''(?i:{_SECRET_NAME}|"auth)"": ?""'''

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
        r"://[^\s/:@\"']{0,200}:(?P<secret>(?!\d{1,5}/)[^\s@\"']{1,500})@",
        r"://(?P<secret>[\w-]{10,500})@",
        r"[?&](?i:secret|code|key|auth|sig|[\w-]{0,20}signature)=(?P<secret>[^\s\"'\\&]+)",
        rf"--[\w-]{{0,40}}{_SECRET_NAME} +(?P<secret>[^\s-]\S*)",
        r"(?i:password|passwd):(?: ?)(?P<secret>(?=[A-Za-z]*[\d_!#$%&*+/=-])[^\s\"',}\]]+)",
        r"(?:Password|Token|APIKey|ClientSecret):(?P<secret>[^\s\"',}\]]+)",
        rf"Name:\w{{0,100}}(?i:{_SECRET_NAME}|secret),Value:(?P<secret>[^,]+)",
        r"(?<![\w.-])[a-z0-9]{6}\.(?P<secret>(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{16})(?![\w.-])(?<![0-9a-f]{16})",
    )
]
# These are slow to search for, so they are tried only where a quicker search gives cause.
_IN_DATA_SOURCE = re.compile(r"(?<![\w.-])\w{1,100}:(?P<secret>[^\s@]{1,500})@(?:tcp|unix)\(")
_NAME = compile_expression(rf"""(?i:{_SECRET_NAME}|["']auth)""")
_AFTER_NAME = [
    re.compile(source, re.MULTILINE)
    for source in (
        rf"""(?i:{_SECRET_NAME}|(?<=["'])auth)(?:{_QUOTE})? ?[:=] ?{_QUOTE}(?P<secret>(?:[^"'\\\n]|\\[^"'\\\n])+)""",
        rf'{_IN_CSV}(?P<secret>[^"\n]+)',
        rf"""(?i:{_SECRET_NAME})=(?P<secret>[^\s"'\\&,;]+)""",
        rf"""(?i:{_SECRET_NAME}): +(?P<secret>[^\s"'|>{{\[]\S*)$""",
        rf"""(?i:{_SECRET_NAME}):? +(?P<secret>(?=[A-Za-z.]*\d)[\w.+/=]{{20,}})""",
    )
]
# An environment variable, whose name and value stand on separate lines. It comes last, since it ends at a quote.
_IN_VARIABLE = re.compile(rf"""name"?: "?\w*(?i:{_SECRET_NAME}|secret)"?,?\s+"?value"?: "?(?P<secret>[^"\n]+)""")
# A bare `secret` mostly names a Secret or a file, so only a value unlike those is taken for one. It comes after all
# the others, since its value may be a name that they look for.
_AFTER_BARE_SECRET = re.compile(
    rf"""{_BARE_SECRET}(?!/|\$[({{])(?P<secret>(?=[a-z\d./-]*[A-Z_+=!#$%@])[^\s"'\\&,;{{\[]{{8,}}"""
    r"|(?=[a-z]*\d)[a-z\d]{24,}(?![\w./-]))"
)
# RE2 finds the few lines worth a closer look, far faster than the expressions here could. It must miss none of theirs.
_SUSPECT = compile_expression(
    r"eyJ|sha256~|gh[pousr]_|github_pat_|xox[abprs]-|k8s-aws-v1|hooks\.slack|://[^\s@\"]+@|@(?:tcp|unix)\("
    r"|[?&](?i:secret|code|key|auth|sig|[\w-]*signature)=|\b[a-z0-9]{6}\.[a-z0-9]{16}\b"
    rf"|{_IN_CSV}|\"(?:request|response)\": ?\{{"
    rf"|{_BARE_SECRET}|--[\w-]*{_SECRET_NAME} |(?i:{_SECRET_NAME}|secret),Value:"
    rf"""|(?i:authorization\W+(?:bearer|basic)|bearer +\S{{12}}|(?:{_SECRET_NAME}|["']auth)(?:{_QUOTE})? ?[:=])"""
    rf"""|(?i:{_SECRET_NAME}) +[\w.+/=]{{20}}|(?i:{_SECRET_NAME}|secret)"?,?\s+"?value"""
    r"""|resource\\*"+: ?\\*"+secrets|%22|%3[AD]|PRIVATE(?:%20|\+)KEY"""
)
# Sought apart, since with the others it gives RE2 more states than it can keep.
_SUSPECT_RUN = compile_expression(r"[A-Z][A-Za-z0-9+/]{48}")
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:.{0,20000}?-----END [A-Z ]{1,50}-----|[^\n]*(?:\n[^\n]*[\w+/=]{40}[^\n]*)*)",
    re.DOTALL,
)
_SECRET_BODY = re.compile(
    r'(?:request|response)Object\\*"+: ?(?P<secret>[{\[].*?)(?=, ?\\*"+requestReceivedTimestamp|$)', re.MULTILINE
)
_SECRET_PATCH = re.compile(r'patch\.webhook\.admission\.k8s\.io/\w+\\*"+: ?(?P<secret>.*)')
_ABOUT_A_SECRET = re.compile(r'resource\\*"+: ?\\*"+secrets\\*"')
_GKE_SECRET = re.compile(r'"resourceName": ?"[^"]*/secrets')
_GKE_BODY = re.compile(r'"(?:request|response)": ?(?P<secret>\{.*)')
_URL_ENCODED = re.compile(r"[\w.~%+-]{40,}")
_URL_ENCODED_SECRET = re.compile(r"PRIVATE(?:%20|\+)KEY|%22auths?%22|(?i:token|password)(?:%22)?%3[AD]")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{64,}={0,2}")
_DECODED_SECRET = re.compile(rb'PRIVATE KEY|"auths?"|key-data:|token:|password')


def mask(text: str) -> str:
    """Replace private keys, tokens, passwords and pull secrets with `[masked]`. The number of lines stays the same."""
    # RE2 cannot take a lone surrogate, which JSON's escapes can produce.
    text = text if text.isascii() else text.encode(errors="replace").decode()
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda match: "\n".join([MASKED] * (match[0].count("\n") + 1)), text)
    parts, done = [], 0
    for start, end in _suspect_lines(text):
        parts += [text[done:start], _mask_lines(text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


def _suspect_lines(text: str) -> list[tuple[int, int]]:
    """Lines that one match spans stay together."""
    found: list[tuple[int, int]] = []
    for start, end in sorted(match.span() for search in (_SUSPECT, _SUSPECT_RUN) for match in search.finditer(text)):
        if not found or end > found[-1][1]:
            first = found.pop()[0] if found and start <= found[-1][1] else text.rfind("\n", 0, start) + 1
            found.append((first, text.find("\n", end) % (len(text) + 1)))
    return found


def _mask_lines(text: str) -> str:
    if _ABOUT_A_SECRET.search(text):
        text = _SECRET_PATCH.sub(_mask_group, _SECRET_BODY.sub(_mask_group, text))
    if _GKE_SECRET.search(text):
        text = _GKE_BODY.sub(_mask_group, text)
    if "%" in text:
        text = _URL_ENCODED.sub(lambda match: MASKED if _URL_ENCODED_SECRET.search(match[0]) else match[0], text)
    if "@tcp(" in text or "@unix(" in text:
        text = _IN_DATA_SOURCE.sub(_mask_group, text)
    for credential in _CREDENTIALS:
        text = credential.sub(_mask_group, text)
    text = _IN_VARIABLE.sub(_mask_group, _mask_after_names(text))
    text = _BASE64.sub(lambda match: MASKED if _encodes_a_secret(match[0]) else match[0], text)
    return _AFTER_BARE_SECRET.sub(_mask_group, text)


def _mask_after_names(text: str) -> str:
    places = _places_in_names(text)
    for credential in _AFTER_NAME:
        if any(credential.match(text, place) for place in places):
            text = credential.sub(_mask_group, text)
            places = _places_in_names(text)
    return text


def _places_in_names(text: str) -> list[int]:
    """Not only their starts, since one name may begin inside another."""
    return [place for name in _NAME.finditer(text) for place in range(*name.span())]


def _mask_group(match: re.Match[str]) -> str:
    start, end = match.span("secret")
    return f"{match.string[match.start() : start]}{MASKED}{match.string[end : match.end()]}"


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
