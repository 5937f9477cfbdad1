import gzip
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss import InputError
from isogloss.formats.sources import Source
from isogloss.formats.tagged.read import read_tagged
from isogloss.formats.tagged.schemes import Span, spans_of, tags_of
from isogloss.formats.tagged.write import TaggedLine, as_conllu, conllu_column

TOKENS = [["Maki", "Sàll", ",", '"', "Dakar"], ["#", "Thiès", "Louga"]]
TAGS = [["B-PER", "I-PER", "O", "O", "B-LOC"], ["O", "B-LOC", "B-LOC"]]
SCHEMES = {
    "BIO": TAGS,
    "IOB1": [["I-PER", "I-PER", "O", "O", "I-LOC"], ["O", "I-LOC", "B-LOC"]],
    "BIOES": [["B-PER", "E-PER", "O", "O", "S-LOC"], ["O", "S-LOC", "S-LOC"]],
    "BILUO": [["B-PER", "L-PER", "O", "O", "U-LOC"], ["O", "U-LOC", "U-LOC"]],
}


def columns(layout="{token} {tag}", tags=TAGS, gap="", quote=str):
    sentences = (
        "".join(
            layout.format(n=n, token=quote(token), tag=tag) + "\n"
            for n, (token, tag) in enumerate(zip(*each, strict=True), 1)
        )
        for each in zip(TOKENS, tags, strict=True)
    )
    return f"{gap}\n".join(sentences)


def unbroken(layout):
    """Rows with no blank line. ``first`` is the sentence's number on its first row alone."""
    return "".join(
        layout.format(s=s, first=f"Sentence: {s}" * (n == 1), n=n, token=as_excel(token), tag=tag)
        + "\n"
        for s, each in enumerate(zip(TOKENS, TAGS, strict=True))
        for n, (token, tag) in enumerate(zip(*each, strict=True), 1)
    )


def one_line(layout):
    return columns(layout, gap="<end>").replace("\n", " ").replace("<end> ", "\n")


def as_excel(cell):
    return '"' + cell.replace('"', '""') + '"' if cell in ',"' else cell


def read(folder, text, encoding="utf-8", **options):
    (folder / "tags.txt").write_text(text, "utf-8", newline="")
    return read_tagged(Source.of(folder / "tags.txt", encoding), **options)


