import base64
import io
from urllib.parse import quote

import pytest

from ingest.analysis.captures.pack import PackedFile, PackWriter
from ingest.formats.masking import mask
from ingest.formats.text import Block
from tests.builders import AUDIT_STACK, audit_event, json_lines, webhook_warning

SECRET = "Zm9yLXRlc3RzLW9ubHk0Mg"
BODY = (SECRET * 3)[:64]
KEY = f"-----BEGIN RSA {'PRIVATE KEY'}-----\n{BODY}\n{BODY}\n-----END RSA {'PRIVATE KEY'}-----"


@pytest.mark.parametrize(
    "text",
    [
        KEY,
        KEY.replace("\n", "\\n"),
        KEY.rpartition("\n")[0],
        "\n".join(f"2024-03-12T09:00:00Z {line}" for line in KEY.split("\n")),
        f"Authorization: Bearer {SECRET}",
        f'"Authorization":["Basic {SECRET}"]',
        f"got eyJhbGciOiJSUzI1NiJ9.{SECRET}.c2ln here",
        f"oc login sha256~{SECRET}{SECRET}",
        f'{{"auths":{{"quay.example":{{"auth":"{SECRET}"}}}}}}',
        f'{{\\"password\\":\\"{SECRET}\\"}}',
        f"GET /hook?access_token={SECRET}&x=1",
        f"--token {SECRET}",
        f"connecting with secret={SECRET} to the broker",
        f'WEBHOOK_SECRET="{SECRET}"',
        f"mysql --password {SECRET}",
        f'Post "https://hook.example.com/?code={SECRET}&timeout=5s"',
        f"https://{SECRET}@git.example.com/",
        f"redis://:{SECRET}@cache:6379",
        f"root:{SECRET}@tcp(db:3306)/shop",
        f"{{User:app Password:{SECRET} Port:5432}}",
        f"EnvVar{{Name:DB_PASSWORD,Value:{SECRET},ValueFrom:nil}}",
        f"https://deploy:{SECRET}@git.example.com/",
        f"    client-key-data: {SECRET}",
        f"- name: DB_PASSWORD\n  value: {SECRET}",
        f'{{"url": "https://a%3Ab", "name": "DB_PASSWORD",\n"value": "{SECRET}"}}',
        f"client_secret_key={SECRET}",
        f'--secret=DB_PASSWORD="{SECRET}"',
        f"secret=DB_PASSWORD: {SECRET}",
        f'{{"objectRef":{{"resource":"secrets"}},"requestObject":{{"data":{{"x":"{SECRET}"}},"y":"secret",\n"value": 1',
        f'- name: JAAS_SECRET\n  value: required username=a password="{SECRET}";',
        "source: data:," + quote(f'{{"auths":{{"quay.example":{{"auth":"{SECRET}"}}}}}}'),
        json_lines({"objectRef": {"resource": "secrets"}, "responseObject": {"data": {"x": SECRET}}}),
    ],
)
def test_a_credential_is_masked_and_the_lines_stay(text):
    masked = mask(text)
    assert SECRET not in masked
    assert "[masked]" in masked
    assert masked.count("\n") == text.count("\n")


def test_a_bare_secret_in_hexadecimal_is_masked():
    assert mask(f"secret={'0123abcd' * 4} sent") == "secret=[masked] sent"


@pytest.mark.parametrize("before", ["", "n", "data: "])
def test_an_encoded_private_key_is_masked(before):
    assert len(mask(before + base64.b64encode(KEY.encode()).decode())) < 20


@pytest.mark.parametrize(
    "text",
    [
        'failed to fetch token: serviceaccounts "tug" is forbidden',
        'new revision 42 triggered by "secret/localhost-recovery-client-token has changed"',
        'Get "https://10.0.0.1:6443/apis/user.openshift.io/v1/users/ann@example.com"',
        'Caches populated" secret="openshift-etcd/etcd-serving-ip-10-0-1-7.ec2.internal" secret=router-certs-default',
        "--tls-secret=$(POD_NAMESPACE)/ingress-tls --secret=/etc/proxy/session_secret secret=alertmanagermaingenerated",
        "event console.18016a2b3c4d5e6f",
        "invalid bearer token, Token has expired",
        "quay.example/release@sha256:" + "0123456789abcdef" * 4,
        'Writing secret manifest "/etc/kubernetes/static-pod-certs/secrets/serving-certkey/tls.key" ...',
        webhook_warning("09:00:00.000000"),
        json_lines(audit_event()),
        AUDIT_STACK,
    ],
)
def test_evidence_is_left_as_it_stands(text):
    assert mask(text) == text


def test_a_page_that_begins_inside_a_key_masks_it():
    pack = io.BytesIO()
    writer = PackWriter(pack)
    lines = f"before\n{KEY}\nafter".split("\n")
    list(writer.record(Block(number, f"{line}\n".encode(), 1) for number, line in enumerate(lines, 1)))
    assert PackedFile(pack, writer.index).lines(4, 10) == ["[masked]", "[masked]", "after"]


def test_a_report_quotes_no_credential(read_one):
    log = webhook_warning("09:14:02.100000", cause=f"token={SECRET} context deadline exceeded") + AUDIT_STACK
    report = str(read_one("api.log", log).report)
    assert "token=[masked] context deadline" in report
    assert SECRET not in report
