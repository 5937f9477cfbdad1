"""The aligner against a sum over all paths, and against planted links."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isogloss
from isogloss.apps.toy_languages import generate
from isogloss.inputs.parallel import parallel_sources, read_parallel_texts
from isogloss.linking import link, model
from isogloss.linking.line_kernels import STAY
from isogloss.text.tokenizer import Tokenizer


@pytest.fixture(scope="module")
def data():
    return generate(1, parallel=400)


def sides(pairs):
    return {code: [" ".join(pair.words[code]) for pair in pairs] for code in ("toy", "en")}


def error_rate(found, pairs):
    right = sum(len(set(links) & set(pair.links)) for links, pair in zip(found, pairs, strict=True))
    return 100 - 200 * right / (sum(map(len, found)) + sum(len(pair.links) for pair in pairs))


def chances_by_enumeration(odds, side):
    """Each token takes a partner, or none (-1) and leaves the last partner where it was."""
    length, partners = odds.shape
    chances = np.zeros((length, partners + 1))
    for path in product(range(-1, partners), repeat=length):
        weight, last = 1.0, 0
        for token, partner in enumerate(path):
            word = side.tokens[token]
            if partner < 0:
                weight *= side.unlinked[word]
                continue
            jumps = side.jumps[side.kinds[word], STAY + (token == 0) - last :][:partners]
            weight, last = weight * odds[token, partner] * jumps[partner] / jumps.sum(), partner
        chances[range(length), path] += weight
    return chances[:, :-1] / chances.sum(axis=1, keepdims=True)


def test_the_kernel_sums_over_all_paths_and_leaves_out_the_lines_own_links():
    random = np.random.default_rng(0)
    lines = [
        model.Lines(list("abcd")[:size], np.arange(size, dtype=np.int32), np.array([0, size]))
        for size in (3, 4)
    ]
    grid, pairs = model.lay_out(*lines)
    grid.shares[:] = own = random.uniform(0, 1, 12)
    pairs.odds[:] = random.uniform([1, 0], [9, 1], (12, 2))
    both = [model.new_side(each, np.ones(len(each.words))) for each in lines]
    for side in both:
        model.set_jumps(side, random.uniform(0.1, 1, (len(side.jumps), 25)))
        side.unlinked[:] = random.uniform(0.1, 2, len(side.unlinked))
    model.weigh_lines(grid, pairs, both, 2.0, (0, 1))

    distance = abs((np.c_[:3] + 0.5) / 3 - (np.r_[:4] + 0.5) / 4)
    odds = (pairs.odds[:, 0] - own * pairs.odds[:, 1]).reshape(3, 4) * np.exp(2 * (0.25 - distance))
    expected = chances_by_enumeration(odds, both[0]) * chances_by_enumeration(odds.T, both[1]).T
    np.testing.assert_allclose(grid.shares.reshape(3, 4), np.sqrt(expected), atol=1e-4)


def test_planted_links_are_found_whatever_the_threads(data):
    found = isogloss.link(sides(data.parallel), pretokenized=True, threads=1)
    assert error_rate(found, data.parallel) < 15
    assert found == isogloss.link(sides(data.parallel), pretokenized=True, threads=3)


def test_a_dictionary_helps_where_lines_are_few(data):
    few = data.parallel[:15]
    alone = error_rate(isogloss.link(sides(few)), few)
    assert error_rate(isogloss.link(sides(few), {"toy:en": data.dictionary}), few) < alone - 15


def test_a_space_is_a_prior(space):
    lines = {"de": ["de31 de32 de33"], "en": ["en33 en31 en32"]}
    assert isogloss.link(lines, space=space) == [[(0, 1), (1, 2), (2, 0)]]


def test_later_batches_learn_from_earlier_ones(data, monkeypatch):
    monkeypatch.setattr(link, "_CELLS_PER_BATCH", 2000)
    found = isogloss.link(sides(data.parallel))
    first, last = (error_rate(found[at], data.parallel[at]) for at in (slice(30), slice(300, 400)))
    assert last < first - 10


lines = st.lists(st.sampled_from(["a", "bb", "ccc", "ሰላም"]), max_size=20).map(" ".join)


@settings(max_examples=25)
@given(st.lists(st.tuples(lines, lines), max_size=5))
def test_every_line_gets_links_within_its_bounds(pairs):
    pairs = [*pairs, ("one word", "another")]
    for links, pair in zip(isogloss.link({"x:y": pairs}), pairs, strict=True):
        assert links == sorted(set(links))
        assert all(
            0 <= i < len(pair[0].split()) and 0 <= j < len(pair[1].split()) for i, j in links
        )


def test_the_command_keeps_a_line_for_what_it_cannot_link(cli, data, tmp_path):
    text = sides(data.parallel[:100])
    text["toy"][1], text["toy"][2], text["toy"][3] = "", text["en"][2], "word " * 501
    for code, each in text.items():
        (tmp_path / code).write_text("\n".join(each))
    run = cli("link", f"--parallel=en={tmp_path}/en", f"--parallel=toy={tmp_path}/toy", check=True)
    printed = run.out.splitlines()
    assert (len(printed), printed[1:4]) == (100, ["", "", ""])
    assert "1 on one side only, 1 the same on both sides, 1 over 500 words" in run.err
    found = [[tuple(map(int, each.split("-")))[::-1] for each in line.split()] for line in printed]
    assert error_rate(found[4:], data.parallel[4:100]) < 35
    given = [f"--parallel={code}={tmp_path / code}" for code in ("en", "toy")]
    assert "may hold someone's work" in cli("link", *given, "--out", tmp_path / "en").error
    assert cli("link", *given, "--out", tmp_path / "links", check=True).out == ""
    assert (tmp_path / "links").read_text() == run.out


def test_chapters_are_refused_by_the_limit():
    with pytest.raises(isogloss.InputError, match="limit of 500 words"):
        isogloss.link({"x:y": [("a b " * 300, "c d " * 300)]})


def test_sides_in_the_opposite_order_are_refused(data):
    text = sides(data.parallel)
    swapped = {"toy": text["en"], "en": text["toy"]}
    with pytest.raises(isogloss.InputError, match="opposite order"):
        isogloss.link(swapped, {"toy:en": data.dictionary})
    with pytest.raises(isogloss.InputError, match="opposite order"):
        isogloss.check(generate(2000).corpora, parallel=swapped)


def test_a_slip_is_placed():
    lengths = np.random.default_rng(0).integers(3, 30, 600)
    left, right = (
        [f"{word} " * length for length in lengths] for word in ("a b c d e", "u v w x y z")
    )
    settings = {"min_count": 1}
    assert "slip" not in str(isogloss.check(parallel={"x": left, "y": right}, **settings))
    slipped = {"x": left, "y": [*right[:300], *right[301:], "z"]}
    [warning] = [w for w in isogloss.check(parallel=slipped, **settings)["warnings"] if "slip" in w]
    assert any(f"about line {line}:" in warning for line in range(297, 305))


def test_a_slip_in_scripture_is_placed_by_verse(tmp_path, caplog):
    lengths = np.random.default_rng(0).integers(3, 30, 150)
    for code, sizes in (("x", lengths), ("y", np.r_[lengths[:50], lengths[51:], 3])):
        verses = (f"\\v {at} {f'{code} ' * size}\n" for at, size in enumerate(sizes, 1))
        (tmp_path / f"{code}.usfm").write_text(f"\\id PSA\n\\c 119\n{''.join(verses)}")
    isogloss.link({code: tmp_path / f"{code}.usfm" for code in "xy"})
    assert any(f"slip at about PSA 119:{verse}:" in caplog.text for verse in range(48, 56))


def test_counts_of_links_do_not_follow_the_order_of_the_text():
    def counted(lines):
        [text] = read_parallel_texts(
            parallel_sources({"x:y": [(s, s.upper() + "!") for s in lines]})
        )
        links = text.encoded({"x": Tokenizer(), "y": Tokenizer()}).link_counts()
        return links.words, links.partners

    lines = ["call anna at", "elm street tonight"]
    assert counted(lines) == counted([" ".join(line.split()[::-1]) for line in lines[::-1]])


def test_a_side_without_its_translation_is_refused():
    with pytest.raises(isogloss.InputError, match="no other side"):
        isogloss.link({"x": ["a b"]})
