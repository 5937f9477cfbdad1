"""Other programs' dictionaries, headers that name languages, and files that are no dictionary."""

import pytest

from isogloss import induce
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.sources import Source
from isogloss.formats.tables.read import read_table
from isogloss.formats.tables.write import write_rows

PAIRS = [("gato", "cat"), ("leche", "milk"), ("pez", "fish")]


@pytest.fixture
def read(tmp_path):
    def read(text, languages="es:en"):
        (tmp_path / "d.txt").write_text(text, "utf-8")
        return read_dictionary(tmp_path / "d.txt", tuple(languages.split(":")))

    return read


def table(layout):
    return "".join(layout.format(*pair, number) + "\n" for number, pair in enumerate(PAIRS))


@pytest.mark.parametrize(
    ("top", "layout"),
    [
        ("#separator:tab\n#html:true\n#tags column:3", "{}\t<p>{}</p>\tweek{}"),
        ("#separator:Semicolon\n#html:true", '{};"<ul><li>{}&nbsp;</li></ul><img src=""a"">"'),
        ("#separator:pipe\n#guid column:1\n#deck column:2", "q;{2}|A::B|{0}[sound:{2}.mp3]|{1}"),
        ("#separator::\n#notetype column:1\n#deck column:2", "Basic:My words:{}:{}"),
        ("#html:true", "<ruby>{}<rt>x</rt></ruby>\t[sound:a.mp3]\t<A href='x'>{}</A>"),
        ("#html:true", "<center><mark>{}</mark></center>\t<!-- a --><h2 id='a'>{}</h2>"),
        ("#separator:comma\n#columns:English,Sound,Spanish", "{1},like {0},{0}"),
        ("#separator:tab\n#columns:Expression\tBack", "{}\t{}"),
    ],
)
def test_anki(read, caplog, top, layout):
    assert read(f"{top}\n{table(layout)}") == PAIRS
    assert not caplog.text


def test_ankis_further_fields_and_cloze_notes_are_reported(read, caplog):
    deck = "#separator:tab\n" + table("{}\t{}") + "sol\tsun\tHace sol\nEl {{c1::mar}}\tsea\n"
    assert read(deck) == [*PAIRS, ("sol", "sun")]
    assert "skipped 1 more" in caplog.text and "(the first is line 6)" in caplog.text


def test_ding(read, caplog):
    text = (
        "# Version :: 1\n"
        "Katze {f}; Mieze {f} [ugs.] | Katzen {pl} :: cat | cats\n"
        "etw. trinken {vt} | trank :: to drink sth. {drank; drunk} | drank\n"
        "Straße {f} /Str./ (breit | schmal) <Strasse> :: street; road\n"
        "eins | zwei :: two\n"
    )
    assert read(text, "de:en") == [
        *(("Katze", "cat"), ("Mieze", "cat"), ("Katzen", "cats"), ("trinken", "to drink")),
        *(("trank", "drank"), ("Straße", "street"), ("Straße", "road")),
    ]
    assert "skipped 1 lines whose sides do not pair up (the first is line 5)" in caplog.text


def test_cedict_gives_both_scripts_and_no_notes(read):
    text = (
        "#! version=1\n"
        "魚 鱼 [yu2] /fish/CL:條|条[tiao2],尾[wei3]/\n"
        "山 山 [shan1] {saan1} /mountain; hill (CL:座[zuo4])/Taiwan pr. [san1]/\n"
        "峯 峰 [feng1] /old variant of 峰[feng1]/\n"
    )
    pairs = [("魚", "fish"), ("鱼", "fish"), ("山", "mountain"), ("山", "hill")]
    assert read(text, "zh:en") == pairs
    assert read(text, "en:cmn") == [pair[::-1] for pair in pairs]


def test_edict(read):
    text = "魚(P);肴 [さかな] /(n) (1) fish/(P)/EntL100X/\nパン /(n) bread/\n"
    assert read(text, "ja:en") == [("魚", "fish"), ("肴", "fish"), ("パン", "bread")]


@pytest.mark.parametrize(
    ("languages", "header", "layout"),
    [
        ("wo:en", "Wolof,French,English", "{0},mot{2},{1}"),
        ("wol:eng", "Pulaar,English,Wolof", "x{2},{1},{0}"),
        ("tsn:en", "Pedi,Setswana,English", "x{2},{0},{1}"),
        ("lug:en", "English,Luganda", "{1},{0}"),
        ("quc:en", "Spanish,Gloss,K’iche’,English", "x{2},y{2},{0},{1}"),
        ("tpi:en", "Motu,Tok Pisin,English", "x{2},{0},{1}"),
        ("min:en", "Malay,Minangkabau,English", "x{2},{0},{1}"),
        ("cmn:en", "French,Chinese,English", "x{2},{0},{1}"),
        ("wo:en", "word,fr,en", "{0},mot{2},{1}"),
        ("wo:en", "French,Our words,English", "mot{2},{0},{1}"),
        ("wo:en", "Wolof,French,meaning", "{0},mot{2},{1}"),
        ("l1:l2", "Spanish,English", "{0},{1}"),
        ("es:en", "| Spanish | English |\n|---|:--:|", "| {0} | {1} |"),
    ],
)
def test_columns_are_found_by_their_languages(read, caplog, languages, header, layout):
    assert read(f"{header}\n{table(layout)}", languages) == PAIRS
    assert not caplog.text


