"""Two processes save over each kind of stored thing at once, and are killed at random points."""

import random
import shutil
import signal
from functools import partial
from pathlib import Path

import pytest
from kills import MARKS, contents, exit_code, started, touches_a_file

import isogloss

pytestmark = MARKS

TESTS = Path(__file__).parents[1]
# Each kind's way to open it, the stored one that is there first, and the one that is new.
KINDS = {
    "space": (isogloss.load, "released/5a3b478/space", "released/dd665c7/space-unranked"),
    "index": (isogloss.load_index, "released/stored-in-5a3b478/index-1", "released/dd665c7/index"),
    "classifier": (
        isogloss.load_classifier,
        "released/5a3b478/classifier.json",
        "released/dd665c7/classifier.json",
    ),
    "tagger": (
        isogloss.load_tagger,
        "tasks/tag/version-1/names.tagger",
        "released/dd665c7/words.tagger",
    ),
}
ROUNDS = 16


def saved_bytes(thing, scratch):
    shutil.rmtree(scratch, ignore_errors=True)
    thing.save(scratch / "thing")
    return contents(scratch / "thing")


def acts_of(work, steps=1):
    """Double the number of acts on files until the work gets through them."""
    while exit_code(started(work, "SIGKILL", touches_a_file, steps)):
        steps *= 2
    return steps


@pytest.mark.parametrize("kind", KINDS)
def test_the_old_or_the_new_is_found_whole(kind, tmp_path):
    load, *paths = KINDS[kind]
    old, new = (load(TESTS / path) for path in paths)
    if kind == "space":  # One may replace only a space whose languages it has.
        old = isogloss.Space({code: old[code] for code in new.languages})
    wholes = [saved_bytes(each, tmp_path / "scratch") for each in (old, new)]
    place, generator, survivors = tmp_path / "out" / "thing", random.Random(0), set()
    old.save(place)
    clean = len(list(place.parent.rglob("*")))
    most = acts_of(partial(new.save, place))
    for _ in range(ROUNDS):
        old.save(place)  # This also clears away what the kills left.
        assert len(list(place.parent.rglob("*"))) == clean
        steps = [generator.randint(1, most) for _ in range(2)]
        children = [started(partial(new.save, place), "SIGKILL", touches_a_file, n) for n in steps]
        codes = list(map(exit_code, children))
        assert set(codes) <= {0, -signal.SIGKILL}
        survivor = wholes.index(saved_bytes(load(place), tmp_path / "scratch"))
        assert survivor == 1 or all(codes)  # What was reported as saved is there.
        survivors.add(survivor)
    assert survivors == {0, 1}


def test_two_updates_at_once_are_both_kept(saved_space):
    isogloss.update(saved_space, {"de:en": [("de30", "en30")]})  # So that no child compiles.
    pairs = [(f"de{number}", f"en{number}") for number in range(31, 35)]
    updates = [partial(isogloss.update, saved_space, {"de:en": [pair]}) for pair in pairs]
    children = [started(update, "SIGKILL", touches_a_file, 0) for update in updates]
    assert list(map(exit_code, children)) == [0] * len(pairs)
    assert set(pairs) <= set(isogloss.load(saved_space).lexicons["de", "en"])
