"""Similarity files as they are published and as users save them."""

import gzip

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss.core.errors import InputError
from isogloss.formats.labelled.rated_pairs import read_rated_pairs
from isogloss.formats.sources import Source

PAIRS = [("tiger", "cat", 7.35), ("Käse", "milk", 5.0), ("king", "cabbage", 0.23)]
CLEAN = "tiger\tcat\t7.35\nKäse\tmilk\t5\nking\tcabbage\t0.23\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="pairs.txt", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rated_pairs(Source.of(tmp_path / name, encoding), **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n").rstrip(),
        CLEAN.replace("\t", " "),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ";").replace(".", ","),
        "Word 1\tWord 2\tHuman (mean)\n" + CLEAN,
        "# Word 1\tWord 2\tHuman (mean)\n" + CLEAN,
        "# A note on the data\n" + CLEAN,
        "Ratings of 2024\n\nword1\tword2\tscore\n" + CLEAN,
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\n"
        "tiger\tcat\tN\t7.35\t4\nKäse\tmilk\tN\t5\t3\nking\tcabbage\tN\t0.23\t2\n",
        "score\tword2\tword1\n7.35\tcat\ttiger\n5\tmilk\tKäse\n0.23\tcabbage\tking\n",
        "set\tword1\tword2\tscore\n" + "".join(f"dev\t{row}\n" for row in CLEAN.splitlines()),
        "word1\tpos1\tword2\tpos2\tscore\n"
        "tiger\tN\tcat\tN\t7.35\nKäse\tN\tmilk\tN\t5\nking\tN\tcabbage\tN\t0.23\n",
        "pos1\tpos2\tword1\tword2\tscore\n"
        + "".join(f"N\tN\t{row}\n" for row in CLEAN.splitlines()),
        ",word1,word2,score\n0,tiger,cat,7.35\n1,Käse,milk,5\n2,king,cabbage,0.23\n",
        "tiger\tcat\t7.35\t7\t8\nKäse\tmilk\t5\t5\t5\nking\tcabbage\t0.23\t0\t1\n",
    ],
)
def test_layouts_give_the_same_pairs(read, content):
    assert read(content) == PAIRS


def test_compression_and_encodings(read):
    assert read(gzip.compress(CLEAN.encode()), "pairs.txt.gz") == PAIRS
    assert read(CLEAN.encode("utf-16"), encoding="utf-16") == PAIRS
    with pytest.raises(InputError, match=r"line 2: .*--encoding"):
        read(CLEAN.encode("cp1252"))


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("word1", "word2", "score"), *PAIRS]:
        book.active.append(row)
    book.save(tmp_path / "pairs.xlsx")
    assert read_rated_pairs(Source.of(tmp_path / "pairs.xlsx")) == PAIRS


@pytest.mark.parametrize("score", ["high", "nan", "inf", "1e999", "7.3.5", "N/A"])
@pytest.mark.parametrize("line", [1, 2, 4])
def test_a_score_that_is_no_number_is_refused_with_its_line(read, score, line):
    lines = CLEAN.splitlines()
    lines.insert(line - 1, f"sun\tmoon\t{score}")
    with pytest.raises(InputError, match=rf"pairs.txt, line {line}: the score .* is not a number"):
        read("\n".join(lines))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "sun\tmoon\n", "line 4: a word or the score is missing"),
        (CLEAN + "sun\t\t3\n", "line 4: a word or the score is missing"),
        ("tiger\tcat\nking\tqueen\n", "line 1: a word or the score is missing"),
        ("0\ttiger\tcat\n1\tking\tqueen\n", "line 1: a word or the score is missing"),
        (CLEAN.replace("\t", " ") + "ice cream cone 6\n", "line 4: it is unclear"),
        ("tiger,cat,7,35\nking,queen,8\n", "line 1: 7,35 may be one score or two columns"),
        ("word1\tword2\tscore\n", "different scores"),
        ("tiger\tcat\t1\nking\tqueen\t1\n", "different scores"),
        ("<!DOCTYPE html><html>", "HTML"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_pairs_in_memory():
    assert read_rated_pairs(Source.of(iter(PAIRS))) == PAIRS
    with pytest.raises(InputError, match="pair 4 is"):
        read_rated_pairs(Source.of([*PAIRS, ("sun", "moon", float("nan"))]))


@settings(max_examples=150)
@given(st.text('ab 12.,;\t\n"#-', max_size=60))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any-pairs.txt"
    path.write_text(text)
    try:
        pairs = read_rated_pairs(Source.of(path))
    except InputError:
        return
    assert len(pairs) >= 2
    assert all(pair.first and pair.second for pair in pairs)


@pytest.mark.parametrize("score", ["６．７５", "٦٫٧٥"])
def test_scores_in_other_digits_inside_a_markdown_fence(tmp_path, score):
    path = tmp_path / "pairs.txt"
    path.write_text(f"```\ncat\tdog\t{score}\ncup\tsky\t1\n```\n", "utf-8")
    assert read_rated_pairs(Source.of(path)) == [("cat", "dog", 6.75), ("cup", "sky", 1.0)]
