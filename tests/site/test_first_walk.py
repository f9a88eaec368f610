"""What a new user does, in Chromium, against the real site and worker."""

import base64

from playwright.sync_api import expect

from tests.builders import RECORDED_CRASH, SAMPLES, STAGED_MUST_GATHER, files_in


def drop(page, path):
    transfer = page.evaluate_handle(
        """([name, data]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
            return transfer;
        }""",
        [path.name, base64.b64encode(path.read_bytes()).decode()],
    )
    page.dispatch_event(".dropzone", "drop", {"dataTransfer": transfer})


def test_from_the_printed_link_to_a_cited_verdict_and_a_clusters_health(site, page):
    page.goto(site.url)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.goto(site.printed_link)

    # The workers are held, so that the page is certainly open before there is anything to show.
    with site.workers_paused():
        drop(page, RECORDED_CRASH)
        expect(page.locator(".progress")).to_contain_text("Waiting for a worker")
        expect(page.locator("[data-connection]")).to_have_text("Live")
        page.evaluate("window.neverReloaded = true")

    finding = page.locator(".finding")
    expect(finding.locator(".badge")).to_have_text("confirmed")
    expect(finding).to_contain_text(
        "kube-apiserver died of the audit-annotation race during a storm of 3,953 webhook timeouts"
    )
    expect(finding).to_contain_text("1.24.3 is affected. 1.34.0 has the fix.")
    expect(finding).to_contain_text("Repair or scale up the slow webhook")
    expect(page.locator(".progress")).to_have_count(0)
    expect(page.locator("#timeline .ytick", has_text="Webhook")).to_be_visible()
    assert page.evaluate("window.neverReloaded")

    finding.get_by_role("link", name="All evidence").click()
    expect(page.locator(".account > li")).to_have_count(4)
    citations = page.locator(".citation").evaluate_all(
        "(all) => all.map((a) => [a.href, a.lastElementChild.textContent])"
    )
    assert len(citations) >= 8
    for url, text in citations:
        page.goto(url)
        expect(page.locator(".target")).to_be_in_viewport()
        assert text in page.locator(".target").text_content()

    page.goto(site.url)
    drop(page, STAGED_MUST_GATHER)
    expect(page.locator("#operators")).to_contain_text("Degraded")
    expect(page.locator("#restarts")).to_contain_text("CrashLoopBackOff")
    expect(page.locator("#revisions")).to_contain_text("Stuck: 41 → 42")


def test_a_likely_finding_turns_confirmed_on_the_open_page(site, page):
    recording = files_in(SAMPLES / "cold-restart.tar.xz")
    site.ingest("restarting", {"kube-apiserver.log": recording["kube-apiserver-2.log"]})
    page.goto(site.run("sign-in-link", "--port", str(site.port)))
    page.get_by_role("row", name="restarting").get_by_role("link", name="Node authorizer").click()
    expect(page.locator(".finding .badge")).to_have_text("likely")
    expect(page.locator("#missing")).to_contain_text("gather_audit_logs")
    page.evaluate("window.neverReloaded = true")
    site.ingest("restarting", {"audit.log": recording["audit.log"]})
    expect(page.locator(".finding .badge")).to_have_text("confirmed")
    assert page.evaluate("window.neverReloaded")
