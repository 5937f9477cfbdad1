"""The default method on the generated languages."""

import csv
import json
import logging

import numpy as np
import pytest

import isogloss
from isogloss.methods.auto.sizes import sized_settings

SMALL = {"dim": 56, "epochs": 6, "sample": 0.01, "threads": 1}


@pytest.fixture(scope="module")
def folder(toy, tmp_path_factory):
    out = tmp_path_factory.mktemp("auto") / "space"
    isogloss.train(toy.corpora, {"toy:en": toy.dictionary}, out=out, **SMALL)
    return out


def p_at_1(space, pairs, source="toy", target="en"):
    return isogloss.evaluate_translation(space, pairs, source, target).all_words.p_at_1


def test_held_out_and_unseen_forms_translate(toy, folder):
    space = isogloss.load(folder)
    assert (space.metadata["method"], space.dim) == ("auto", 56)
    assert p_at_1(space, toy.held_out) > 75
    assert p_at_1(space, toy.unseen) > 78


def test_usage_translates_words_that_have_no_form_in_the_dictionary(toy, folder):
    listed = {word for _, word in toy.dictionary}
    strangers = [pair for pair in toy.held_out if pair[1] not in listed]
    assert p_at_1(isogloss.load(folder), strangers) > 55


def test_the_stored_score_foretells_that_of_lexemes_that_the_dictionary_lacks(toy, folder):
    space, listed = isogloss.load(folder), {word for _, word in toy.dictionary}
    forms = p_at_1(space, [pair for pair in toy.held_out if pair[1] in listed])
    strangers = p_at_1(space, [pair for pair in toy.held_out if pair[1] not in listed])
    stored = space.metadata["held_out"]["toy:en"]["p_at_1"]
    assert forms > max(stored, 88)
    assert stored == pytest.approx(strangers, abs=15)  # Each rests on some twenty lexemes.


def test_dictionary_entries_lead_and_the_rest_have_falling_confidences(toy, folder, cli):
    word, translation = toy.dictionary[0]
    printed = cli("translate", folder, "--from=toy", "--to=en", word, "-k12", "--json", check=True)
    first, *others = json.loads(printed.out)["translations"]
    assert (first["word"], first["in_dictionary"], first["confidence"]) == (translation, True, 1)
    assert not any(each["in_dictionary"] for each in others)
    chances = [each.confidence for each in isogloss.load(folder).translate(word, "toy", "en")[1:]]
    assert chances == sorted(chances, reverse=True)
    assert 0 <= chances[-1] < chances[0] < 1