LAYOUTS = {
    "spaces": columns(),
    "aligned": columns("  {token:10}{tag}  "),
    "tabs": columns("{token}\t{tag}"),
    "windows": "\ufeff" + columns().replace("\n", "\r\n").strip(),
    "decomposed": unicodedata.normalize("NFD", columns()),
    "conll-2003": "-DOCSTART- -X- -X- O\n\n" + columns("{token} NN B-NP {tag}"),
    "quote as a tag": columns("{token}\t{token}\t{tag}"),
    "numbered": "# text = Maki Sàll\n" + columns("{n}\t{token}\t{tag}\t-\tfatou"),
    "comment": "# checked in May\n" + columns(gap="\n\n"),
    "header": "Tag\tWord\n" + columns("{tag}\t{token}", gap="\t", quote=as_excel),
    "csv": "token,label\n" + columns("{token},{tag}", gap=",", quote=as_excel),
    "semicolons": columns("{token};{tag}", gap=";", quote=as_excel),
    "misc": columns("{n}\t{token}\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No|NE={tag}"),
    "inner names": "#\tnews\t[2020]\tx\n"
    + columns("{n}\t{token}\t{tag}\tO").replace("I-PER\tO", "I-PER\tB-LOC"),
    "no inner names": columns("{token} {tag} O"),
    "inner names first": columns("{token} O {tag}").replace("O I-PER", "B-LOC I-PER"),
    "inner names under titles": "token\touter\tinner\n" + columns("{token}\t{tag}\tO"),
    "stacked names": columns().replace("I-PER", "I-PER|B-LOC"),
    "plus with spans": "# global.columns = NE FORM\n" + columns("{tag}\t{token}"),
    "plus with blanks": "# global.columns = ID FORM UPOS MY:NE MY:NOTE\n"
    + columns("{n}\t{token}\t_\t{tag}\tseen").replace("\tO\t", "\t*\t"),
    "a sentence a line": one_line("{token}|{tag}"),
    "a sentence a line, with two tags": one_line("{token}|NN|{tag}"),
    "a sentence a line, with slashes": one_line("{token}/{tag}"),
    "sentence numbers": "sentence_id,words,labels\n" + unbroken("{s},{token},{tag}"),
    "numbers on first rows": "Sentence #,Word,POS,Tag\n" + unbroken("{first},{token},NN,{tag}"),
    "numbers on first rows, last": "word\ttag\tsent\n" + unbroken("{token}\t{tag}\t{first}"),
    "untitled sentence numbers": unbroken("s{s}\t{token}\t{tag}"),
    "untitled sentence numbers, last": unbroken("{token}\t{tag}\t{s}"),
    "unknown titles": "Satz;Wort;Name\n" + unbroken("{s};{token};{tag}"),
    "token numbers": unbroken("{n}\t{token}\t{tag}"),
    "title rows": "Names, May 2024\n\nsentence_id;word;tag\n" + unbroken("{s};{token};{tag}"),
    "numbers and empty rows": unbroken("{s}\t{token}\t{tag}").replace("\n", "\n\n"),
    "numbered documents": columns("doc7\t{token}\t{tag}"),
    "fenced": f"```\n{columns()}```\n",
    "a tag in another case": columns().replace("Louga B-LOC", "Louga B-Loc"),
    "all numbers": unbroken("doc7\t{s}\t{n}\t{token}\t{tag}"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_sentences(tmp_path, layout):
    found = read(tmp_path, LAYOUTS[layout])
    assert (found.tokens, found.tags, found.scheme) == (TOKENS, TAGS, "BIO")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_scheme_is_found_and_spans_are_held_in_bio(tmp_path, scheme):
    found = read(tmp_path, columns(tags=SCHEMES[scheme]))
    assert (found.tags, found.scheme) == (TAGS, scheme)


def test_conllu_gives_its_words_and_their_upos(tmp_path):
    rows = [
        ("1-2", "du", "_"),
        ("1", "de", "ADP"),
        ("2", "le", "DET"),
        ("2.1", "est", "AUX"),
        ("3", "10 000", "NUM"),
        ("4", "_", "SYM"),
        ("1", "#", "SYM"),
    ]
    lines = [f"{n}\t{form}\t_\t{tag}\tX\t_\t0\troot\t_\t_\n" for n, form, tag in rows]
    text = "# newdoc\n# text = du\t10 000_\n" + "".join(lines[:-1]) + "\n" + lines[-1]
    (tmp_path / "a.conllu.gz").write_bytes(gzip.compress(text.encode()))
    found = read_tagged(Source.of(tmp_path / "a.conllu.gz"))
    assert found.tokens == [["de", "le", "10 000", "_"], ["#"]]
    assert (found.tags, found.scheme) == ([["ADP", "DET", "NUM", "SYM"], ["SYM"]], "plain")
    with pytest.raises(InputError, match="line 5: the tag is missing"):
        read(tmp_path, text.replace("DET", "_"))
    with pytest.raises(InputError, match="line 5: 9 of the columns"):
        read(tmp_path, text.replace("DET\t", ""))


@pytest.mark.parametrize(
    "titles",
    [
        "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE",
        "UPOS ID MY:NE FORM",
        "FORM UPOS LEMMA",
    ],
)
def test_conllu_plus_is_read_by_the_columns_that_it_declares(tmp_path, titles):
    def row(*cells):
        known = dict(zip(("ID", "FORM", "UPOS", "MY:NE"), (*cells, "B-X"), strict=True))
        return "\t".join(known.get(title, "*") for title in titles.split()) + "\n"

    rows = row("1", "Dogs", "NOUN") + row("2", "bark", "VERB") + "\n" + row("1", "Go", "VERB")
    found = read(tmp_path, f"# global.columns = {titles}\n# sent_id = 1\n{rows}")
    assert (found.tokens, found.tags) == ([["Dogs", "bark"], ["Go"]], [["NOUN", "VERB"], ["VERB"]])
    with pytest.raises(InputError, match="must have FORM"):
        read(tmp_path, f"# global.columns = {titles.replace('FORM', 'X')}\n{rows}")


def test_a_sentence_on_a_line_may_have_the_joining_mark_in_a_token(tmp_path):
    text = "and/or/CC 1/2/CD a/DT\nb/NN c/NN d/NN\n"
    assert read(tmp_path, text).tokens == [["and/or", "1/2", "a"], ["b", "c", "d"]]
    with pytest.raises(InputError, match="line 2: the tag is missing"):
        read(tmp_path, text.replace("c/NN", "c"))


def test_a_stray_blank_line_parts_no_numbered_sentence(tmp_path):
    assert read(tmp_path, "1 a N\n\n2 b V\n1 c N\n2 d V\n1 e N\n2 f V\n").tokens[0] == ["a", "b"]


def test_a_hashtag_in_a_short_row_is_no_comment(tmp_path):
    text = "word,tag,sentence\nsee,V,1\n#rain,N\nnow,R\ngo,V,2\n"
    assert read(tmp_path, text).tokens == [["see", "#rain", "now"], ["go"]]


def test_numbers_that_are_tags_or_count_rows_part_no_sentence(tmp_path):
    assert read(tmp_path, "a 0\nb 0\nc 1\nd 1\n").tags == [["0", "0", "1", "1"]]
    assert read(tmp_path, "sno,word,tag\n1,a,N\n2,b,N\n3,c,V\n").tokens == [["a", "b", "c"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", O", ",", "line 3: 1 of the columns"),
        ("Dakar", "New Dakar", "line 5: 3 of the columns"),
        ("Dakar B-LOC", "Dakar X-LOC", "line 5: the tag 'X-LOC' is of no known scheme"),
        ("Dakar B-LOC", "Dakar LOC", "line 5: the tag 'LOC' is of no known scheme"),
        ("B-PER", "PER-B", "line 1: the tag 'PER-B' is of no known scheme"),
        ("Dakar B-LOC", "Dakar I-LOC", "line 5: I-LOC makes an impossible span in BIO"),
        ("I-PER", "I-ORG", "line 2: I-ORG makes an impossible span in BIO"),
        ("I-PER", "E-PER", "line 2: E-PER makes an impossible span in BIO,"),
    ],
)
def test_a_fault_is_refused_with_its_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, columns().replace(old, new))


