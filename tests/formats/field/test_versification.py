import random

import pytest
from field_files import write

from isogloss.core.errors import InputError
from isogloss.formats.parallel.read import read_with_references
from isogloss.formats.sources import Source

ORIGINAL, SEPTUAGINT, VULGATE, ENGLISH, RUSSIAN, ORTHODOX = range(1, 7)


def texts(name, last, first=1):
    return [f"{name}{number}" for number in range(first, last + 1)]


def project(folder, scheme=None, **books):
    """A book is {chapter: its verses}. A text that opens with a marker is written as it is."""
    for code, chapters in books.items():
        lines = [f"\\id {code.lstrip('_')}"]
        for chapter, verses in chapters.items():
            marked = [text for text in verses if text.startswith("\\")]
            numbered = (f"\\v {n} {text}" for n, text in enumerate(verses[len(marked) :], 1))
            lines += [f"\\c {chapter}", *marked, "\\q1", *numbered]
        write(folder / f"{code}.SFM", "\n".join(lines))
    if scheme:
        settings = f"<ScriptureText><Versification>{scheme}</Versification></ScriptureText>"
        write(folder / "Settings.xml", settings)
    return folder


def rows(left, right):
    return list(read_with_references(Source.of((left, right)), ("ru", "en")))


def pairs(left, right):
    return [row[:2] for row in rows(left, right) if all(row)]


def same(*lists):
    return [(text, text) for each in lists for text in each]


@pytest.mark.parametrize("scheme", [SEPTUAGINT, VULGATE, RUSSIAN, ORTHODOX, None, ENGLISH])
def test_greek_psalms_pair_whether_declared_or_not_or_wrongly(tmp_path, scheme):
    shepherd, earth = texts("shepherd", 6), texts("earth", 10)
    russian = project(tmp_path / "ru", scheme, PSA={22: shepherd, 23: earth})
    english = project(tmp_path / "en", scheme and ENGLISH, PSA={23: shepherd, 24: earth})
    found = rows(russian, english)
    assert [row[:2] for row in found] == same(shepherd, earth)
    assert found[0][2] == "PSA 22:1"


def test_a_book_alone_brings_the_settings_beside_it(tmp_path):
    russian = project(tmp_path / "ru", RUSSIAN, PSA={22: ["a", "b"]})
    english = project(tmp_path / "en", ENGLISH, PSA={22: ["no", "no"], 23: ["a", "b"]})
    assert pairs(russian / "PSA.SFM", english / "PSA.SFM") == same("ab")


def test_a_title_pairs_only_where_one_side_counts_it(tmp_path):
    mercy, shepherd = texts("mercy", 19), texts("shepherd", 6)
    hebrew = project(tmp_path / "he", PSA={23: [r"\d A", *shepherd], 51: ["for", "when", *mercy]})
    english = project(tmp_path / "en", PSA={23: [r"\d A", *shepherd], 51: [r"\d For when", *mercy]})
    expected = [*same(shepherd), ("for when", "For when"), *same(mercy)]
    assert [row[:2] for row in rows(hebrew, english)] == expected
    assert [row[:2] for row in rows(english, english)] == same(shepherd, mercy)


def test_merged_verses_and_ranges_across_a_chapters_end(tmp_path):
    latin = project(tmp_path / "la", VULGATE)
    write(latin / "a.SFM", r"\id MRK \c 4 \v 40 ab \c 8 \v 38-39 cd \c 9 \v 1 e \v 2 f")
    english = project(tmp_path / "en", ENGLISH)
    write(english / "a.SFM", r"\id MRK \c 4 \v 40 A \v 41 B \c 8 \v 38 C \c 9 \v 1 D \v 2-3 EF")
    assert rows(latin, english) == [
        ("ab", "A B", "MRK 4:40"),
        ("cd", "C D", "MRK 8:38-39"),
        ("e f", "EF", "MRK 9:1-2"),
    ]
    assert rows(english, latin)[1] == ("C D", "cd", "MRK 8:38-9:1")


def test_a_verse_mapped_onto_its_neighbour_joins_it(tmp_path):
    hebrew = write(project(tmp_path / "he", ORIGINAL) / "a.SFM", r"\id ISA \c 63 \v 19 ab")
    english = project(tmp_path / "en", ENGLISH)
    write(english / "a.SFM", r"\id ISA \c 63 \v 19 A \c 64 \v 1 B")
    assert pairs(hebrew, english) == [("ab", "A B")]


