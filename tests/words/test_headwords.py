import unicodedata

import numpy as np
import pytest

import isogloss
from isogloss.inputs.texts import Sources, read_inputs
from isogloss.space.language import Language
from isogloss.words.reasons import Ground

DAY, POOR = "दिन", "दीन"


def space_of(text, pairs, rule="auto"):
    """The languages are read as for a training, and have random vectors."""
    corpora = {"xx": [text], "en": [" ".join(english for _, english in pairs)]}
    inputs = read_inputs(Sources.of(corpora, {"xx:en": pairs}), {"spelling": {"xx": rule}})
    random, languages = np.random.default_rng(0), {}
    for code, corpus in inputs.corpora.items():
        vectors = random.standard_normal((len(corpus.words), 4), np.float32)
        languages[code] = Language(corpus.words, vectors, inputs.tokenizers[code])
    return isogloss.Space(languages, lexicons=inputs.supervision.merged())


def first(space, word):
    return space.translate(word, "xx", "en")[0]


@pytest.mark.parametrize("text", [f"{DAY} {DAY} {POOR}", f"{POOR} {POOR} {DAY}"])
def test_other_letters_name_the_headword_whichever_the_text_prefers(text, tmp_path):
    space_of(text, [(DAY, "day"), ("घर", "house")], "U+0940=U+093F").save(tmp_path)
    space = isogloss.load(tmp_path)
    entry, variant = first(space, DAY), first(space, f"{POOR}।")
    assert (entry.word, entry.in_dictionary, entry.confidence) == ("day", True, 1)
    assert (variant.word, variant.in_dictionary, variant.confidence) == ("day", False, None)
    assert (variant.evidence[0].ground, variant.evidence[0].detail) == (Ground.VARIANT, DAY)


def test_tones_that_the_dictionary_lacks_may_tell_words_apart():
    pairs = [("ile", "house"), ("aja", "dog"), ("bata", "shoe"), ("igba", "time")]
    space = space_of("ilé ajá bàtà ìgbà ìgbà igbá", pairs)
    assert first(space, "igba").in_dictionary
    assert first(space, "ìgbà").evidence[0] == "spelled like the headword igba"


@pytest.mark.parametrize(
    ("text", "headwords"),
    [
        ("şase ţap", "șase,țap"),
        ("کار ایران", "كار,ايران"),
        ("si' b'e", "siʼ,bʼe"),
        ("میروم سر", "می\u200cروم,سر"),
        ("рука море", "рука́,мо́ре"),
        ("sinh_viên máy_tính", "sinh viên,máy tính"),
    ],
)
def test_another_encoding_of_the_same_letters_is_an_entry(text, headwords):
    headwords = headwords.split(",")
    space = space_of(text, list(zip(headwords, ["sun", "moon"], strict=True)), "auto v=w")
    for word in (text.split()[0], headwords[0], unicodedata.normalize("NFD", headwords[0].upper())):
        assert (first(space, word).word, first(space, word).in_dictionary) == ("sun", True)


@pytest.mark.parametrize(("agreeing", "chance"), [(9, 19 / 20), (3, 7 / 20), (0, 1 / 20)])
def test_a_variant_is_as_sure_as_the_dictionarys_own_variants_agree(agreeing, chance):
    pairs = [("vok", "sun")]
    for at, ending in enumerate("abcdefghi"):
        pairs += [(f"v{ending}", ending), (f"w{ending}", ending if at < agreeing else "other")]
    space = space_of("wok wok vok wa", pairs, "v=w")
    assert first(space, "wok").confidence == pytest.approx(chance)


@pytest.mark.parametrize("text", [f"{DAY} {DAY} {POOR}", f"{POOR} {POOR} {DAY}"])
def test_a_gloss_and_an_update_go_by_the_letters_too(text):
    space = space_of(f"{text} घर", [("घर", "house"), ("छत", "day")], "U+0940=U+093F")
    space = isogloss.update(space, {"xx:en": [(DAY, "day")]})
    [glosses] = isogloss.gloss(space, f"{DAY} {POOR}", "xx", "en")
    found = [(each.gloss, each.basis, each.headword) for each in glosses]
    assert found == [("day", "dictionary", None), ("day", "form", DAY)]
