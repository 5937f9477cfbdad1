"""Labelled and unlabelled documents."""

import csv

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isogloss.core.errors import InputError
from isogloss.formats.labelled.documents import read_labelled, read_unlabelled
from isogloss.formats.sources import Source

ROWS = [
    ("sport", "The match ended 2, 1 after extra time"),
    ("money", "Prices rose by 1,500 in Zürich this year"),
    ("sport", "She won the race, and then another"),
    ("money", "The bank cut its rate, as was expected"),
]


def table(form, header=""):
    return header + "".join(form.format(*row, i) + "\n" for i, row in enumerate(ROWS))


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "docs.txt").write_bytes(content.encode())
        return tmp_path / "docs.txt"

    return write


def rows_of(documents):
    return list(zip(documents.labels, documents.texts, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        table("{0}\t{1}", "label\ttext\n"),
        table("{0}\t{1}"),  # MLDoc.
        "".join(f"{label}\t{text.encode()}\n" for label, text in ROWS),  # MLDoc under Python 3.
        table("{1}\t{0}"),
        table("{2}\t{0}\t{1}", "index_id\tcategory\ttext\n"),  # SIB-200.
        table('"{1}",{0}', "Text,Label\n"),
        table("{0},{1}", "label,text\n"),
        table("{0};{1}\r", "\ufeffNews of 2024\r\n\r\nlabel;text\r\n"),
        table("{0}\t{1}", "Thema\ttext\n"),
        table("{0}\t{1}", "Thema\tInhalt\n"),
        table("{0}\t{1}", "News\nlabel\ttext\tchecked\tby\ton\n"),
        table("__label__{0} {1}"),
        table("{0}\t{1}", "label\tInhalt\n"),
        table("{0}\t{1}", "```tsv\nlabel\ttext\n") + "```\n",
    ],
)
def test_layouts_give_the_same_documents(file, content):
    assert rows_of(read_labelled(Source.of(file(content)))) == ROWS


def test_spaces_can_part_the_columns_under_a_header(file):
    found = read_labelled(Source.of(file("label text\nsport A fine match\nmoney Up by 3\n")))
    assert rows_of(found) == [("sport", "A fine match"), ("money", "Up by 3")]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("label", "text"), *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "docs.xlsx")
    assert rows_of(read_labelled(Source.of(tmp_path / "docs.xlsx"))) == ROWS


@settings(max_examples=60)
@given(
    st.lists(st.text('ab ,;"\n', min_size=1).map(lambda text: f"x y z {text}."), min_size=2),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, texts, delimiter):
    rows = [("AB"[i % 2], text) for i, text in enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([("label", "text"), *rows])
    assert rows_of(read_labelled(Source.of(path))) == rows


def test_places_count_the_lines_inside_quotes(file):
    path = file('label\ttext\na\t"one\ntwo"\n\nb\tthree\n')
    assert read_labelled(Source.of(path)).places == [f"{path}, line 2", f"{path}, line 5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table("{0}\t{1}", "label\ttext\n") + "sport\n", "line 6: the text is missing"),
        (table("{0}\t{1}", "label\ttext\n") + "\tNo label here\n", "line 6: the label is missing"),
        (table("{2}\t{1}", "id\ttext\n"), "line 1: no column has the title label"),
        (table("{0}\t{2}\t{1}", "label\tid\tstory\n"), "line 1: no column has the title text"),
        (table("{2}\t{0}\t{1}"), "line 1: with 3 columns"),
        ("A class read the text aloud\nThen they all went home\n", "line 1: a column is missing"),
        (table("{1},{0}", "text,label\n"), "line 2: there are 3 cells for 2 columns"),
        ("__label__a __label__b some text\n", "line 1: there are two labels"),
        ("label\ttext\n", "holds no documents"),
    ],
)
def test_refusals_name_the_line(file, content, message):
    with pytest.raises(InputError, match=message):
        read_labelled(Source.of(file(content)))


def test_documents_in_memory():
    assert rows_of(read_labelled(Source.of([(1, "a"), (2, "b")]))) == [("1", "a"), ("2", "b")]
    with pytest.raises(InputError, match="document 2 is"):
        read_labelled(Source.of([("a", "text"), "ab"]))


