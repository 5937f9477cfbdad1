import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isogloss
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.parallel.write import parallel_writer
from isogloss.formats.sources import Source
from isogloss.tasks.proofread import section, verb

FORMULA = '=HYPERLINK("x") <b>and</b> more'


@pytest.fixture
def pairs(clean):
    return [*clean[:99], (clean[99][0], clean[300][1]), (FORMULA, ""), *clean[100:200]]


@pytest.fixture
def sides(pairs, tmp_path):
    for code, lines in zip(("toy", "en"), zip(*pairs, strict=True), strict=True):
        (tmp_path / code).write_text("\n".join(lines) + "\n", "utf-8")
    return [f"--parallel={code}={tmp_path / code}" for code in ("toy", "en")]


def kept(path):
    return list(read_parallel(Source.of(path), ("toy", "en")))


def test_json_workbook_and_kept_pairs(cli, pairs, sides, tmp_path):
    files = f"--out={tmp_path / 'out.xlsx'}", f"--keep={tmp_path / 'kept.tsv'}"
    cli("proofread", *sides, *files, check=True)  # What it wrote may be replaced.
    found = list(map(json.loads, cli("proofread", *sides, *files, "--json").out.splitlines()))
    assert {*found[0]} >= {"kind", "place", "score", "words", "message"}
    assert {(each["kind"], each["place"]) for each in found[:2]} == {
        ("mismatch", 100),
        ("missing", 101),
    }
    assert kept(tmp_path / "kept.tsv") == pairs[:99] + pairs[101:]
    titles, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    assert len(rows) == len(found)
    cell = rows[0][[each.value for each in titles].index("toy")]
    assert (cell.value, cell.data_type) == (FORMULA, "s")


def test_a_summary_names_the_places(cli, sides):
    assert "line 101: The en text lacks this line." in cli("proofread", *sides).out


def test_bad_outputs_are_refused_before_any_work(cli, sides, tmp_path, monkeypatch):
    monkeypatch.setattr(verb, "read_rows", None)
    (tmp_path / "mine.html").write_text("notes")
    for option, name, cause in [
        ("--out", "report.pdf", ".html or .xlsx"),
        ("--out", "mine.html", "is not a proofreading report"),
        ("--keep", "toy", "also an input"),
        ("--keep", "kept.xlsx", ".tsv or .csv"),
        ("--terms", "absent.txt", "absent.txt"),
    ]:
        assert cause in cli("proofread", *sides, option, tmp_path / name).error
    assert "--parallel" in cli("proofread").error


def test_a_long_text_is_read_in_sections_and_keeps_its_line_numbers(clean, tmp_path, monkeypatch):
    monkeypatch.setattr(section, "SECTION_LINES", 150)
    monkeypatch.setattr(verb, "MOST_FINDINGS", 2)
    untranslated = [(own, "") for own, _ in clean[:150]]
    pairs = [*clean[:150], *untranslated, *clean[150:320], ("a b c", "a b c"), ("d", ""), ("", "e")]
    result = isogloss.proofread({"toy:en": iter(pairs)}, keep=tmp_path / "kept.csv")
    assert [each.place for each in result.of_kind("mismatch")] == [471]
    assert [each.place for each in result.of_kind("missing")] == [151, 472]
    assert result.counts["missing"] == 3
    assert kept(tmp_path / "kept.csv") == clean[:320]


def test_a_space_judges_a_text_that_is_too_short_to_teach_itself(planted_space):
    def line(code, start):
        return " ".join(f"{code}{(start + 7 * at) % 60}" for at in range(9))

    space = planted_space(listed=60)
    pairs = [(line("de", start), line("en", start + 3 * (start == 4))) for start in range(7)]
    found = isogloss.proofread({"de:en": pairs}, space=space).of_kind("mismatch")
    assert [each.place for each in found] == [5]
    with pytest.raises(isogloss.InputError, match="opposite order"):
        isogloss.proofread({"en:de": pairs}, space=space)


CELLS = st.text("\"'=-a, #", min_size=1, max_size=6).map(lambda text: " ".join(text.split()))


@settings(max_examples=60)
@given(st.lists(st.tuples(CELLS, CELLS).filter(all), min_size=1, max_size=4))
def test_kept_pairs_are_read_back_as_they_were(tmp_path_factory, pairs):
    path = tmp_path_factory.getbasetemp() / "round.tsv"
    with parallel_writer(path, ("toy", "en")) as write:
        write(pairs)
    assert kept(path) == pairs


@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.text("aAb1 .“(\u0301\u00ad-ﬁ", max_size=25)] * 2), max_size=5))
def test_any_lines_give_findings_whose_marks_lie_in_their_texts(pairs):
    for each in isogloss.proofread({"x:y": [("ab ba", "1 a"), *pairs]}):
        assert 0 <= each.score <= 1
        for text, spans in zip(each.texts, each.marks, strict=True):
            assert all(0 <= start < end <= len(text) for start, end in spans)
