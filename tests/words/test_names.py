from dataclasses import replace

import numpy as np
import pytest

import isogloss
from isogloss.inputs import spelling
from isogloss.inputs.texts import Sources, read_inputs
from isogloss.space.language import Language
from isogloss.text.spelling import Spelling
from isogloss.text.tokenizer import Tokenizer
from isogloss.words.names import Names
from isogloss.words.reasons import Ground, Reason
from isogloss.words.suggestions import Suggestion

ALIKE, LINKED, USE = Reason(Ground.SPELLING), Reason(Ground.LINKED, 9), Reason(Ground.USE)
SOURCE = "China Allan Kampala Ghana era Mann Gift Hand Roma"
TARGET = "China Chinese Alan Kampala Ghana Kenya era and Mann man gift poison hand city Rome"


def language(text, cased):
    words, rule = text.lower().split(), Spelling(cased=tuple(text.split()) * cased)
    return Language(words, np.eye(len(words), 20, dtype=np.float32), Tokenizer(spelling=rule))


def answers(typed, guesses, cased=True):
    names = Names(language(SOURCE, cased), language(TARGET, cased), {"allan"})
    found = [Suggestion(word, 0.0, False, chance, (why,)) for word, chance, why in guesses]
    return [(each.word, each.confidence) for each in names.lead(found, typed, typed.lower())]


@pytest.mark.parametrize("cased", [True, False])
@pytest.mark.parametrize(
    ("typed", "guesses"),
    [
        ("China", [("chinese", 0.9, ALIKE), ("china", 0.4, ALIKE)]),
        ("Allan", [("alan", 0.9, ALIKE)]),
        ("Kampala", [("city", 0.7, LINKED), ("kampala", 0.3, LINKED)]),
        ("Ghana", [("ghana", 0.8, ALIKE), ("kenya", 0.6, USE)]),
    ],
)
def test_a_shared_name_stays_itself_and_no_rival_is_confident(typed, guesses, cased):
    rivals = [(word, None) for word, *_ in guesses if word != typed.lower()]
    assert answers(typed, guesses, cased) == [(typed, None), *rivals]


@pytest.mark.parametrize(
    ("typed", "guesses", "needs_capitals"),
    [
        ("Era", [("and", 0.4, LINKED)], False),
        ("Ghana", [("and", 0.2, Reason(Ground.LINKED, 400))], False),
        ("Gift", [("poison", 0.6, USE), ("gift", 0.3, ALIKE)], False),
        ("Roma", [("rome", 0.9, ALIKE)], False),
        ("Mann", [("man", 0.9, ALIKE), ("mann", 0.1, ALIKE)], True),
        ("Hand", [("hand", 0.9, ALIKE)], True),
    ],
)
def test_a_capital_alone_does_not_make_a_word_the_targets_own(typed, guesses, needs_capitals):
    for cased in {True, needs_capitals}:
        assert answers(typed, guesses, cased) == [each[:2] for each in guesses]


def test_a_query_in_lower_case_is_a_name_if_both_texts_say_so():
    guesses = [("chinese", 0.9, ALIKE)]
    assert answers("china", guesses) == [("china", None), ("chinese", None)]
    assert answers("china", guesses, cased=False) == [("chinese", 0.9)]


def test_the_dictionary_outranks_a_name_and_keeps_its_capital():
    languages = {"xx": language(SOURCE, True), "en": language(TARGET, True)}
    pairs = [("ghana", "ghana"), ("china", "chinese"), ("hand", "hand")]
    space = isogloss.update(isogloss.Space(languages), {"xx:en": pairs})
    firsts = [each[0] for each in space.translate_all(["Ghana", "China", "Hand"], "xx", "en")]
    assert [replace(each, score=None, evidence=()) for each in firsts] == [
        Suggestion(word, None, True, 1.0) for word in ("Ghana", "chinese", "hand")
    ]


def test_a_text_tells_which_words_have_capitals():
    text = ["Then we saw China and a hand.", "Era upon era in China."] * 3 + ["Be frank."]
    tokenizers = read_inputs(Sources.of({"a": text, "b": [" ".join(text).lower()]}), {}).tokenizers
    assert " ".join(tokenizers["a"].spelling.cased) == "China a and era hand in saw upon we"
    assert tokenizers["b"].spelling.cased == ()


def test_capitals_are_sampled_from_the_whole_text(monkeypatch):
    monkeypatch.setattr(spelling, "_CASED_LENGTH", 200)
    blocks = iter([f"to {name}\n" * 50 for name in ("Rome", "Ghana", "China")])
    stated = spelling.read_rules(None, ["en"])["en"]
    tokenizer = spelling.spell_text(blocks, Tokenizer(), {}, stated, "the text")[1]
    assert tokenizer.spelling.cased == ("China", "Ghana", "Rome")