@pytest.mark.parametrize("header", ["French,English", "Bambara,English", "Wolof,French"])
def test_another_languages_column_is_never_taken(read, header):
    with pytest.raises(InputError, match=f"line 1: no column is titled .*{header[-6:]}"):
        read(f"{header}\n{table('{},{}')}", "wo:en")


def test_a_choice_between_untitled_columns_is_reported(read, caplog):
    assert read("Ours,Theirs,French,English\n" + table("{0},x{2},y{2},{1}"), "wo:en") == PAIRS
    assert "read column 1, 'Ours', as wo" in caplog.text


@pytest.mark.parametrize("above", [[], [("buenos días", "good morning")]])
@pytest.mark.parametrize(
    "phrase",
    [("¿Español o inglés?", "Spanish or English?"), ("los dos", "both Spanish and English")],
)
def test_phrases_that_name_both_languages_are_no_title(read, above, phrase):
    pairs = [*above, phrase, *PAIRS]
    assert read("".join(f"{left}\t{right}\n" for left, right in pairs)) == pairs


@pytest.mark.parametrize(
    ("top", "marks", "kept"),
    [
        ("es,en,accept", ("yes", "no", ""), [0]),
        ("es,en,Accept?", ("x", "", "X"), [0, 2]),
        ("es,en,accepted", ("✓", "x", "TRUE"), [0, 2]),
        ("Mine,Yours,accept", ("0", "1", "maybe"), [1]),
    ],
)
def test_only_accepted_rows_are_used(read, top, marks, kept):
    rows = "".join(f"{a},{b},{mark}\n" for (a, b), mark in zip(PAIRS, marks, strict=True))
    assert read(f"{top}\n{rows}") == [PAIRS[index] for index in kept]


def test_rows_with_no_headword_are_not_split_at_their_spaces(read, caplog):
    assert read("gato\tcat\n\tice cream\n\tsun, moon\n\tbig dog\n") == PAIRS[:1]
    assert "3 with no word or no translation" in caplog.text


def test_accept_may_be_a_translation(read):
    assert ("aceptar", "accept") in read("aceptar\tagree\taccept\nmar\tsea\n")
    assert ("aceptar", "accept") in read("aceptar\taccept\nsí\tyes\nno\tno\n")


@pytest.mark.parametrize("name", ["new.xlsx", "new.csv", "new.tsv"])
def test_proposed_entries_are_read_back_as_they_were_marked(space, tmp_path, name):
    induce(space, "de", "en", out=tmp_path / name, limit=3)
    header, *rows = (row.cells for row in read_table(Source.of(tmp_path / name)).rows())
    rows[2][0] = "=de"
    marked = [[mark, *row] for row, mark in zip(rows, ("yes", "no", "yes"), strict=True)]
    write_rows([["accept", *header], *marked], tmp_path / name)
    assert read_dictionary(tmp_path / name, ("de", "en")) == [tuple(r[:2]) for r in rows[::2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("es,en,accept\n" + table("{},{},no"), "no row is accepted"),
        (table("{0}\t{2}"), "column 2 holds numbers"),
        (table("{0} 0.{2} -1.5 2e-3"), "column 2 holds numbers"),
        ("3 2\n" + table("{0} 0.{2} -1.5"), "word vectors"),
        (table('<e n="{2}"><l>{0}</l><r>{1}</r></e>'), "markup or code"),
        (table("\\entry{{{0}}} & {1}"), "markup or code"),
        (table("{{'es': '{0}', 'en': '{1}'}}"), "markup or code"),
        (table("<http://x/{0}> <http://x/means> <http://x/{1}> ."), "markup or code"),
        (table("word: {0}\nclass: n\ngloss: {1}\n"), r"same few labels \(word, class, gloss\)"),
        ("# text = a\n" + "1\ta\ta@\n2\tb\tb@\n".replace("@", "\t_" * 7), "CoNLL-U"),
        (table("{0} B-LOC\nes O\n"), "column 2 holds tags"),
        (table("{2}\n00:00:0{2},000 --> 00:00:0{2},900\n{0}, {1}\n"), "subtitles"),
        ('File type = "ooTextFile"\n' + table('text = "{}"'), "TextGrid"),
        ('#NAME "Mine"\n' + table("{}\n\t[trn]{}[/trn]"), "Lingvo"),
        ("StarDict's dict ifo file\nversion=2.4.2\nwordcount=3\n", "StarDict"),
        ("-- dump\n" + table("INSERT INTO t VALUES ('{}', '{}');"), "SQL"),
        ('<TEI xmlns="x">\n' + table("<orth>{}</orth> {}"), "XML"),
    ],
)
def test_other_kinds_of_file_are_refused_by_their_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "# dict.cc\nHund {m}\tdog\tnoun\t[zool.] [hunt.]\nHaus {n}\thouse\tnoun\t\n",
        "Hund\t/hʊnt/\tdog\nHaus\t/haʊs/\thouse\n",
        "```txt\n#separator:tab\n#tags column:3\nHund\tdog\tunit1\nHaus\thouse\t\n```\n",
    ],
)
def test_subjects_pronunciations_and_tags_are_no_translations(tmp_path, text):
    (tmp_path / "words.txt").write_text(text, "utf-8")
    pairs = read_dictionary(tmp_path / "words.txt", ("de", "en"))
    assert pairs == [("Hund", "dog"), ("Haus", "house")]
