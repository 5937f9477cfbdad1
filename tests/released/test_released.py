"""Two promises: what a release stored still opens, and what it accepted is still accepted."""

import json
import pickle
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from released import answers, interface

import isogloss

HERE, RELEASES = Path(__file__).parent, ("5a3b478", "dd665c7")
ANSWERS, INTERFACE = (
    {release: json.loads((HERE / release / name).read_text()) for release in RELEASES}
    for name in ("answers.json", "interface.json")
)
# A release may answer better than the one that made the space, so the test is a score.
ANSWERS["5a3b478"]["gold"] = ANSWERS["dd665c7"]["5a3b478"]["gold"]
ANSWERS["5a3b478"]["space"]["p_at_1"] = ANSWERS["dd665c7"]["5a3b478"]["p_at_1"]

# Vectors that keep their case now find a word in other capitals, as any imported ones do.
_CASED = ANSWERS["5a3b478"]["space"]["ft"]
_CASED["known"][5], _CASED["vectors"][5] = True, _CASED["vectors"][0]
_ROWS = np.array(_CASED["vectors"])
_CASED["embedded"] = [(_ROWS / np.linalg.norm(_ROWS, axis=1)[:, None]).mean(axis=0).tolist()]
# No doc showed it, and a space no longer behaves by the format that it was stored in.
INTERFACE["dd665c7"]["calls"]["Space"]["positional"].remove("format_version")


def each_stored(pattern):
    found = [(each, path.name) for each in RELEASES for path in sorted((HERE / each).glob(pattern))]
    return pytest.mark.parametrize(("release", "name"), found)


def each_accepted(part):
    found = [(release, name) for release in RELEASES for name in INTERFACE[release][part]]
    return pytest.mark.parametrize(("release", "name"), found)


since_dd665c7 = pytest.mark.parametrize("release", RELEASES[1:])
also_saved_again = pytest.mark.parametrize("saved_again", [False, True], ids=["kept", "saved"])


@pytest.fixture
def recorded(release, request, tmp_path, monkeypatch):
    """The release's answers. The test runs in a copy, with no large folder but the one it names."""
    others = {"space-8-bits", "space-updated", "space-unranked", "project"}
    ignore = shutil.ignore_patterns(*others - {request.node.callspec.params.get("name")})
    monkeypatch.chdir(shutil.copytree(HERE / release, tmp_path / "stored", ignore=ignore))
    return ANSWERS[release]


def opened(load, name, saved_again):
    if saved_again:
        load(name).save(name)
    return load(name)


def assert_same(found, recorded):
    """Numbers may differ by rounding, and a mapping may have gained keys."""
    if isinstance(recorded, dict):
        assert_same([found[key] for key in recorded], list(recorded.values()))
    elif isinstance(recorded, list):
        for each, expected in zip(found, recorded, strict=True):
            assert_same(each, expected)
    elif found != recorded:
        assert found == pytest.approx(recorded, abs=2e-4)


def assert_whole(space, then, gold):
    origin = ("method", "version", "options", "inputs")
    assert_same(answers.plain(space.metadata), {key: then["metadata"][key] for key in origin})
    assert {*space.languages} == {"toy", "en", "ft"} & then.keys()
    for code in space.languages:
        own, other = then[code], "toy" if code == "en" else "en"
        found = answers.of_language(space, code, own.get("more", ()))
        assert_same(found, {key: own[key] for key in found})
        assert space.translate(own["words"][10], code, other, vectors_only=True)
        if "encoded" in own:
            assert_same(space.encode(own["texts"], code), own["encoded"])
            assert answers.rare_words(space, code, other) == own["rare"]
    asked = [word for word, _ in then["dictionary"] + gold]
    assert answers.entries(space, asked) == sorted(then["dictionary"])
    for direction, score in answers.p_at_1(space, gold, then["dictionary"]).items():
        assert score >= then["p_at_1"][direction], direction
    if then.get("confident"):
        assert 0 < space.translate(gold[0][0], "toy", "en")[0].confidence <= 1