def test_either_ending_of_second_corinthians(tmp_path):
    start = texts("a", 11)
    short = project(tmp_path / "a", ENGLISH, _2CO={13: [*start, "kiss saints", "grace"]})
    long = project(tmp_path / "b", ENGLISH, _2CO={13: [*start, "kiss", "saints", "grace"]})
    assert pairs(short, long) == same(start, ["kiss saints grace"])
    assert pairs(long, long) == same(start, ["kiss", "saints", "grace"])


def test_each_book_may_follow_a_scheme_of_its_own(tmp_path):
    joel, malachi = texts("joel", 53), texts("malachi", 24)
    english_joel = {2: joel[:32], 3: joel[32:]}
    mixed = project(tmp_path / "fr", JOL=english_joel, MAL={3: malachi})
    english = project(tmp_path / "en", JOL=english_joel, MAL={3: malachi[:18], 4: malachi[18:]})
    assert pairs(mixed, english) == same(joel, malachi)


def test_a_book_inside_another_is_not_missing(tmp_path, caplog):
    greek = project(tmp_path / "el", SEPTUAGINT, EZR={1: texts("a", 11), 11: texts("b", 11)})
    english = project(tmp_path / "en", EZR={1: texts("a", 11)}, NEH={1: texts("b", 11)})
    assert pairs(greek, english) == same(texts("a", 11), texts("b", 11))
    assert not caplog.text


def test_where_the_scheme_cannot_be_told_verses_stay_unpaired(tmp_path, caplog):
    # The Vulgate's Matthew 17 has 26 verses, and so has a text that folds the last one in.
    verses = texts("a", 27)
    unsure = project(tmp_path / "a", MAT={17: verses[:26]})
    english = project(tmp_path / "en", MAT={17: verses})
    assert pairs(unsure, english) == same(verses[:13])
    assert "left 13 verses unpaired (MAT 17), which the versifications that fit" in caplog.text
    assert pairs(project(unsure, ENGLISH), english) == same(verses[:26])


def test_chapters_that_the_tables_leave_out_are_not_paired(tmp_path, caplog):
    generator = random.Random(0)
    siege, vineyard = (["a" * generator.randint(40, 300) for _ in range(n)] for n in (43, 29))
    greek = project(tmp_path / "el", SEPTUAGINT, _1KI={1: ["old"], 20: vineyard, 21: siege})
    english = project(tmp_path / "en", ENGLISH, _1KI={1: ["old"], 20: siege, 21: vineyard})
    assert pairs(greek, english) == same(["old"])
    assert "(1KI 20, 1KI 21)" in caplog.text


@pytest.mark.parametrize("name", ["custom.vrs", "versification.vrs"])
def test_a_projects_own_versification(tmp_path, name):
    ours = project(tmp_path / "a", ENGLISH, RUT={1: ["b", "cd", "a"], 2: ["e"]})
    lines = (
        "# Ours\r\nRUT 1:3 2:1 END\r\n-RUT 1:9\r\nRUT 1:1 = RUT 1:2 # Why\r\nRUT 1:3=RUT 1:1\r\n"
    )
    write(ours / name, lines + "#! &RUT 1:2 = RUT 1:3-4\r\n#! *RUT 2:1,a,b", "utf-8-sig")
    english = project(tmp_path / "en", RUT={1: list("abcd"), 2: ["e"]})
    assert pairs(ours, english) == [("b", "b"), ("cd", "c d"), ("a", "a"), ("e", "e")]
    write(ours / name, lines + "RUT 1 is long")
    with pytest.raises(InputError, match=r"\.vrs, line 6: 'RUT 1 is long' is neither"):
        pairs(ours, english)


def test_a_missing_book_is_named(tmp_path, caplog):
    codes = "GEN", "EXO", "LEV", "NUM", "DEU", "JOS", "MAT", "PHP", "TOB"
    english = project(tmp_path / "en", **{code: {1: ["a"]} for code in codes})
    assert pairs(project(tmp_path / "sw", MAT={1: ["a"]}), english) == same("a")
    assert "sw lacks Genesis (GEN) to Joshua (JOS), Philippians (PHP), TOB, which" in caplog.text
