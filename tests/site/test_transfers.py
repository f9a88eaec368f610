"""Large uploads, from Chromium and from a shell, over a connection that drops."""

import json
import random
import signal
import subprocess

import pytest
from playwright.sync_api import expect

from tests.builders import AUDIT_STACK, klog
from tests.site.servers import COMMAND, Site, wait_for

CHUNK = 20_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), PLANEWATCH_MAX_DELIVERY_BYTES=str(CHUNK)) as site:
        yield site


def write_log(path, lines):
    chance = random.Random(0)
    path.write_text("".join(klog("09:00:00.000000", chance.randbytes(100).hex()) for _ in range(lines)) + AUDIT_STACK)
    return path


def test_the_browser_waits_resumes_after_a_reload_and_cancels(site, page, tmp_path):
    log = write_log(tmp_path / "east.log", 400)
    offsets, is_down = [], True

    def drop_after_two_chunks(route):
        offsets.append(offset := int(route.request.url.rpartition("=")[2]))
        route.abort() if is_down and offset >= 2 * CHUNK else route.continue_()

    def choose_the_log():
        offsets.clear()
        page.goto(site.url)
        page.set_input_files("[name=file]", log)
        page.get_by_role("button", name="Analyse", exact=True).click()
        expect(page.locator("[data-status]")).to_contain_text("The connection was lost")

    page.goto(site.printed_link)
    page.route("**/files/0?offset=*", drop_after_two_chunks)
    choose_the_log()
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.get_by_role("button", name="Cancel").click()
    expect(page.locator("[data-status]")).to_have_text("The upload was cancelled.")
    choose_the_log()
    assert offsets[0] == 0
    choose_the_log()
    assert offsets[0] == 2 * CHUNK
    is_down = False
    page.wait_for_url("**/clusters/*/")
    wait_for(lambda: site.api.get("/api/v1/findings?cluster=east").json()["count"], "the crash at the log's end")
    assert all("ERR_FAILED" in fault or "404" in fault for fault in page.faults)
    page.faults.clear()


def test_the_command_outlasts_a_restart_of_the_site_and_resumes_after_its_own_death(site, tmp_path):
    (folder := tmp_path / "west").mkdir()
    write_log(folder / "kube-apiserver.log", 60_000)
    command = [*COMMAND, "upload", folder, "--server", site.url, "--wait"]
    options = {"env": {**site.environment, "PLANEWATCH_TOKEN": site.run("token", "create", "shell")}, "text": True}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as first:
        transfer = first.stderr.readline().split()[-1]
        wait_for(lambda: site.api.get(f"/api/v1/transfers/{transfer}").json()["received"][0], "a chunk")
        first.kill()
    with subprocess.Popen([*command, "--resume", transfer], stdout=-1, stderr=-1, **options) as second:
        assert transfer in second.stderr.readline()
        second.send_signal(signal.SIGSTOP)
        site.stop()
        second.send_signal(signal.SIGCONT)
        assert any("Trying again" in line for line in second.stderr)
        site.start()
        report = json.loads(second.communicate(timeout=240)[0])
    assert (report["counts"]["crashes"], report["problems"]) == (1, [])
    assert site.status(transfer)["cluster"] == "west"
