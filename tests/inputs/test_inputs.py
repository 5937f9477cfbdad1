import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss import InputError
from isogloss.inputs.texts import Sources, read_inputs

CORPORA = {
    "de": ["Die Bank am Fluss.", "Das Ufer, das Haus, die Tür."],
    "en": ["The bank of the river.", "A bench, a house, a door."],
    "fr": ["La banque et la maison du roi."],
}
PAIRS = [("Bank", "bank"), ("Bank", "bench"), ("Ufer", "bank"), ("Haus", "house")]


def lexicons(dictionaries, exclude=None, exclude_pairs_only=False, **reading):
    sources = Sources.of(CORPORA, dictionaries, exclude)
    inputs = read_inputs(sources, reading, exclude_pairs_only=exclude_pairs_only)
    found = inputs.select(dict.fromkeys(CORPORA, 1))[1]
    return {":".join(pair): list(lexicon) for pair, lexicon in found.items()}


def test_exclude_takes_source_words_out_of_every_dictionary():
    dictionaries = {"de:en": PAIRS, "fr:de": [("banque", "Bank"), ("maison", "Haus")]}
    assert lexicons(dictionaries, {"de:en": [("BANK", "bank")]}) == {
        "de:en": [("ufer", "bank"), ("haus", "house")],
        "fr:de": [("maison", "haus")],
    }


def test_exclude_in_the_other_direction_takes_that_languages_words():
    kept = lexicons({"de:en": PAIRS}, {"en:de": [("bank", "Ufer")]})
    assert kept == {"de:en": [("bank", "bench"), ("haus", "house")]}


def test_excluding_pairs_only_keeps_other_translations():
    dictionaries = {"de:en": PAIRS, "de:fr": [("Bank", "bank"), ("Haus", "maison")]}
    assert lexicons(dictionaries, {"de:en": [("bank", "bank")]}, exclude_pairs_only=True) == {
        "de:en": [("bank", "bench"), ("ufer", "bank"), ("haus", "house")],
        "de:fr": [("bank", "bank"), ("haus", "maison")],
    }


german, english = (
    st.sampled_from(words.split()) for words in ("fluss ufer tür", "river bench door")
)
some_pairs = st.lists(st.tuples(german, english), min_size=1, max_size=6)


@settings(max_examples=30)
@given(some_pairs, some_pairs, some_pairs)
def test_dictionaries_merge_in_either_direction_and_no_test_word_is_left(first, second, test):
    first, second = ([*pairs, ("haus", "house")] for pairs in (first, second))
    dictionaries = [("de:en", first), ("en:de", [pair[::-1] for pair in second])]
    kept = [pair for pair in dict.fromkeys(first + second) if pair[0] not in dict(test)]
    assert lexicons(dictionaries, {"de:en": test}) == {"de:en": kept}


@pytest.mark.parametrize(
    ("dictionaries", "exclude", "message"),
    [
        ({"en:de": PAIRS}, None, "opposite order"),
        ({"de:en": PAIRS}, {"en:de": [("Haus", "house")]}, "opposite order"),
        ({"de:en": [("Katze", "cat")]}, None, "coverage is 0%"),
        ({"de:en": [("das Haus", "a house")]}, None, "Its entries are phrases"),
        ({"de:it": PAIRS}, None, "names 'it'"),
        ({"de:en": PAIRS}, {"de:en": PAIRS}, "leaves none"),
        ("pairs.tsv", None, "say which languages"),
    ],
)
def test_unusable_dictionaries_are_refused(dictionaries, exclude, message):
    with pytest.raises(InputError, match=message):
        lexicons(dictionaries, exclude)


@pytest.mark.parametrize(
    ("corpora", "message"),
    [
        ({"de": ["ein kurzer Satz"]}, "too small"),
        ({"de": list("abcdefg")}, "one word a line"),
        ({"de:en": CORPORA["de"]}, "no language code"),
        ({"zh": ["我们今天下午一起去图书馆看书。"]}, "--segment"),
        ({}, "no text in any language"),
    ],
)
def test_unusable_corpora_are_refused(corpora, message):
    with pytest.raises(InputError, match=message):
        read_inputs(Sources.of(corpora), {}).select(dict.fromkeys(corpora, 1))


LEXICON = "\\lx Haus\n\\ge house\n\\gn maison\n\\xv Das Haus.\n\\xe The house.\n\\xn La maison.\n"


@pytest.mark.parametrize(
    ("corpora", "pair", "markers", "words"),
    [
        ({}, "de:en", "", {"the", "house"}),
        ({}, "de:fr", "#lx:gn", {"la", "maison"}),
        ({"en": ["A door."]}, "de:en", "", {"the", "house", "a", "door"}),
        ({"de": ["Das Haus."], "en": ["A door."]}, "de:en", "", {"a", "door"}),
    ],
)
def test_a_lexicons_examples_stand_in_for_missing_text(tmp_path, corpora, pair, markers, words):
    (tmp_path / "a.db").write_text(LEXICON)
    inputs = read_inputs(Sources.of(corpora, {pair: f"{tmp_path / 'a.db'}{markers}"}), {})
    assert [set(each.words) for each in map(inputs.corpora.get, pair.split(":"))] == [
        {"das", "haus"},
        words,
    ]
    assert len(inputs.bitexts) == (len(corpora) < 2)


def test_a_dictionary_with_no_text_is_told_all_that_would_do():
    ways = "in German or English .*translated text.*each language.*examples.*model.*--pretrained"
    with pytest.raises(InputError, match=ways):
        read_inputs(Sources.of({}, {"de:en": PAIRS}), {})


def test_files_each_with_its_own_encoding_equal_the_text_in_memory(tmp_path):
    first, second = tmp_path / "first.txt.gz", tmp_path / "second.txt"
    first.write_bytes(gzip.compress(CORPORA["de"][0].encode()))  # No final newline.
    second.write_bytes(CORPORA["de"][1].encode("cp1252"))
    from_files = read_inputs(Sources.of({"de": [first, second]}, encoding={second: "cp1252"}), {})
    in_memory = read_inputs(Sources.of({"de": CORPORA["de"]}), {})
    assert from_files.fingerprints() == in_memory.fingerprints()
