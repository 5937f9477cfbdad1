import gzip
import string

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isogloss
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.read import read_dictionary

PAIRS = [("Haus", "house"), ("Eis", "ice cream"), ("Tür", "door")]
WORDS = [("Haus", "house"), ("Baum", "tree"), ("Tür", "door")]


@pytest.fixture
def read(tmp_path):
    def read(text, languages=("de", "en")):
        (tmp_path / "d.txt").write_text(text, "utf-8")
        return read_dictionary(tmp_path / "d.txt", languages)

    return read


def table(layout, pairs=PAIRS):
    return "".join(layout.format(*pair, number) + "\n" for number, pair in enumerate(pairs))


@pytest.mark.parametrize(
    "layout",
    [
        *("{}\t{}", "{},{}", "{};{}", "{}|{}", "{}, {}", " {} \t {} ", "{},{},,", ",{},{}"),
        *('"{}","{}"', '"{}"\t"{}"', '"{}" "{}"', "{} = {}", "{} ||| {}", "{}    {}"),
        *("{}\t{}\t0.{}", "{};{};0,{}", "{},{},noun", "{}\tn.\t{}", "{2},{0},{1}"),
        *("{}: {}", "{}={}"),
        *("{};{} (old; rare)", "{} (a, b),{}", "{}\t{} (old; rare)"),
        *("{}\t{} (rare)", "{} {{n}}\t{}", "{}\t<b>{}</b>&nbsp;", "{0}\t{1}\n\n{0}\t{1}"),
    ],
)
def test_layouts_give_the_same_pairs(read, layout):
    assert read(table(layout)) == PAIRS


@pytest.mark.parametrize("layout", ["{} {}", "{} {} 0.{}", "{} {} 0,{}", "{} {} noun", "{} {} "])
def test_spaces_separate_single_words(read, layout):
    assert read(table(layout, WORDS)) == WORDS


@pytest.mark.parametrize("mark", ["\t", ",", ";", " "])
@pytest.mark.parametrize(
    "top",
    [
        *("de~en", "German~English", "Deutsch~Englisch", "source~target", "word~translation"),
        *("source_word~target_word", "word1~word2", "#de~en", "# made by me", "Wordlist"),
        "German-English dictionary",
        "My own list\nExported:~today\n\nde~en",
        "source~target\nGerman~English",
    ],
)
def test_titles_and_headers_are_not_pairs(read, top, mark):
    assert read(f"{top}\n{table('{}~{}', WORDS)}".replace("~", mark)) == WORDS


@pytest.mark.parametrize(
    "first", [("Wort", "word"), ("Deutsch", "German"), ("Tag", "day"), ("es", "it"), ("en", "to")]
)
def test_a_pair_that_resembles_a_header_is_kept(read, first):
    assert read(table("{}\t{}", [first, *PAIRS])) == [first, *PAIRS]


@pytest.mark.parametrize("top", ["", "de\ten\n"])
def test_words_made_of_a_code_and_a_number_are_no_header(read, top):
    pairs = [(f"de{i}", f"en{i}") for i in range(12)]
    assert read(top + table("{}\t{}", pairs)) == pairs


@pytest.mark.parametrize(
    ("top", "layout"),
    [
        *((top, "{}\t{}") for top in ("Vokabel\tErklärung", "SPALTE\tINHALT", "neno\tmaana")),
        *((top, "{}\t{}") for top in ("vokabel\tenglish", "vokabel\tgloss", "Ding\tMeaning")),
        ("English\tunser", "{1}\t{0}"),
        ("nr\tvokabel\tsinn", "{2}\t{0}\t{1}"),
    ],
)
def test_unknown_titles_show_by_standing_out(read, top, layout):
    assert read(f"{top}\n{table(layout)}") == PAIRS


@pytest.mark.parametrize(
    "first",
    [("Gott", "God"), ("Kenia", "Kenya"), ("Guten Tag!", "Hello!"), ("Deutschland", "Germany")],
)
def test_a_name_or_a_greeting_in_the_first_row_is_a_pair(read, first):
    rest = sorted(PAIRS) if first[0] == "Deutschland" else PAIRS
    assert read(table("{}\t{}", [first, *rest])) == [first, *rest]