@also_saved_again
@each_stored("space*")
def test_a_space_has_what_it_had_and_translates_no_worse(recorded, name, saved_again):
    isogloss.load(name, verify=True)
    assert_whole(opened(isogloss.load, name, saved_again), recorded[name], recorded["gold"])


@each_stored("space*")
def test_a_space_has_its_counts(recorded, name):
    pytest.importorskip("gensim")  # The public way to the count of every word.
    space = isogloss.load(name)
    for code in ("toy", "en"):
        vectors = isogloss.to_gensim(space, code)
        counts = [vectors.get_vecattr(word, "count") for word in space[code].words]
        assert counts == recorded[name][code]["counts"]


@pytest.mark.parametrize(
    ("release", "name", "source"),
    [("5a3b478", "space", "ft"), ("dd665c7", "space-unranked", "toy")],
)
def test_the_radii_come_from_the_files(recorded, name, source):
    def score():
        word = recorded[name][source]["words"][10]
        space = isogloss.load(name, verify=False)
        return space.translate(word, source, "en", vectors_only=True)[0].score

    before, manifest = score(), json.loads(Path(name, "space.json").read_bytes())
    [number] = [number for *pair, number in manifest["radii"] if pair == [source, "en"]]
    file = Path(name, f"data-{manifest['generation']}", f"{number}.npy")
    np.save(file, np.load(file) + 1)
    assert score() == pytest.approx(before - 1, abs=2e-4)


@each_stored("space*")
def test_a_space_learns_more_pairs(recorded, name):
    then, gold = recorded[name], recorded["gold"]
    listed = {word for word, _ in then["dictionary"]}
    new = [pair for pair in gold if pair[0] not in listed]
    before = answers.p_at_1(isogloss.load(name), new)["toy:en"]
    isogloss.update(name, {"toy:en": new})
    space = isogloss.load(name, verify=True)
    assert space["toy"].words == then["toy"]["words"]
    assert answers.entries(space, [*listed, *dict(new)]) == sorted(then["dictionary"] + new)
    assert answers.p_at_1(space, new)["toy:en"] > before


@also_saved_again
@pytest.mark.parametrize(
    ("release", "name", "key"),
    [
        ("5a3b478", "classifier.json", "classifier"),
        ("dd665c7", "classifier.json", "classifier.json"),
        ("dd665c7", "network.json", "network.json"),
    ],
)
def test_a_classifier_labels_as_it_did(recorded, name, key, saved_again, cli):
    opened(isogloss.load, "space", saved_again)
    opened(isogloss.load_classifier, name, saved_again)
    found = answers.of_classifier(lambda *words: cli(*words, check=True).out, name)
    assert_same(found, recorded[key])


@also_saved_again
@since_dd665c7
def test_a_tagger_tags_as_it_did(recorded, saved_again):
    space = opened(isogloss.load, "space", saved_again)
    tagger = opened(isogloss.load_tagger, "words.tagger", saved_again)
    assert answers.of_tagger(space, tagger) == recorded["tagger"]


@also_saved_again
@since_dd665c7
def test_an_index_finds_what_it_found(recorded, saved_again):
    space = opened(isogloss.load, "space", saved_again)
    found = answers.of_index(space, isogloss.load_index("index"))
    assert_same(found["nearest"], recorded["index"]["nearest"])
    assert found["right"] >= recorded["index"]["right"]


@since_dd665c7
@pytest.mark.parametrize("name", ["space-8-bits", "space-updated"])
def test_a_classifier_and_a_tagger_fit_what_was_made_of_their_space(recorded, name):
    space, documents = isogloss.load(name), {"toy": "documents.txt"}
    for file in ("classifier.json", "network.json"):
        assert all(each.label for each in isogloss.label_documents(space, file, documents))
    assert all(each.tags for each in isogloss.label_tokens(space, "words.tagger", documents))


