import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.servers import Site, require

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), PLANEWATCH_MAX_UPLOAD_BYTES="20000000") as running:
        yield running


# Per module, since Playwright's event loop keeps Django's ORM from running in this thread.
@pytest.fixture(scope="module")
def browser():
    program = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking", "--disable-quic"]
        )


@pytest.fixture
def page(browser):
    """A page that fails its test on any console error, and on any request that would leave this machine."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    page = context.new_page()
    page.faults = []

    def refuse(route):
        page.faults.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(lambda url: not url.startswith("http://127.0.0.1:"), refuse)
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    yield page
    faults = list(page.faults)
    context.close()
    assert faults == []
