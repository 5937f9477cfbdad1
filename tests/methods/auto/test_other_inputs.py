"""`auto` with parallel text, a pretrained hub and glosses, and `update`."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from kills import contents

import isogloss
from isogloss.core.numerics import unit
from isogloss.methods.auto import usage

SMALL = {"dim": 66, "epochs": 3, "sample": 0.01, "threads": 1}


def p_at_1(space, pairs, source="toy", target="en"):
    return isogloss.evaluate_translation(space, pairs, source, target).all_words.p_at_1


@pytest.fixture(scope="module")
def lines(toy):
    return [(pair.text("toy"), pair.text("en")) for pair in toy.parallel]


@pytest.fixture(scope="module")
def english(toy):
    """Vectors of another width, in which the forms of a word lie near each other."""
    words = sorted({word for _, word in toy.dictionary + toy.held_out + toy.unseen})
    random = np.random.default_rng(0)
    stems = {word[:4]: random.standard_normal(50) for word in words}
    return {word: stems[word[:4]] + 0.7 * random.standard_normal(50) for word in words}


def test_parallel_text_alone_is_enough_and_links_are_the_reason(toy, lines, cli, tmp_path):
    (tmp_path / "both.tsv").write_text("\n".join(map("\t".join, lines)))
    flags = [f"--{name}={value}" for name, value in SMALL.items()]
    cli(
        "train",
        f"--parallel=toy:en={tmp_path}/both.tsv",
        "--out",
        tmp_path / "space",
        *flags,
        check=True,
    )
    space = isogloss.load(tmp_path / "space")
    assert p_at_1(space, toy.held_out) > 65
    assert p_at_1(space, [pair[::-1] for pair in toy.dictionary], "en", "toy") > 65
    word, meaning = toy.dictionary[0]
    printed = cli("translate", tmp_path / "space", "--from=toy", "--to=en", word, "--json").out
    first = json.loads(printed)["translations"][0]
    assert (first["word"], first["in_dictionary"], first["confidence"]) == (meaning, False, None)
    assert first["evidence"][0].startswith("linked in ")


def test_other_methods_take_sure_links_as_a_dictionary(toy, lines):
    space = isogloss.train(parallel={"toy:en": lines}, method="skipgram", dim=16, epochs=1)
    pairs, gold = list(space.lexicons["toy", "en"].pairs()), {*toy.dictionary, *toy.held_out}
    assert len(pairs) > 100 and {pair.origin for pair in pairs} == {"links"}
    assert np.mean([pair[:2] in gold for pair in pairs]) > 0.8
    assert not space.translate(pairs[0].source, "toy", "en")[0].in_dictionary


def test_a_pretrained_hub_needs_no_text_on_either_side(toy, english):
    space = isogloss.train(None, {"toy:en": toy.dictionary}, pretrained={"en": english}, **SMALL)
    assert p_at_1(space, toy.unseen) > 60
    assert space.vector("neverseen", "en").any()
    with pytest.raises(isogloss.InputError, match="needs auto"):
        isogloss.train(toy.corpora, pretrained={"en": english}, method="subword")


def test_glosses_that_are_all_phrases_teach_and_can_be_answers(toy):
    corpora = {code: each[:3000] for code, each in toy.corpora.items()}
    glosses = [(word, f"the {meaning}") for word, meaning in toy.dictionary]
    space = isogloss.train(corpora, {"toy:en": glosses}, **SMALL)
    assert p_at_1(space, toy.unseen + [(word, f"the {each}") for word, each in toy.unseen]) > 60
    word, meaning = next(pair for pair in toy.unseen if pair[1] in dict(toy.dictionary).values())
    assert f"the {meaning}" in [each.word for each in space.translate(word, "toy", "en", 10)]


def test_a_large_hub_is_trained_once_for_any_parallel_text(toy, lines, monkeypatch, caplog):
    monkeypatch.setattr(usage, "LARGE", 1000)
    caplog.set_level("INFO")
    settings = SMALL | {"epochs": 1, "min_count": 20}
    corpus = {"en": [*toy.corpora["en"], "it 's here"]}
    first = isogloss.train(corpus, parallel={"toy:en": lines[:200]}, **settings)
    assert "from the cache" not in caplog.text
    respelling = {"toy:en": [*toy.dictionary, ("x", "'s")]}
    isogloss.train(corpus, respelling, parallel={"toy:en": lines[200:500]}, **settings)
    assert "from the cache" in caplog.text
    again = isogloss.train(corpus, parallel={"toy:en": lines[:200]}, **settings)
    np.testing.assert_array_equal(again["en"].vectors, first["en"].vectors)


def test_a_large_hub_is_read_less_beside_a_pretrained_one(toy, lines, english, monkeypatch):
    def spy(run, passes):
        given.append(dict(passes))
        return train_apart(run, passes)

    given, train_apart = [], usage.train_apart
    monkeypatch.setattr(usage, "LARGE", 1000)
    monkeypatch.setattr(usage, "train_apart", spy)
    inputs = {"corpora": {"en": toy.corpora["en"]}, "parallel": {"toy:en": lines[:200]}}
    isogloss.train(**inputs, pretrained={"en": english}, **SMALL | {"epochs": 1})
    assert given[0]["en"] < 1 < given[0]["toy"]


@pytest.mark.parametrize(("method", "dim"), [("auto", 66), ("skipgram", 32)])
def test_update_improves_related_forms(toy, method, dim, cli, tmp_path):
    corpora = {code: each[:2000] for code, each in toy.corpora.items()}
    some, folder = len(toy.dictionary) // 5, tmp_path / "space"
    before = isogloss.train(
        corpora,
        {"toy:en": toy.dictionary[:some]},
        method=method,
        out=folder,
        **SMALL | {"dim": dim},
    )
    (tmp_path / "new.tsv").write_text(
        "\n".join("\t".join(p[::-1]) for p in toy.dictionary[some - 5 :])
    )
    cli("update", folder, f"--dictionary=en:toy={tmp_path}/new.tsv", check=True)
    after = isogloss.load(folder)
    assert p_at_1(after, toy.unseen) > p_at_1(before, toy.unseen) + 15
    assert after["toy"].words == before["toy"].words
    origins = [pair.origin for pair in after.lexicons["toy", "en"].pairs()]
    assert origins == ["dictionary"] * some + ["decision"] * (len(toy.dictionary) - some)


@pytest.mark.parametrize("name", ["space", "space-unranked"])
def test_many_updates_give_the_size_and_the_vectors_of_one(name, tmp_path):
    release = Path(__file__).parents[2] / "released/dd665c7"
    first, space = isogloss.load(release / name), isogloss.load(release / name)
    listed = first.lexicons["toy", "en"].translations()
    gold = dict(json.loads((release / "answers.json").read_text())["gold"])
    new = [pair for pair in gold.items() if pair[0] not in listed][:24]
    for start in range(0, len(new), 2):
        space = isogloss.update(space, {"toy:en": new[start : start + 2]})
    space.save(tmp_path / "many")
    once = isogloss.update(first, {"toy:en": new}, out=tmp_path / "once")
    many, one = (sum(map(len, contents(tmp_path / each).values())) for each in ("many", "once"))
    assert many == pytest.approx(one, rel=0.01)
    words = [*dict(new), *(f"{word}x" for word, _ in new)]
    before, stepwise, whole = (unit(each["toy"].lookup(words)) for each in (first, space, once))
    assert np.linalg.norm(stepwise - whole) < 0.25 * np.linalg.norm(before - whole)


@pytest.mark.parametrize("method", ["auto", "skipgram"])
def test_a_saved_space_tells_neither_the_order_of_its_text_nor_a_long_number(
    lines, method, tmp_path
):
    secret = [f"zq{first}{second}" for first in "abcd" for second in "efghi"]
    number, other = "0772123456", "256-414-320"
    line = f"{' '.join(secret)} {number} {other}"
    parallel = {"toy:en": [*lines[:300], *[(line, f"{line} again")] * 2]}
    corpora = {"toy": [" ".join(word.replace("q", "x") for word in secret) + " 31415926"]}
    settings = SMALL | {"dim": 32, "epochs": 1, "min_count": 2}
    isogloss.train(corpora, parallel=parallel, method=method, out=tmp_path, **settings)
    stored = b"".join(contents(tmp_path).values()).decode(errors="replace")
    assert not re.search(f"{number}|{other}|31415926|{re.escape(str(tmp_path))}", stored)
    found = [secret.index(f"zq{each}") for each in re.findall(r'"z[qx]([a-d][e-i])"', stored)]
    assert set(found) == set(range(20))
    assert np.mean(np.diff(found) == 1) < 0.25  # By chance, one in twenty follows its neighbour.