def test_titles_known_by_their_look_alone_are_reported(read, caplog):
    assert read("Vokabel\tSinn\n" + table("{}\t{}")) == PAIRS
    assert "read line 1 (Vokabel, Sinn) as titles" in caplog.text


def test_a_header_picks_the_columns(read):
    assert read("id,English,French,German\n" + table("{2},{1},mot{2},{0}")) == PAIRS
    assert read("de,en,example\n" + table("{0},{1},the {1} is here")) == PAIRS
    assert read("Begriff,Bedeutung,score\n" + table("{},{},0.{}")) == PAIRS
    assert read("Details,,Values\nGerman,English,score\n" + table("{},{},0.{}")) == PAIRS
    assert read("sep=;\nHaus;house,home\n") == [("Haus", "house"), ("Haus", "home")]


@pytest.mark.parametrize(
    "line",
    [
        *(
            "Haus\thouse, home",
            "Haus\thouse; home",
            "Haus\thouse/home",
            "Haus\thouse|home",
            "Haus\thouse；home",
        ),
        *('Haus,"house, home"', "Haus;house, home", 'Haus,"house\nhome"', "Haus\thouse\thome"),
    ],
)
def test_several_translations_make_several_pairs(read, line):
    assert read(line) == [("Haus", "house"), ("Haus", "home")]


@pytest.mark.parametrize(
    "pair",
    [("tausend", "1,000"), ("er", "he/she did"), ("ja, bitte sehr", "yes, please"), (",", ",")],
)
def test_marks_inside_one_entry_do_not_split_it(read, pair):
    assert read("\t".join(pair)) == [pair]


def test_a_word_with_all_its_translations_on_a_line(read):
    assert read("a1\tto go\nb1\tbig\tlarge\tvast\nc1\tsea\n") == [
        *(("a1", "to go"), ("b1", "big"), ("b1", "large"), ("b1", "vast"), ("c1", "sea"))
    ]


def test_an_unknown_full_column_is_skipped_and_reported(read, caplog):
    assert read(table("{}\t{}\tremark {}")) == PAIRS
    assert "skipped 1 more" in caplog.text


@pytest.mark.parametrize("layout", ["{} {}", "{} {} 0.5"])
def test_a_phrase_between_spaces_never_becomes_a_wrong_pair(read, caplog, layout):
    assert read(table(layout, WORDS * 2) + "heißer Tee tea\n") == WORDS
    assert "1 with a phrase but no tab between the columns (the first is line 7)" in caplog.text


def test_incomplete_rows_are_reported_once(read, caplog):
    assert read(table("{}\t{}") + "ice cream\nBaum\t#N/A\n") == PAIRS
    assert len(caplog.records) == 1
    assert "2 with no word or no translation (the first is line 4)" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Haus\nBaum\n", "line 1: this is not a pair"),
        ("house\ntree\nice cream\ndoor\n", "line 1: this is not a pair"),
        ("this is a corpus\nand not a dictionary\n", "line 1: with only spaces"),
        ("de,en\n", "no pair"),
        ('{"Haus": "house", "Baum": "tree"}', "line 1: this is JSON"),
        ('[\n ["Haus", "house"],\n ["Baum", "tree"]\n]', "line 1: this is JSON"),
        ('<?xml version="1.0"?>\n<xliff version="1.2">', "line 1: this is XML"),
        ("English\tscore\nHaus\t0.5\nBaum\t0.25\n", "no translations"),
        ("a,b," * 20 + "\t" + "c;d;" * 20, "line 1: the row makes over"),
    ],
)
def test_what_is_not_a_dictionary_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_prefixes_are_dropped_and_name_the_columns(read):
    text = "en_house\tde_Haus\nen_ice_cream\tde_Eis\nen_door\tde_Tür\n"
    assert read(text) == PAIRS
    assert read(text, ("en", "de")) == [pair[::-1] for pair in PAIRS]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My words"], [], ["German", "English", "score"], *([*p, 0.5] for p in PAIRS)):
        book.active.append(row)
    book.save(tmp_path / "d.xlsx")
    assert read_dictionary(tmp_path / "d.xlsx", ("de", "en")) == PAIRS


