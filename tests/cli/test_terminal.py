import re
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from isogloss.cli import terminal


@pytest.mark.parametrize("on_a_terminal", [False, True])
def test_progress_shows_speed_and_time_left_on_standard_error(capsys, monkeypatch, on_a_terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_a_terminal)
    with terminal.show_task("Training [de]", 1000, "words") as advance:
        advance(250)
    out, err = capsys.readouterr()
    assert out == ""
    assert re.search(r"Training \[de\].* 25%, [\d,.]+ words/s, \d+:\d\d:\d\d left", err)


def test_only_a_file_is_guarded_against_spreadsheets(capsys, tmp_path):
    terminal.print_rows([["+ve", -1]])
    assert capsys.readouterr().out == "+ve\t-1\n"
    with (tmp_path / "labels.tsv").open("w") as file, redirect_stdout(file):
        terminal.print_rows([["+ve", -1]])
    assert (tmp_path / "labels.tsv").read_text() == "'+ve\t-1\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_gets_one_line(saved_space):
    command = [sys.executable, "-m", "isogloss", "info", saved_space]
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    message = "error: the output cannot be written: No space left on device.\n"
    assert (ended.returncode, ended.stderr) == (1, message)


def test_tasks_that_overlap_share_one_display(capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    first = terminal.show_task("Training", 10, "words")
    first.__enter__()
    with terminal.show_task("Matching", 10, "lines") as advance:
        first.__exit__(None, None, None)
        advance(5)
    err = capsys.readouterr().err
    assert re.search(r"Training[^\r]*\n[^\r]*Matching", err) and re.search("Matching.* 50%", err)
    assert err.count("\x1b[?25l") == err.count("\x1b[?25h") == 1  # The cursor comes back.
