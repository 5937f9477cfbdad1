"""A lexicon's affixes, forms and parts of speech, from its file to the saved space."""

import pytest
from field_files import entry, form, lift, sense, write

import isogloss
from isogloss.formats.dictionaries.read import read_contents
from isogloss.formats.sources import Source
from isogloss.inputs.dictionaries import Supervision, dictionary_sources


def category(name):
    return f'<grammatical-info value="{name}"/>'


def morph_type(name):
    return f'<trait name="morph-type" value="{name}"/>'


LIFT = lift(
    entry(
        "som",
        f"<citation>{form('lg', '-soma')}</citation>",
        morph_type("bound root"),
        sense("read", more=category("v")),
        sense("study", more=category("v")),
    ),
    entry(
        "Mbwa",
        f'<field type="Plural">{form("lg", "zimbwa")}</field>',
        sense("dog", more=category("n")),
        attributes='id="m"',
    ),
    entry(
        "embwa",
        '<relation type="_component-lexeme" ref="m"><trait name="variant-type"/></relation>',
    ),
    entry("mz", sense("eye", more=category("n")), sense("PREP", more=category("prep"))),
    entry("te-", morph_type("prefix"), f"<variant>{form('lg', 't-')}</variant>", sense("NEG")),
    entry("=ko", morph_type("enclitic"), sense("1SG")),
    entry("ku lwa", sense("because.of")),
)
MDF = r"""\lx som
\lc -soma
\ps v
\ge read ; study

\lx Mbwa
\va embwa
\pl zimbwa
\ps n
\ge dog

\lx mz
\ps n
\ge eye
\ps prep
\ge $PREP

\lx te-
\a t-
\ge NEG

\lx =ko
\ge 1SG

\lx ku lwa
\ge because.of
"""
TABLE = """word,gloss,part of speech,forms
-soma,read; study,v,som
Mbwa,dog,n,embwa; zimbwa
mz,eye,n,
mz,PREP,prep,
te-,NEG,,t
=ko,1SG,,
ku lwa,because.of,,
"""
GRAMMAR = [
    ("soma", "stem", ("som",), "v", ("read", "study"), "en", "-soma"),
    ("Mbwa", "stem", ("embwa", "zimbwa"), "n", ("dog",), "en", "Mbwa"),
    ("mz", "stem", (), "n", ("eye",), "en", "mz"),
    ("mz", "stem", (), "prep", ("PREP",), "en", "mz"),
    ("te", "prefix", ("t",), "", ("NEG",), "en", "te-"),
    ("ko", "clitic", (), "", ("1SG",), "en", "=ko"),
    ("ku lwa", "phrase", (), "", ("because.of",), "en", "ku lwa"),
]


def grammar(given, languages=("lg", "en")):
    listed = read_contents(Source.of(given), languages).listed
    return [tuple(vars(each).values()) for each in listed]


@pytest.mark.parametrize("text", [LIFT, MDF, TABLE], ids=["lift", "mdf", "table"])
def test_each_format_gives_the_same_grammar(tmp_path, text):
    assert grammar(write(tmp_path / "lexicon.txt", text)) == GRAMMAR


def test_the_headwords_may_be_the_second_language(tmp_path):
    assert grammar(write(tmp_path / "lexicon.lift", LIFT), ("en", "lg")) == GRAMMAR


def test_plain_pairs_have_only_their_hyphens_to_show():
    pairs = [("nyumba", "house"), ("-ni", "in"), ("-soma", "read"), ("wali-", "3PL.PST")]
    found = [each[:2] for each in grammar(pairs)]
    assert found == [("ni", "suffix"), ("soma", "stem"), ("wali", "prefix")]


def test_an_untitled_column_shows_itself_as_parts_of_speech(tmp_path):
    path = write(tmp_path / "words.tsv", "-la\tv\teat\nmbwa\tn\tdog\nmaji\tn\twater\n")
    assert grammar(path)[0] == ("la", "stem", (), "v", ("eat",), "en", "-la")


@pytest.mark.parametrize(
    ("test", "gone"),
    [
        ({"lg:en": [("soma", "learn"), ("zimbwa", "dogs")]}, {"soma", "som", "zimbwa"}),
        ({"en:lg": [("dog", "kabwa")]}, {"mbwa", "embwa", "zimbwa"}),
    ],
)
def test_test_words_are_cleared(tmp_path, test, gone):
    given = dictionary_sources({"lg:en": write(tmp_path / "lexicon.lift", LIFT)})
    spellers = dict.fromkeys(("lg", "en"), lambda words: map(str.lower, words))

    def words(tests):
        read = Supervision.read(given, dictionary_sources(tests), spellers)
        listed = read.spelled(spellers, False).listed()["lg"]
        return {word for each in listed for word in (each.headword, *each.forms)}

    assert words(None) - words(test) == gone


def test_a_space_keeps_the_grammar_and_an_update_adds_to_it(tmp_path):
    lines = {"lg": ["mbwa soma mz embwa som zimbwa"] * 9, "en": ["dog read eye study the a"] * 9}
    lexicon = {"lg:en": write(tmp_path / "lexicon.lift", LIFT)}
    isogloss.train(lines, lexicon, dim=32, epochs=1, threads=1, out=tmp_path / "space")
    isogloss.update(tmp_path / "space", {"lg:en": [("-ni", "in")]})
    listed = isogloss.load(tmp_path / "space").models.listed["lg"]
    assert [each.headword for each in listed] == [each[0].lower() for each in GRAMMAR] + ["ni"]
    assert listed[1].forms == ("embwa", "zimbwa")