def test_induce_writes_the_unlisted_words_surest_first(toy, folder, cli, tmp_path):
    cli("induce", folder, "--from=toy", "--to=en", "--out", tmp_path / "new.csv", check=True)
    with (tmp_path / "new.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    listed = {word for word, _ in toy.dictionary}
    forms = [form.split(" (")[0].lower() for row in rows for form in row["forms"].split(", ")]
    assert len(forms) == len({*forms}) > len(rows) and not listed & {*forms}
    assert {*forms} >= set(isogloss.load(folder)["toy"].words) - listed
    rows = [row for row in rows if row["kind"] == "lexeme"]
    assert not listed & {row["toy"] for row in rows}
    chances = [float(row["confidence"]) for row in rows]
    assert chances == sorted(chances, reverse=True)
    gold = dict(toy.held_out)
    right = [row["en"] == gold[row["toy"]] for row in rows if row["toy"] in gold]
    assert np.mean(right[: len(right) // 2]) > 0.8


def test_a_third_language_meets_the_first_through_their_dictionaries(toy):
    def respell(text):
        return text.translate(
            str.maketrans("abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщ")
        )

    corpora = toy.corpora | {"cyr": [respell(line) for line in toy.corpora["toy"]]}
    listed = [(respell(word), translation) for word, translation in toy.dictionary]
    # The hub has no dictionary with cyr, which must be placed by way of English.
    space = isogloss.train(
        corpora, {"toy:en": toy.dictionary, "cyr:en": listed}, hub="toy", **SMALL
    )
    assert p_at_1(space, [(respell(word), each) for word, each in toy.held_out], "cyr") > 70
    assert p_at_1(space, [(word, respell(word)) for word, _ in toy.held_out], "toy", "cyr") > 50


def test_without_a_dictionary_shared_spellings_align_and_a_warning_says_so(toy, caplog):
    words = sorted({word for line in toy.corpora["en"] for word in line.lower().split()})
    renamed = {word: f"{n * 7919:x}" for n, word in enumerate(words) if word.isalpha() and n % 3}
    other = [
        " ".join(renamed.get(w, w) for w in line.lower().split()) for line in toy.corpora["en"]
    ]
    with caplog.at_level(logging.WARNING, "isogloss"):
        space = isogloss.train({"xx": other, "en": toy.corpora["en"]}, **SMALL)
    assert "there is no dictionary, so there is no held-out score" in caplog.text
    assert p_at_1(space, [(new, old) for old, new in renamed.items()], "xx") > 30


def test_less_text_gets_more_epochs_and_keeps_rarer_words():
    large = {"dim": 336, "min_count": 5, "sample": 2e-5, "epochs": 9}
    assert sized_settings([10**7, 10**7], False) == large
    small = {"dim": 528, "min_count": 2, "sample": 1e-4, "epochs": 25}
    assert sized_settings([50_000, 80_000], True) == small


@pytest.mark.parametrize("query", ["!!!", "", "🙂", "one whole sentence"])
def test_what_is_no_word_has_no_translation(folder, query):
    assert isogloss.load(folder).translate(query, "toy", "en") == []


def test_a_sentence_is_pointed_to_gloss(folder, cli):
    printed = cli("translate", folder, "--from=toy", "--to=en", "one whole sentence", check=True)
    assert "isogloss gloss" in printed.err


@pytest.mark.parametrize(("name", "written"), [("Nairobi", "Nairobi"), ("Найроби", "Nayrobi")])
def test_a_name_is_copied_or_transliterated(folder, name, written):
    first = isogloss.load(folder).translate(name, "toy", "en")[0]
    assert (first.word, first.confidence) == (written, None)
    assert first.evidence[0].startswith("a name")


@pytest.mark.parametrize("number", ["12345", "१२३४५"])
def test_an_unseen_number_is_only_copied(folder, number):
    assert [each.word for each in isogloss.load(folder).translate(number, "toy", "en")] == ["12345"]


def test_words_seen_once_can_be_listed(toy, folder):
    space = isogloss.load(folder)
    usual, everything = (isogloss.induce(space, "toy", "en", min_count=n) for n in (0, 1))
    once = {entry.forms[0].word for entry in everything if entry.count == 1}
    assert len(once) > 50 and not once & {form.word for entry in usual for form in entry.forms}
    near = space.neighbours(toy.dictionary[0][0], "toy", 10_000, min_count=1)
    assert once <= {each.word for each in near}


def test_a_shuffled_dictionary_is_called_useless(toy, caplog):
    words, meanings = map(list, zip(*toy.dictionary, strict=True))
    rare = [f"{meaning}{number % 9}" for number, meaning in enumerate(meanings)]
    np.random.default_rng(0).shuffle(rare)
    english = toy.corpora["en"][:1500] + [" ".join(rare)] * 2
    corpora = {"toy": toy.corpora["toy"][:3000], "en": english}
    isogloss.train(
        corpora, {"toy:en": list(zip(words, rare, strict=True))}, **SMALL | {"epochs": 1}
    )
    [warning] = [each for each in caplog.records if "of no use" in each.message]
    assert warning.levelno == logging.WARNING and "its own translation" in warning.message


def test_a_few_held_out_words_give_no_confidences(toy):
    corpora = {code: lines[:1500] for code, lines in toy.corpora.items()}
    space = isogloss.train(corpora, {"toy:en": toy.dictionary[:70]}, **SMALL | {"epochs": 1})
    assert 10 <= space.metadata["held_out"]["toy:en"]["words"] < 50
    assert space.translate("qwzxk", "toy", "en")[0].confidence is None
