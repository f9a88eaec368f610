import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

from planewatch.cli import main
from tests.builders import AUDIT_STACK, RECORDED_CRASH

COMMAND = [sys.executable, "-m", "planewatch"]


def analyze(*arguments):
    return CliRunner().invoke(main, ["analyze", *map(str, arguments)])


def test_the_recorded_crash_is_named_with_its_release_and_remedy():
    result = analyze(RECORDED_CRASH)
    assert result.exit_code == 0
    for words in (
        "CONFIRMED: kube-apiserver died",
        "1.24.3 is affected. 1.34.0 has the fix.",
        "kube-apiserver-1.log:19167",
        "Now: ",
    ):
        assert words in result.stdout
    assert "Not collected: Degraded operators; Pods" in result.stdout


@pytest.mark.parametrize(("threshold", "code"), [("confirmed", 0), ("likely", 1), ("possible", 1)])
def test_fail_on_counts_that_verdict_and_stronger_ones(write, threshold, code):
    assert analyze(write({"stack.txt": AUDIT_STACK}), "--fail-on", threshold).exit_code == code


def test_nothing_readable_exits_2_and_says_what_is_accepted(write):
    result = analyze(write({"notes.txt": "hello\n"}) / "notes.txt", "--format", "json")
    assert result.exit_code == 2
    assert "must-gather bundles" in result.stderr
    assert json.loads(result.stdout)["problems"][0]["file"] == "notes.txt"


def test_an_unreadable_input_beside_a_good_one_is_a_problem(write):
    folder = write({"notes.txt": "hello\n", "stack.txt": AUDIT_STACK})
    result = analyze(folder / "notes.txt", folder / "stack.txt", "--format", "json")
    assert result.exit_code == 0
    assert [problem["file"] for problem in json.loads(result.stdout)["problems"]] == ["notes.txt"]


def test_a_bundles_text_is_inert_in_a_terminal_and_in_markdown(write):
    folder = write({"x.log": "panic: \x1b]0;title\x07 <img src=x> [a](b)\n\ngoroutine 1 [running]:\nmain.main()\n"})
    assert "\x07" not in analyze(folder).stdout
    assert r"\<img src=x\> \[a\](b)" in analyze(folder, "--format", "markdown").stdout


def test_analyze_shows_progress_on_a_terminal_and_keeps_no_data(tmp_path):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "PLANEWATCH_DATA_DIR": str(tmp_path / "data")}
    run = subprocess.run(
        [*COMMAND, "analyze", "--format=json", RECORDED_CRASH], stdout=subprocess.PIPE, stderr=theirs, env=environment
    )
    shown = os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert b"Reading" in shown
    assert json.loads(run.stdout)["counts"]["crashes"] == 1
    assert not (tmp_path / "data").exists()


def test_token_create_works_on_a_new_folder_and_prints_the_token_alone(tmp_path):
    environment = {
        **os.environ,
        "PLANEWATCH_DATA_DIR": str(tmp_path / "data"),
        "DJANGO_SETTINGS_MODULE": "planewatch.settings",
    }
    run = subprocess.run(
        [*COMMAND, "token", "create", "ci"], capture_output=True, text=True, env=environment, check=True
    )
    [token] = run.stdout.split()
    assert token.encode() not in b"".join(path.read_bytes() for path in (tmp_path / "data").glob("*.sqlite3*"))
    assert (tmp_path / "data/secret-key").stat().st_mode & 0o077 == 0
