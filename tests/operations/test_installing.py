"""Each way of installing serves the whole site from outside the checkout."""

import re
import subprocess
import venv

import httpx
import pytest

from tests.builders import STAGED_MUST_GATHER
from tests.operations.deployment import ROOT
from tests.site.servers import Site, require, unavailable


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, with_pip=True)
    return folder / "bin/python"


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *arguments], check=True, cwd=python.parent)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_pages_static_files_and_patterns(source, python, tmp_path, monkeypatch, catalog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    pip(python, "uninstall", "--yes", "planewatch")
    if source == "wheel":
        pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        pip(python, "install", "--constraint", ROOT / "requirements.txt", *tmp_path.glob("*.whl"))
    elif require("git") and (ROOT / ".git").exists():
        pip(python, "install", "--constraint", ROOT / "requirements.txt", f"git+{ROOT.as_uri()}")
    else:
        unavailable("this is not a git checkout")
    site = Site(tmp_path)
    site.command, site.is_new = [python.with_name("planewatch")], True
    with (
        site,
        httpx.Client(base_url=site.url, cookies={"planewatch_session": site.session()}, trust_env=False) as browser,
    ):
        assert (
            site.ingest("prod", {"bundle.tar.gz": STAGED_MUST_GATHER.read_bytes()})["report"]["findings"][0]["verdict"]
            == "confirmed"
        )
        pages = [
            browser.get(path).raise_for_status().text for path in ("/", "/clusters/1/", "/patterns/", "/api/v1/docs")
        ]
        assets = set(re.findall(r'"(/static/[^"]+)"', "".join(pages)))
        assert len(assets) > 8
        assert [path for path in assets if browser.get(path).status_code != 200] == []
        assert [pattern.id for pattern in catalog.patterns if pattern.id not in pages[2]] == []
        assert "example-audit-crash (recorded)" in site.run("demo")
