"""Against a real OpenID Connect provider on loopback, in a real browser."""

import json
import sys
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.builders import alert
from tests.site.servers import Site, free_port, is_listening, running, wait_for


@pytest.fixture(scope="module")
def provider():
    port = free_port()
    with running([sys.executable, "-m", "oidc_provider_mock", "--port", str(port)], lambda: is_listening(port)):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def site(provider, tmp_path_factory):
    settings = {
        "PLANEWATCH_OIDC_ISSUER": provider,
        "PLANEWATCH_OIDC_CLIENT_ID": "planewatch",
        "PLANEWATCH_OIDC_CLIENT_SECRET": "secret",
        "PLANEWATCH_OIDC_ROLES": "on-call=responder@east, platform=site-admin",
        "no_proxy": "127.0.0.1",
    }
    with Site(tmp_path_factory.mktemp("site"), **settings) as running_site:
        for name in ("east", "west"):
            fire(running_site, name)
        yield running_site


def fire(site, cluster):
    site.api.post("/api/v1/hooks/alertmanager", json={"alerts": [alert(cluster=cluster)]}).raise_for_status()


def sign_in(site, provider, subject, **claims):
    """Follow the redirects as a browser does, and return it."""
    browser = httpx.Client(base_url=site.url, follow_redirects=True, trust_env=False, timeout=60)
    browser.put(f"{provider}/users/{subject}", json=claims).raise_for_status()
    browser.post(browser.get("/oidc/").url, data={"sub": subject})
    return browser


def clusters(browser):
    return [item["name"] for item in browser.get("/api/v1/clusters").json().get("items", [])]


def socket_of(site, browser, path):
    cookie = {"Cookie": f"planewatch_session={browser.cookies['planewatch_session']}"}
    return connect(f"ws://127.0.0.1:{site.port}/ws/{path}", origin=site.url, additional_headers=cookie, proxy=None)


def test_a_browser_signs_in_at_the_provider_and_comes_back_to_the_page_it_wanted(site, provider, page):
    httpx.put(f"{provider}/users/u1", json={"preferred_username": "responder", "groups": ["on-call"]}, trust_env=False)
    page.goto(f"{site.url}/clusters/1/alerts/")
    page.get_by_role("link", name="Sign in through your organisation").click()
    page.locator("input[name=sub]").first.fill("u1")
    # The provider's own page asks for a stylesheet from elsewhere, which the browser was not allowed to fetch.
    page.faults.clear()
    page.keyboard.press("Enter")
    expect(page.get_by_text("KubeAPIDown").first).to_be_visible()
    assert page.url == f"{site.url}/clusters/1/alerts/"


def test_roles_follow_the_groups_and_a_name_takes_over_no_account(site, provider):
    site.session()
    impostor = sign_in(site, provider, "u2", preferred_username="admin", groups=[])
    assert ("admin-" in impostor.get("/settings/").text, clusters(impostor)) == (True, [])
    assert clusters(sign_in(site, provider, "u2", groups=["on-call"])) == ["east"]
    assert sign_in(site, provider, "u2", groups=["platform"]).get("/settings/users/").status_code == 200
    assert clusters(sign_in(site, provider, "u2", groups=["others"])) == []


def test_a_forged_callback_signs_nobody_in(site):
    with httpx.Client(base_url=site.url, trust_env=False) as browser:
        state = httpx.URL(browser.get("/oidc/").headers["Location"]).params["state"]
        for query in ({"code": "x", "state": "other"}, {"code": "x", "state": state}):
            assert "was not valid" in browser.get("/oidc/callback/", params=query, follow_redirects=True).text
        assert browser.get("/").status_code == 302


def test_a_socket_tells_only_of_the_users_clusters_and_closes_when_the_role_goes(site, provider):
    browser = sign_in(site, provider, "u3", groups=["on-call"])
    with pytest.raises(InvalidStatus, match="403"):
        socket_of(site, browser, "clusters/2")
    with socket_of(site, browser, "fleet") as fleet, socket_of(site, browser, "clusters/1") as east:
        assert [json.loads(socket.recv(30))["topic"] for socket in (fleet, east)] == ["hello"] * 2
        fire(site, "west")
        with pytest.raises(TimeoutError):
            fleet.recv(1.5)
        fire(site, "east")
        assert ["evidence" in socket.recv(30) for socket in (fleet, east)] == [True] * 2
        sign_in(site, provider, "u3", groups=[])

        def is_closed():
            fire(site, "east")
            try:
                with suppress(TimeoutError):
                    east.recv(0.5)
            except ConnectionClosed:
                return True
            return False

        wait_for(is_closed, "the socket to close")
