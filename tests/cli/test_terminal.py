import re
import sys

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