def test_an_unclosed_span_is_impossible_in_bioes(tmp_path):
    with pytest.raises(InputError, match="line 2: I-PER makes an impossible span in BIOES"):
        read(tmp_path, columns(tags=SCHEMES["BIOES"]).replace("E-PER", "I-PER"))


def test_a_test_set_may_have_an_impossible_span(tmp_path, caplog):
    assert read(tmp_path, columns().replace("Dakar B", "Dakar I"), strict=False).tags == TAGS
    assert "line 5: I-LOC" in caplog.text


def test_plain_tags_may_look_like_spans(tmp_path):
    assert read(tmp_path, "a N-SG\nb V-PST\nc S-PL\n").scheme == "plain"
    assert read(tmp_path, "a N-SG\nb O\n", scheme="plain").tags == [["N-SG", "O"]]
    with pytest.raises(InputError, match="no scheme 'bilou'"):
        read(tmp_path, columns(), scheme="bilou")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one\ntwo\n", "no tag"),
        ("# text = a\n", "no tag"),
        ("a X\n" * 2001, "2,001 tokens"),
        ("sentence_id,word,tag\n", "no tag"),
        ("sentence_id,word\n1,a\n1,b\n", "no tag"),
        ("1\t\tB-PER\tO\n2\t\tO\tO\n", "the token is missing"),
    ],
    ids=["words", "comments", "no blank line", "header", "no tags", "no tokens"],
)
def test_what_is_not_annotated_sentences_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("given", [[], ["a b"], [[("a",)]], [[("a", "")]], [("ab", "cd")], 3])
def test_sentences_in_memory_are_pairs_of_strings(given):
    with pytest.raises(InputError, match=r"\(token, tag\)"):
        read_tagged(Source.of(given))


@given(st.lists(st.tuples(st.sampled_from(["A", "B-C", None]), st.integers(1, 3))))
def test_every_scheme_keeps_every_span(runs):
    spans, length = [], 0
    for kind, size in runs:
        spans += [Span(kind, length, length + size)] * bool(kind)
        length += size
    for scheme in (*SCHEMES, "BMES"):
        assert spans_of(tags_of(spans, length, scheme)) == spans


LINE = TaggedLine(3, " Maki  Sàll,", ["Maki", "Sàll", ","], [], [(1, 5), (7, 11), (11, 12)])
WRITTEN = {
    "UPOS": (["PROPN", "PROPN", "PUNCT"], "plain"),
    "XPOS": (["NNP", "NNP", ","], "plain"),
    "MISC": (["B-PER", "E-PER", "O"], "BIOES"),
}


def written(column):
    tags, scheme = WRITTEN[column]
    return as_conllu(LINE._replace(tags=tags), conllu_column(tags, scheme))


@pytest.mark.parametrize("column", WRITTEN)
def test_conllu_is_read_back_by_us_and_by_the_conllu_package(tmp_path, column):
    tags = ["B-PER", "I-PER", "O"] if column == "MISC" else WRITTEN[column][0]
    assert read(tmp_path, written(column) * 2).tags == [tags] * 2
    [sentence] = pytest.importorskip("conllu").parse(written(column))
    assert sentence.metadata == {"sent_id": "3", "text": "Maki Sàll,"}
    assert [word["misc"].get("NE") or word[column.lower()] for word in sentence] == tags
    assert [word["misc"]["TokenRange"] for word in sentence] == ["1:5", "7:11", "11:12"]


def test_spacy_converts_each_kind_of_tag():
    convert = pytest.importorskip("spacy.training.converters").conllu_to_docs
    upos, xpos, names = (next(convert(written(column), no_print=True)) for column in WRITTEN)
    assert upos.text.strip() == "Maki Sàll,"
    assert [word.pos_ for word in upos] == WRITTEN["UPOS"][0]
    assert [word.tag_ for word in xpos] == WRITTEN["XPOS"][0]
    assert [(each.text, each.label_) for each in names.ents] == [("Maki Sàll", "PER")]


def test_a_tag_that_is_typed_in_two_ways_is_named(caplog):
    read_tagged(Source.of([[("go", "VERB"), (".", ".")], [("run", "verb")]]))
    assert "sentence 2: 'verb' counts as another label than 'VERB'" in caplog.text


def test_numbers_are_never_taken_for_the_tokens(tmp_path):
    rows = [f"{number}\tdog\tNOUN" for number in [*range(1, 20), "#REF!", 21]]
    (tmp_path / "tags.tsv").write_text("\n".join(rows))
    with pytest.raises(InputError, match="line 20: '#REF!' is no number"):
        read_tagged(Source.of(tmp_path / "tags.tsv"))
