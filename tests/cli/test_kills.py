"""Real signals in the middle of training and saving."""

import itertools
import shutil
import signal
import sys
from pathlib import Path

import pytest
from kills import MARKS, contents, exit_code, started, touches_a_file

import isogloss
from isogloss.cli.main import main
from isogloss.training import loop
from isogloss.training.checkpoint import Checkpoint

pytestmark = MARKS

TRAIN = (
    "train --corpus toy=toy.txt --corpus en=en.txt --dictionary toy:en=pairs.tsv "
    "--dim 32 --window 3 --negative 3 --epochs 4 --sample 0.01 --threads 1"
)


def train_until(name, suffix, count, line):
    """Train, and send a signal just before the ``count``-th such file would take its place."""

    def train():
        with Path("messages").open("w", buffering=1) as sys.stderr:
            sys.argv = ["isogloss", *line.split()]
            main()

    def renaming(event, arguments):
        return event == "os.rename" and str(arguments[1]).endswith(suffix)

    code, messages = exit_code(started(train, name, renaming, count)), Path("messages").read_text()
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
        ("subword", "SIGKILL", "state.json", 3, [2]),
        ("skipgram", "SIGINT", "state.json", 6, [4, 1]),
        ("auto", "SIGKILL", "state.json", 7, [4, 2]),
        ("duong", "SIGKILL", "space.json", 1, [4]),
    ],
)
def test_a_stopped_run_that_is_repeated_goes_on_to_the_same_bytes(
    cli, monkeypatch, method, name, suffix, count, epochs_kept
):
    monkeypatch.setattr(loop, "_SECONDS_PER_CHECKPOINT", -1)  # As if each epoch were long.
    line = f"{TRAIN} --method {method} --out"
    cli(*line.split(), "whole", check=True)
    messages = train_until(name, suffix, count, f"{line} out")
    assert "Traceback" not in messages and ("same command" in messages) == (name == "SIGINT")
    assert "unfinished run" in cli("info", "out").error

    restored, restore = [], Checkpoint.restore

    def watched(checkpoint, tables):
        restored.append(len(losses := restore(checkpoint, tables)))
        return losses

    monkeypatch.setattr(Checkpoint, "restore", watched)
    assert "Going on" in cli(*line.split(), "out", check=True).err
    assert restored == epochs_kept
    [whole], [resumed] = (Path(out).glob("data-*") for out in ("whole", "out"))
    assert contents(resumed) == contents(whole)
    assert {entry.name for entry in Path("out").iterdir()} == {resumed.name, "space.json"}


def test_a_killed_run_keeps_the_earlier_space_and_resumes_only_as_it_was(cli, planted_space):
    planted_space(("toy", "en")).save(saved_space := Path("space"))
    line, earlier = f"{TRAIN} --method duong --out space", contents(saved_space)
    train_until("SIGKILL", "state.json", 2, line)
    killed = contents(saved_space)
    assert killed.items() > earlier.items() and isogloss.load(saved_space).knows("toy1", "toy")

    resume = [*line.split(), "--resume"]
    assert "window changed from 3 to 5" in cli(*resume, "--window", 5).error
    for name, kind in (("en.txt", "corpora"), ("pairs.tsv", "dictionaries")):
        text = Path(name).read_text()
        Path(name).write_text(text.partition("\n")[2])
        assert f"{kind} changed" in cli(*resume).error
        Path(name).write_text(text)
    assert contents(saved_space) == killed

    table = next(saved_space.glob(".checkpoint/*/stage-0/data-1/0.npy"))
    table.write_bytes(table.read_bytes()[:-1] + b"?")
    assert "is damaged, so that part" in cli(*resume, "--threads", 2, check=True).err
    assert list(isogloss.load(saved_space).languages) == ["toy", "en"]
    assert isogloss.load(saved_space).metadata["method"] == "duong"


def save_and_die(space, folder, step):
    """Save in a child that is killed before its ``step``-th act on a file. Say if it was."""
    code = exit_code(started(lambda: space.save(folder), "SIGKILL", touches_a_file, step))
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


def test_of_short_epochs_only_the_first_and_the_last_are_kept(cli, monkeypatch):
    kept = []
    monkeypatch.setattr(loop, "_SECONDS_PER_CHECKPOINT", 1e6)
    monkeypatch.setattr(Checkpoint, "save", lambda self, tables, losses: kept.append(len(losses)))
    cli(*f"{TRAIN} --method duong --out out".split(), check=True)
    assert kept == [1, 4]