def test_dictd(tmp_path):
    digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    entries = {
        "00databaseinfo": "Made up\nfor a test\n",
        "haus": "Haus /haʊs/ <n>\n [arch.] house <n>, home\n   Synonym: {Heim}\n\n see: {Hof}\n",
        "häuser": "Häuser /x/ <n>\n\n Plural of {Haus}: 1. houses 2. homes\n",
        "eis": "Eis <n>\n1.\nice (frozen)\n2. ice cream\n",
        "tür": "Tür /y/\ndoor\nEingang\n",
    }
    body, index = b"", ""
    for headword, entry in entries.items():
        numbers = (digits[n // 64] + digits[n % 64] for n in (len(body), len(entry.encode())))
        index += "\t".join([headword, *numbers]) + "\n"
        body += entry.encode()
    (tmp_path / "d.dict.dz").write_bytes(gzip.compress(body))
    with pytest.raises(InputError, match=r"d\.index beside it"):
        read_dictionary(tmp_path / "d.dict.dz", ("de", "en"))
    (tmp_path / "d.index").write_text(index, "utf-8")
    for name in ("d.index", "d.dict.dz"):
        assert read_dictionary(tmp_path / name, ("de", "en")) == [
            *(("Haus", "house"), ("Haus", "home"), ("Häuser", "houses"), ("Häuser", "homes")),
            *(("Eis", "ice"), ("Eis", "ice cream"), ("Tür", "door")),
        ]
    (tmp_path / "d.dict.dz").write_bytes(gzip.compress(body[:-5]))
    with pytest.raises(InputError, match=r"d\.index, line 5"):
        read_dictionary(tmp_path / "d.index", ("de", "en"))


def test_pairs_and_mappings_in_memory():
    listed = {word: [translation] for word, translation in PAIRS}
    for source in (PAIRS * 2, iter(PAIRS), dict(PAIRS), listed, [(*p, 0.5) for p in PAIRS]):
        assert read_dictionary(source, ("de", "en")) == PAIRS
    assert read_dictionary({"a": {"y", "x"}}, ("de", "en")) == [("a", "x"), ("a", "y")]


@pytest.mark.parametrize("source", [[], ["ab"], [("a",)], [("a", None)], {1: "a"}, None])
def test_other_things_in_memory_are_refused(source):
    with pytest.raises(InputError):
        read_dictionary(source, ("de", "en"))


WORD = st.text("qxzéж日'-", max_size=4).map(lambda text: f"q{text}")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(WORD, WORD), min_size=1), st.sampled_from("\t ,;"), st.booleans())
def test_plain_and_untidy_files_give_their_pairs(tmp_path_factory, pairs, mark, untidy):
    path = tmp_path_factory.getbasetemp() / "pairs.txt"
    path.write_text(("\xa0\n\n" if untidy else "\n").join(map(mark.join, pairs)), "utf-8")
    assert read_dictionary(path, ("de", "en")) == list(dict.fromkeys(pairs))


def test_two_bare_columns_lose_the_apostrophe_that_guarded_a_cell(tmp_path):
    (tmp_path / "pairs.tsv").write_text("'-soma\tread\n'ana\tchild\nmti\ttree\n")
    pairs = isogloss.read_dictionary(tmp_path / "pairs.tsv", ("sw", "en"))
    assert pairs == isogloss.read_dictionary(
        [("-soma", "read"), ("'ana", "child"), ("mti", "tree")], ("sw", "en")
    )


@pytest.mark.parametrize("remark", ["not swahili word", "Not Swahili word"])
def test_a_remark_that_names_the_language_is_no_title(tmp_path, remark):
    rows = [("барча", remark), ("mti", "tree"), ("maji", "water"), ("mbwa", "dog")]
    rows += [("книга", remark)] * remark[0].isupper()
    (tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, rows)), "utf-8")
    assert list(isogloss.read_dictionary(tmp_path / "pairs.tsv", ("sw", "en"))) == rows
