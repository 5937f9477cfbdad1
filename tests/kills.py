"""Children that signal themselves from an audit hook, and so stop at the same place every time.

They are forks, as a new interpreter would spend longer on imports than on the work.
"""

import itertools
import os
import signal
import sys
from pathlib import Path

import pytest

MARKS = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX signals"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork"),
]


def contents(path):
    """The bytes of a file, or of all the files in a folder."""
    files = filter(Path.is_file, [Path(path), *Path(path).rglob("*")])
    return {file.relative_to(path): file.read_bytes() for file in files if file.name != ".lock"}


def overwrite(path, data):
    """Windows refuses to truncate a file that is still mapped."""
    with path.open("r+b") as file:
        file.write(data)


def touches_a_file(event, arguments):
    return event in ("open", "os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.chmod")


def started(work, name, counted, count):
    """Start a child that gets a signal before its ``count``-th counted event."""
    if child := os.fork():
        return child
    events = itertools.count(1)

    def strike(event, arguments):
        if counted(event, arguments) and next(events) == count:
            signal.raise_signal(getattr(signal, name))

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job lacks it.
        signal.alarm(300)  # A child that hangs fails its test.
        sys.addaudithook(strike)
        work()
        os._exit(0)
    except SystemExit as stop:
        os._exit(stop.code)
    finally:
        os._exit(1)


def exit_code(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