@pytest.mark.parametrize(
    "content",
    [
        table("{1}"),
        table("{1}", "text\n"),
        table('"{1}"', "text\n"),
        table("{2}\t{1}", "id\ttext\n"),
        table('"{1}",{0}', "text,label\n"),
    ],
)
def test_unlabelled_layouts(file, content):
    assert read_unlabelled(Source.of(file(content))).texts == [text for _, text in ROWS]


def test_a_title_above_the_header_is_no_document(file):
    content = "Field notes,\n,\nid,text\n1,The rains came late\n2,The market was full\n"
    assert read_unlabelled(Source.of(file(content))).texts == [
        "The rains came late",
        "The market was full",
    ]


@pytest.mark.parametrize("first", ["The article was long", "Review of the text for our class"])
def test_a_sentence_is_no_header(file, first):
    lines = [first, "Nothing else happened that day"]
    assert read_unlabelled(Source.of(file("\n".join(lines)))).texts == lines


def test_a_folder_has_a_document_in_each_visible_file(tmp_path):
    (tmp_path / "inner").mkdir()
    for name, text in {"b.txt": "two\nlines", "inner/c.txt": "", ".DS_Store": "x"}.items():
        (tmp_path / name).write_text(text)
    documents = read_unlabelled(Source.of(tmp_path))
    assert documents.texts == ["two\nlines", ""]
    assert documents.places == [str(tmp_path / "b.txt"), str(tmp_path / "inner" / "c.txt")]


@pytest.mark.parametrize("form", ["{2}\t{0}", "doc-{2}\t{0}"])
def test_identifiers_do_not_stand_in_for_a_missing_text_column(file, form):
    with pytest.raises(InputError, match="line 1: no column has the title text"):
        read_labelled(Source.of(file(table(form, "index_id\tcategory\n"))))


@pytest.mark.parametrize(
    "form", ["__label__{}, {}", "__label__{} , {}", "__label__{},{}", "{1} __label__{0}"]
)
def test_what_stands_around_a_fasttext_label_is_no_part_of_it(file, form):
    assert rows_of(read_labelled(Source.of(file(table(form))))) == ROWS


@pytest.mark.parametrize(
    ("top", "form", "end"),
    [("```txt\n", "__label__{} {}", "```\n"), ("", '"__label__{}","{}"', ",\n")],
)
def test_fasttext_labels_survive_a_chat_and_a_spreadsheet(file, top, form, end):
    assert rows_of(read_labelled(Source.of(file(table(form, top) + end)))) == ROWS


def test_fasttext_labels_with_and_without_a_comma_are_one_class(file):
    found = read_labelled(Source.of(file("__label__a, one\n__label__a two\n__label__b,_c three\n")))
    assert rows_of(found) == [("a", "one"), ("a", "two"), ("b,_c", "three")]


@pytest.mark.parametrize("between", [",", " , ", " ", " some text "])
def test_two_fasttext_labels_are_refused_however_they_are_joined(file, between):
    with pytest.raises(InputError, match="line 1: there are two labels"):
        read_labelled(Source.of(file(f"__label__a{between}__label__b text\n__label__a more\n")))


@pytest.mark.parametrize("twin", ["SPORT", "sport.", "ｓｐｏｒｔ"])
def test_a_label_that_is_typed_in_two_ways_is_named(caplog, twin):
    rows = [("sport", "a goal"), ("+ve", "good"), ("-ve", "bad"), ("sport", "a race")]
    read_labelled(Source.of(rows))
    assert not caplog.text
    assert read_labelled(Source.of([*rows, (twin, "a match")])).labels[-1] == twin
    assert f"document 5: {twin!r} counts as another label than 'sport'" in caplog.text


def test_a_code_fence_is_no_document(tmp_path):
    (tmp_path / "a.txt").write_text("```text\nThe team won\nRice is cheap\n```\n")
    assert read_unlabelled(Source.of(tmp_path / "a.txt")).texts == ["The team won", "Rice is cheap"]


def test_a_label_that_is_typed_in_several_ways_is_one_unless_it_is_a_code(tmp_path):
    typed = ["SPORT", "Sport", "sport.", "Sport", "B", "b"]
    (tmp_path / "a.csv").write_text("label,text\n" + "".join(f"{each},a b\n" for each in typed))
    assert read_labelled(Source.of(tmp_path / "a.csv")).labels == ["Sport"] * 4 + ["B", "b"]
