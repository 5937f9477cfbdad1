"""Two promises: what a release stored still opens, and what it accepted is still accepted."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from released import answers, interface

import isogloss

RELEASE = Path(__file__).parent / "5a3b478"
ANSWERS = json.loads((RELEASE / "answers.json").read_text())
INTERFACE = json.loads((RELEASE / "interface.json").read_text())


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "stored"))


def assert_same(found, recorded):
    """Numbers may differ by rounding, and a mapping may have gained keys."""
    if isinstance(recorded, dict):
        assert_same([found[key] for key in recorded], list(recorded.values()))
    elif isinstance(recorded, list):
        for each, expected in zip(found, recorded, strict=True):
            assert_same(each, expected)
    else:
        assert found == pytest.approx(recorded, abs=2e-4)


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_space_answers_as_it_did(stored, saved_again, monkeypatch):
    monkeypatch.delattr("isogloss.space.space.csls_radii")  # The radii must come from the files.
    if saved_again:
        isogloss.load("space").save("space")
    assert_same(answers.of_space(isogloss.load("space")), ANSWERS["space"])


def test_a_classifier_labels_as_it_did(stored):
    assert_same(answers.of_classifier(), ANSWERS["classifier"])


@pytest.mark.parametrize("name", ["holds-space.pickle", "holds-path.pickle"])
def test_a_pickled_vectorizer_gives_the_rows_that_it_gave(stored, name):
    assert_same(answers.of_vectorizer(name), ANSWERS[name])


def test_the_space_in_a_pickle_is_whole_and_can_be_saved(stored):
    space = pickle.loads(Path("holds-space.pickle").read_bytes()).space
    assert_same(answers.of_space(space), ANSWERS["space"])
    space.save("again")
    assert_same(answers.of_space(isogloss.load("again")), ANSWERS["space"])


def test_every_name_is_still_public():
    assert [name for name in INTERFACE["names"] if name not in isogloss.__all__] == []
    assert all(getattr(isogloss, name) for name in isogloss.__all__)


@pytest.mark.parametrize("name", INTERFACE["calls"])
def test_every_argument_is_still_accepted(name):
    then, now = INTERFACE["calls"][name], interface.parameters(name)
    assert now["positional"][: len(then["positional"])] == then["positional"]
    assert set(then["keywords"]) <= {*now["positional"], *now["keywords"]}
    assert set(now["required"]) <= set(then["required"])


@pytest.mark.parametrize("name", INTERFACE["commands"])
def test_every_flag_is_still_accepted(name):
    then, now = INTERFACE["commands"][name], interface.flags(dict(interface.commands())[name])
    for flag, (bare, repeated, required) in then.items():
        assert now[flag][0] == bare and now[flag][1] >= repeated and now[flag][2] <= required, flag
    assert not [flag for flag, (_, _, required) in now.items() if required and flag not in then]
