"""Back-translation: what affixes mean is learned from translated lines alone."""

import json

import numpy as np
import pytest
from glossed_texts import FORMS, sentences, verb
from scipy.sparse import csr_array

import isogloss
from isogloss.glossing.frame_kernels import add_weights, step_weights
from isogloss.glossing.frames import uncontracted

NEW = verb("paint", 1, True)[0], verb("wash", 0, False)[0], verb("lift", 0, True)[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rows = [(row[0], row[3]) for row in sentences(500, without=NEW)]
    rows[:40] = [(f"{text} Zo Zuma", f"{said} Holy Hill") for text, said in rows[:40]]
    folder = tmp_path_factory.mktemp("frames") / "space"
    isogloss.train(parallel={"xx:en": rows}, out=folder, dim=32, threads=1)
    return folder


def test_the_kernels_take_a_step_of_adagrad():
    random = np.random.default_rng(0)
    table = random.random((9, 5)) < 0.4
    weights, squares = random.random((2, 5, 21), np.float32)
    by_token, by_feature, odds = csr_array(table), csr_array(table.T), np.ones((9, 21), np.float32)
    add_weights(by_token.indptr, by_token.indices, weights, odds)
    assert np.allclose(odds, 1 + table @ weights)

    slopes = table.T @ odds
    wanted = weights - 0.3 * slopes / np.sqrt(squares + slopes**2 + 0.4), squares + slopes**2
    tokens = np.arange(5), by_feature.indptr, by_feature.indices
    step_weights(*tokens, odds, weights, squares, np.empty(21, np.float32))
    assert np.allclose(wanted, [weights, squares], atol=1e-6)


def test_contractions_are_written_out():
    words = "didn't", "can't", "won't", "cannot", "n't", "knot"
    wanted = "did not", "can not", "will not", "can not", "n't", "knot"
    assert tuple(" ".join(uncontracted(each)) for each in words) == wanted


def test_a_new_form_keeps_its_negation_and_person(folder):
    texts = [f"{word} {FORMS['dog']} ta {FORMS['tree']}" for word in NEW]
    found = [each[0] for each in isogloss.gloss(isogloss.load(folder), texts, "xx", "en")]
    assert [each.gloss for each in found] == ["they do not paint", "we wash", "we do not lift"]
    assert all(each.guessed for each in found)
    assert ["".join(m.text for m in each.morphemes) for each in found] == list(NEW)


def test_scripture_keeps_its_references_and_a_phrase_is_whole(cli, folder, tmp_path):
    (book := tmp_path / "MRK.usfm").write_text(
        f"\\id MRK\n\\c 5\n\\p\n\\v 39 {NEW[0]} {FORMS['dog']} Zo Zuma.\n", "utf-8"
    )
    command = "gloss", folder, "--from", "xx", "--to", "en", "--documents", book
    verse = json.loads(cli(*command, "--json").out)
    phrase = verse["glosses"][-1]
    assert (verse["reference"], phrase["text"], phrase["basis"]) == (
        "MRK 5:39",
        "Zo Zuma",
        "phrase",
    )
    cli(*command, "--out", tmp_path / "out.sfm", check=True)
    lines = dict(
        e.split(" ", 1) for e in (tmp_path / "out.sfm").read_text("utf-8").split("\n") if e
    )
    assert lines["\\ref"] == "MRK 5:39" and len(lines["\\ge"].split()) == 4
    assert lines["\\ge"].endswith("Holy.Hill ←")


def test_a_grammatical_gloss_stands_before_a_homograph_that_the_text_does_not_bear_out(
    folder, tmp_path
):
    entries = ("ta", "eye"), ("ta", "PREP"), (FORMS["dog"], "dog"), (FORMS["dog"], "COP")
    (lexicon := tmp_path / "lexicon.sfm").write_text(
        "".join(f"\\lx {form}\n\\ge {gloss}\n\n" for form, gloss in entries), "utf-8"
    )
    space = isogloss.update(isogloss.load(folder), {"xx:en": lexicon})
    [found] = isogloss.gloss(space, f"ta {FORMS['dog']}", "xx", "en")
    assert [(each.gloss, each.alternatives) for each in found] == [
        ("PREP", ("eye",)),
        ("dog", ("COP",)),
    ]
