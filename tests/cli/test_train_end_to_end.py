"""From files to translations, on generated text."""

import json
import re
import shlex
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from kills import contents

import isogloss
from isogloss import train
from isogloss.apps.toy_languages import generate

QUICK = "--method subword --dim 32 --window 4 --negative 5 --sample 0.01 --threads 1"
INPUTS = "--corpus toy=toy.txt --corpus en=en.txt --dictionary toy:en=pairs.tsv"


def write_pairs(path, pairs):
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs))


def write_inputs(data):
    for code, sentences in data.corpora.items():
        Path(f"{code}.txt").write_text("\n".join(sentences))
    write_pairs(Path("pairs.tsv"), data.dictionary + data.held_out)
    write_pairs(Path("test.tsv"), data.held_out)


@pytest.fixture(scope="module")
def data():
    """Too little text to learn from, and enough for the tests that judge no translations."""
    return generate(1000)


@pytest.fixture(autouse=True)
def files(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs(data)


def test_info_repeats_the_held_out_score_of_the_default_method(cli):
    trained = cli(*f"train {INPUTS} --dim 28 --epochs 2 --out out".split(), check=True)
    score, words = re.search(r"toy:en: P@1 (\S+), .* on (\d+) words", trained.err).groups()
    assert f"toy:en: P@1 {score} on {words} held-out words" in cli("info", "out").out


def test_train_then_translate_excluded_and_unseen_words(cli, toy):
    write_inputs(toy)
    line = f"train {INPUTS} {QUICK} --epochs 10 --exclude toy:en=test.tsv --out out"
    trained = cli(*line.split(), check=True)
    assert trained.out == "" and "words/s" in trained.err
    assert list(isogloss.load("out").lexicons["toy", "en"]) == toy.dictionary

    scored = cli("evaluate", "translation", "out", "--dictionary", "toy:en=test.tsv", "--json")
    assert json.loads(scored.out)["p_at_1"] > 38  # Half the epochs give 18.
    assert "warning" not in scored.err

    typed = "\n".join(dict(toy.unseen))
    lines = cli("translate", "out", "--from", "toy", "--to", "en", "--json", stdin=typed).out
    rows = list(map(json.loads, lines.splitlines()))
    assert not any(row["known"] for row in rows)
    best = [(row["word"], row["translations"][0]["word"]) for row in rows]
    assert len(set(best) & set(toy.unseen)) > 0.55 * len(toy.unseen)

    info = json.loads(cli("info", "out", "--json").out)
    assert (info["method"], info["options"]["window"], info["options"]["seed"]) == ("subword", 4, 1)


def test_two_languages_with_no_dictionary_meet_through_a_third(toy):
    mirrored = [sentence.lower()[::-1] for sentence in toy.corpora["en"]]
    english = sorted({word for _, word in toy.dictionary})
    space = isogloss.train(
        toy.corpora | {"ne": mirrored},
        {"toy:en": toy.dictionary, "en:ne": [(word, word[::-1]) for word in english]},
        **{"method": "subword", "dim": 32, "window": 4, "negative": 5, "sample": 0.01},
        epochs=14,
        threads=1,
    )
    test = [(form, word[::-1]) for form, word in toy.held_out]
    assert isogloss.evaluate_translation(space, test, "toy", "ne").p_at_1 > 45


def test_one_seed_gives_the_same_bytes_from_the_command_line_and_from_python(cli, data):
    line = f"-q train {INPUTS} --method duong --dim 32 --epochs 2 --threads 1 --seed 7 --out"
    for out in ("first", "second"):
        messages = cli(*line.split(), out, check=True).err.splitlines()
        assert all(message.startswith("warning: ") for message in messages)  # Of small corpora.
    assert contents("first") == contents("second")
    pairs = {"toy:en": data.dictionary + data.held_out}
    space = isogloss.train(data.corpora, pairs, method="duong", dim=32, epochs=2, threads=1, seed=7)
    np.testing.assert_array_equal(space["toy"].vectors, isogloss.load("first")["toy"].vectors)


@pytest.mark.parametrize("name", ["en.txt", "pairs.tsv", "test.tsv"])
@pytest.mark.parametrize(
    "content",
    [None, b"", b"\n \n", b"<!DOCTYPE html><html>404</html>", b"gr\xfcn\tgreen\n", b"?\t!\n"],
    ids=["missing", "empty", "blank", "html", "cp1252", "wordless"],
)
def test_a_bad_file_gets_one_error_and_overwrites_nothing(cli, saved_space, name, content):
    Path(name).unlink()
    if content is not None:
        Path(name).write_bytes(content)
    before = contents(saved_space)
    for out in (saved_space, "new"):
        line = f"train {INPUTS} {QUICK} --exclude toy:en=test.tsv --out"
        assert name in cli(*line.split(), out).error
    assert contents(saved_space) == before
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--corpus toy.txt", "--corpus de=PATH"),
        ("--dictionary toy-en=pairs.tsv", "de:en"),
        ("--dictionary en:toy=pairs.tsv", "opposite order"),
        ("--method best", "unknown method"),
        ("--dim 0", "--dim"),
        ("--min-count 100000", "too small"),
        ("--out .", "not a saved space"),
    ],
)
def test_a_bad_option_gets_one_error(cli, options, message):
    assert message in cli(*f"train {INPUTS} {QUICK} --out new {options}".split()).error
    assert not Path("new").exists()


def test_a_space_of_other_languages_is_not_trained_over(cli, saved_space):
    before, refused = contents(saved_space), cli(*f"train {INPUTS} --out".split(), saved_space)
    assert "other languages (de)" in refused.error and "words/s" not in refused.err
    assert contents(saved_space) == before


def test_divergence_stops_the_run_and_keeps_the_earlier_space(cli, planted_space):
    planted_space(("toy", "en")).save(saved_space := Path("space"))
    before = contents(saved_space)
    assert "--rate" in cli(*f"train {INPUTS} {QUICK} --rate 1000 --out".split(), saved_space).error
    assert contents(saved_space) == before


def test_the_demo_translates_most_words_and_its_suggested_command_works(cli, monkeypatch):
    scores = []
    for seed in (1, 2, 3):
        monkeypatch.setattr(isogloss, "train", partial(train, seed=seed, threads=1))
        shown = cli("demo", "--out", "my space", check=True).out
        scores.append(list(map(int, re.findall(r"P@1 (\d+)%", shown))))
    held_out, unseen = np.mean(scores, axis=0)
    assert 78 <= held_out < 97 and unseen >= 80  # Near 100, the languages would be too easy.
    assert "generated" in shown
    suggested = shlex.split(shown.partition("Try: isogloss ")[2])
    assert "(unseen): " in cli(*suggested, check=True).out
