"""Real signals in the middle of training and saving.

The process signals itself from an audit hook, so each test strikes the same place every time.
It is a fork, as a new interpreter would spend longer on imports than on training.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

import isogloss
from isogloss.cli.main import main
from isogloss.training.checkpoint import Checkpoint

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX signals"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork"),
]

TRAIN = (
    "train --corpus toy=toy.txt --corpus en=en.txt --dictionary toy:en=pairs.tsv "
    "--dim 16 --window 3 --negative 3 --epochs 4 --sample 0.01 --threads 1"
)


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in files if path.name != ".lock"}


def struck(work, name, counted, count):
    """Return the exit code of a child that gets a signal before its ``count``-th counted event."""
    if not (child := os.fork()):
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
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def train_until(name, suffix, count, line):
    """Train, and send a signal just before the ``count``-th such file would take its place."""

    def train():
        with Path("messages").open("w", buffering=1) as sys.stderr:
            sys.argv = ["isogloss", *line.split()]
            main()

    def renaming(event, arguments):
        return event == "os.rename" and str(arguments[1]).endswith(suffix)

    code, messages = struck(train, name, renaming, count), Path("messages").read_text()
    assert code == (130 if name == "SIGINT" else -signal.SIGKILL), messages
    return messages


@pytest.fixture(autouse=True)
def files(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code, sentences in toy.corpora.items():
        Path(f"{code}.txt").write_text("\n".join(sentences[:1500]))
    Path("pairs.tsv").write_text("".join(f"{left}\t{right}\n" for left, right in toy.dictionary))


@pytest.mark.parametrize(
    ("method", "name", "suffix", "count", "epochs_kept"),
    [
        ("subword", "SIGKILL", ".state", 3, [2]),
        ("skipgram", "SIGINT", ".state", 6, [4, 1]),
        ("auto", "SIGKILL", ".state", 7, [4, 2]),
        ("duong", "SIGKILL", "space.json", 1, [4]),
    ],
)
def test_a_stopped_run_resumes_to_the_same_bytes(
    cli, monkeypatch, method, name, suffix, count, epochs_kept
):
    line = f"{TRAIN} --method {method} --out"
    cli(*line.split(), "whole", check=True)
    messages = train_until(name, suffix, count, f"{line} out")
    assert "Traceback" not in messages and ("--resume" in messages) == (name == "SIGINT")
    assert "--resume" in cli("info", "out").error

    restored, restore = [], Checkpoint.restore

    def watched(checkpoint, tables):
        restored.append(len(losses := restore(checkpoint, tables)))
        return losses

    monkeypatch.setattr(Checkpoint, "restore", watched)
    cli(*line.split(), "out", "--resume", check=True)
    assert restored == epochs_kept
    [whole], [resumed] = (Path(out).glob("data-*") for out in ("whole", "out"))
    assert contents(resumed) == contents(whole)
    assert {entry.name for entry in Path("out").iterdir()} == {resumed.name, "space.json"}


def test_a_killed_run_keeps_the_earlier_space_and_resumes_only_as_it_was(cli, saved_space):
    line, earlier = f"{TRAIN} --method duong --out space", contents(saved_space)
    train_until("SIGKILL", ".state", 2, line)
    killed = contents(saved_space)
    assert killed.items() > earlier.items() and isogloss.load(saved_space).knows("de1", "de")

    resume = [*line.split(), "--resume"]
    assert "window changed from 3 to 5" in cli(*resume, "--window", 5).error
    for name, kind in (("en.txt", "corpora"), ("pairs.tsv", "dictionaries")):
        text = Path(name).read_text()
        Path(name).write_text(text.partition("\n")[2])
        assert f"{kind} changed" in cli(*resume).error
        Path(name).write_text(text)
    assert contents(saved_space) == killed

    for file in (saved_space / ".checkpoint" / name for name in ("0.state", "run.json")):
        whole = file.read_bytes()
        for damaged in (whole[:-1], b"?" + whole[1:]):
            file.write_bytes(damaged)
            assert "damaged" in cli(*resume).error
        file.write_bytes(whole)
    cli(*resume, "--threads", 2, check=True)
    assert list(isogloss.load(saved_space).languages) == ["toy", "en"]


def save_and_die(space, folder, step):
    """Save in a child that is killed before its ``step``-th act on a file. Say if it was."""
    acts = ("open", "os.rename", "os.remove", "os.rmdir")
    code = struck(lambda: space.save(folder), "SIGKILL", lambda event, _: event in acts, step)
    assert code in (0, -signal.SIGKILL)
    return bool(code)


def test_a_kill_at_any_step_of_saving_leaves_the_old_space_or_the_new(planted_space, saved_space):
    new = planted_space(dim=8, seed=1)
    answers = [each.translate("unseen", "de", "en") for each in (isogloss.load(saved_space), new)]
    survivors = []
    for step in itertools.count(1):
        folder = shutil.copytree(saved_space, f"step-{step}")
        if not save_and_die(new, folder, step):
            break
        survivors.append(answers.index(isogloss.load(folder).translate("unseen", "de", "en")))
        new.save(folder)  # This also clears away what the kill left.
        assert len(list(Path(folder).iterdir())) == 2
    assert survivors == sorted(survivors) and set(survivors) == {0, 1}