@pytest.mark.parametrize(
    ("release", "name"),
    [(each, "classifier.json") for each in RELEASES]
    + [("dd665c7", "network.json"), ("dd665c7", "words.tagger")],
)
@also_saved_again
def test_a_classifier_and_a_tagger_refuse_another_space(recorded, name, saved_again):
    load, label = isogloss.load_classifier, isogloss.label_documents
    if name.endswith(".tagger"):
        load, label = isogloss.load_tagger, isogloss.label_tokens
    own, random = isogloss.load("space"), np.random.default_rng(0)
    turn = np.linalg.qr(random.standard_normal((own.dim, own.dim)))[0].astype(np.float32)
    turned = {code: replace(x, vectors=x.vectors @ turn) for code, x in own.languages.items()}
    with pytest.raises(isogloss.InputError, match="another space"):
        label(isogloss.Space(turned), opened(load, name, saved_again), {"toy": "documents.txt"})


def as_accepted(lines):
    """An export now puts a form under its headword. Put the form back in the headword's place."""
    records = []
    for line in lines:
        if line.startswith("\\pdv "):
            records[-1][0] = line.replace("\\pdv", "\\lx")
        elif line.startswith("\\lx ") or not records:
            records.append([line])
        else:
            records[-1].append(line)
    return [line for record in records for line in record]


@each_stored("project")
def test_a_review_project_has_its_decisions_and_goes_on(recorded, name):
    pytest.importorskip("flask")
    pytest.importorskip("waitress")
    then = recorded[name]
    words = list(then["decisions"])
    with answers.reviewing(name) as ask:
        found = answers.of_review(ask, words)
        assert_same(found | {"exported": as_accepted(found["exported"])}, then)
        ask("undo", ask("status")["undo"]["action"])
        assert ask("word", word=words[-1])["state"] == "waiting"
        row = ask("words")["words"][0]
        decision = {"word": row["word"], "revision": row["revision"], "state": "accepted"}
        ask("decisions", [decision | {"translation": "something new"}])
        assert "something new" in ask("export/sfm")
        assert ask("word", word=words[0])["suggestions"]


@also_saved_again
@each_stored("*.pickle")
def test_a_pickled_estimator_answers_as_it_did(recorded, name, saved_again):
    pytest.importorskip("sklearn")
    if saved_again:
        Path(name).write_bytes(pickle.dumps(pickle.loads(Path(name).read_bytes())))
        named = set(re.findall(rb"isogloss(?:\.[a-z_]+)+", Path(name).read_bytes()))
        assert named <= {b"isogloss.ecosystem.scikit_learn", b"isogloss.space.space"}
    assert_same(answers.of_pickle(name), recorded[name])


@each_stored("*holds-space.pickle")
def test_the_space_in_a_pickle_is_whole_and_can_be_saved(recorded, name):
    pytest.importorskip("sklearn")
    space = pickle.loads(Path(name).read_bytes()).space
    assert_whole(space, recorded["space"], recorded["gold"])
    space.save("again")
    assert_whole(isogloss.load("again"), recorded["space"], recorded["gold"])


@pytest.mark.parametrize("release", RELEASES)
def test_every_name_is_still_public(release):
    assert [name for name in INTERFACE[release]["names"] if name not in isogloss.__all__] == []
    assert all(getattr(isogloss, name) for name in isogloss.__all__)


@each_accepted("calls")
def test_every_argument_is_still_accepted(release, name):
    if name.startswith(interface.ESTIMATORS):
        pytest.importorskip("sklearn")
    then, now = INTERFACE[release]["calls"][name], interface.parameters(name)
    assert now["positional"][: len(then["positional"])] == then["positional"]
    assert set(then["keywords"]) <= {*now["positional"], *now["keywords"]}
    assert set(now["required"]) <= set(then["required"])


@pytest.fixture(scope="module")
def commands():
    return dict(interface.commands())


@each_accepted("commands")
def test_every_flag_is_still_accepted(release, name, commands):
    then, now = INTERFACE[release]["commands"][name], interface.flags(commands[name])
    for flag, (bare, repeated, required) in then.items():
        assert now[flag][0] == bare and now[flag][1] >= repeated and now[flag][2] <= required, flag
    assert not [flag for flag, (_, _, required) in now.items() if required and flag not in then]
