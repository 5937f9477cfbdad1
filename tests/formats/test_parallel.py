import csv
import random
import re

import openpyxl
import pytest

from isogloss.core.errors import InputError
from isogloss.formats.parallel.read import read_parallel, read_with_references
from isogloss.formats.sources import Source
from isogloss.formats.tables.write import write_rows

PAIRS = [
    ("Omwana alya, era anywa.", "The child eats, and drinks."),
    ('Yagamba nti "jjangu".', 'She said "come".'),
    ("Enkuba etonnya.", ""),
    ("Tugenda mu kibuga enkya.", "We go to town tomorrow."),
]


def read(source):
    return list(read_parallel(Source.of(source), ("lug", "en")))


def write(path, text):
    path.write_bytes(text.encode())
    return path


def test_two_files_pair_by_line_however_they_were_saved(tmp_path):
    left = write(tmp_path / "a", "\ufeff" + "\r\n".join(a for a, _ in PAIRS))
    right = write(tmp_path / "b", "\n".join(b for _, b in PAIRS) + "\n\n\n")
    assert read((left, str(right))) == PAIRS


def test_sides_and_pairs_in_memory():
    assert read(([a.split() for a, _ in PAIRS], (b + "\n" for _, b in PAIRS))) == PAIRS
    assert read(iter(PAIRS)) == PAIRS
    with pytest.raises(InputError, match="item 2"):
        read([PAIRS[0], "ab"])


def test_blank_lines_on_one_side_only_are_skipped(caplog):
    assert read((["a", "", "b", "", "c"], ["x", "y", "z"])) == [("a", "x"), ("b", "y"), ("c", "z")]
    assert "blank lines" in caplog.text


@pytest.mark.parametrize("kind", [list, iter])
@pytest.mark.parametrize("dropped", [[300], [700, 300], [999]])
def test_differing_counts_are_refused_with_the_place(kind, dropped):
    generator = random.Random(0)
    left = ["a" * generator.randint(10, 150) for _ in range(1000)]
    right = ["b" * round(len(line) * generator.uniform(1.0, 1.5)) for line in left]
    for index in dropped:
        del right[index]
    with pytest.raises(InputError, match=f"1,000 lines .* has {len(right)}") as error:
        read((kind(left), kind(right)))
    line = re.search(r"about line ([\d,]+)", str(error.value))[1]
    assert abs(int(line.replace(",", "")) - min(dropped)) < 20


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize(
    "rows",
    [
        PAIRS,
        [("lug", "en"), *PAIRS],
        [("Sentences",), (), *PAIRS],
        [("English", "Luganda"), *(pair[::-1] for pair in PAIRS)],
        [("id", "source", "target"), *((n, *pair) for n, pair in enumerate(PAIRS))],
        [(f"MAT 1:{n}", *pair) for n, pair in enumerate(PAIRS)],
    ],
)
def test_one_table(tmp_path, delimiter, rows):
    with (tmp_path / "both").open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert read(tmp_path / "both") == PAIRS


def test_fast_align_bars(tmp_path):
    assert read(write(tmp_path / "both", "".join(f"{a} ||| {b}\n" for a, b in PAIRS))) == PAIRS


def test_line_breaks_in_a_workbook_cell_become_spaces(tmp_path):
    book = openpyxl.Workbook()
    for left, right in PAIRS:
        book.active.append([left.replace(" ", "\n"), right])
    book.save(tmp_path / "both.xlsx")
    assert read(tmp_path / "both.xlsx") == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one side only\nof a text\n", "one file for each language"),
        ("a b,c d\ne f,g h\ni, j,k l\n", "line 3: there are 3 cells"),
        ("a b\tc d\te f\ng h\ti j\tk l\n", "titles lug and en"),
    ],
)
def test_unclear_tables_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "both", text))


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx"])
def test_a_table_that_we_wrote_is_read_back_as_it_was(tmp_path, suffix):
    pairs = [("- Ye, ddala.", "- Yes, truly."), ("=1+1", "@you"), ("'-a'", "'Tis +1"), ("+", '"a"')]
    write_rows([["lug", "en", "score"], *([*pair, 0.9] for pair in pairs)], tmp_path / f"a{suffix}")
    assert list(read_parallel(Source.of(tmp_path / f"a{suffix}"), ("lug", "en"))) == pairs


@pytest.mark.parametrize("stray", [True, False])
def test_lengths_tell_stray_blank_lines_from_missing_translations(stray):
    pairs = [("a" * size, "b" * size) for size in (n * n % 47 + 3 for n in range(40))]
    left, right = map(list, zip(*pairs, strict=True))
    left[2 : 3 - stray], right[35 : 36 - stray] = [""], [""]
    found = list(filter(all, read_parallel(Source.of((left, right)), ("lug", "en"))))
    assert found == [pair for at, pair in enumerate(pairs) if stray or at not in (2, 35)]


def test_a_book_that_one_side_of_the_ebible_layout_lacks_is_named(caplog):
    whole, lacking = [""] * 41_899, [""] * 41_899
    # The last verses of Matthew and of the layout, and the first of Mark.
    whole[24_283] = lacking[24_283] = whole[24_284] = lacking[-1] = "text"
    list(read_parallel(Source.of((lacking, whole)), ("wol", "en")))
    assert "the wol side lacks Mark (MRK), which" in caplog.text
    assert "the en side lacks ENO, which" in caplog.text


def test_lines_of_the_ebible_layout_have_their_verses():
    lines = ["In the beginning", *[""] * 23_212, "The book", "<range>", *[""] * 18_684]
    rows = read_with_references(Source.of((lines, lines)), ("x", "en"))
    assert [row[2] for row in rows] == ["GEN 1:1", "MAT 1:1"]
