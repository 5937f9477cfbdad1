import bz2
import os
import sys
from xml.sax.saxutils import escape

import pytest

from isogloss.core.errors import InputError
from isogloss.formats.corpora import read as corpora
from isogloss.formats.corpora.read import check_corpus, read_corpus
from isogloss.formats.sources import Source


def text_of(source, encoding="utf-8", **options):
    return "".join(read_corpus(Source.of(source, encoding), **options))


def test_every_kind_of_source_gives_the_same_text(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / ".git").mkdir()
    first, second = tmp_path / "a.txt", tmp_path / "b" / "part.bz2"
    first.write_text("one two")
    second.write_bytes(bz2.compress(b"three\r\n"))
    for hidden in (".DS_Store", ".git/HEAD", "Thumbs.db"):
        (tmp_path / hidden).write_bytes(b"\xff")
    (tmp_path / "empty.txt").touch()
    for source in (
        tmp_path,
        str(tmp_path),
        [first, second],
        [str(first), str(second)],
        ["one two", "three"],
        ["one two\n", "three\n"],
        [["one", "two"], ("three",)],
        iter([first, "three"]),
    ):
        check_corpus(Source.of(source))
        assert text_of(source) == "one two\nthree\n"


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_checking_leaves_a_pipe_unread():
    reading, writing = os.pipe()
    os.write(writing, b"one two")
    os.close(writing)
    check_corpus(Source.of(f"/dev/fd/{reading}"))
    assert text_of(f"/dev/fd/{reading}") == "one two\n"
    os.close(reading)


@pytest.mark.parametrize("unit", ["Häuser ", "Häuser\t", "我们学习中文。"])
def test_a_corpus_on_one_line_comes_in_bounded_blocks(tmp_path, unit):
    repeats = 8_000_000 // len(unit.encode())
    (tmp_path / "a.txt").write_text(unit * repeats, "utf-8")
    blocks = list(read_corpus(Source.of(tmp_path / "a.txt")))
    assert len(blocks) > 1
    assert all(len(block) < 2_500_000 and block[-1].isspace() for block in blocks)
    assert sum(block.count(unit.strip()) for block in blocks) == repeats
    assert sum(block.count("\n") for block in blocks) == 1


def test_text_with_no_break_at_all_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(corpora, "MAX_LINE_LENGTH", 1000)
    (tmp_path / "a.txt").write_text("x" * 2000)
    with pytest.raises(InputError, match="no space"):
        text_of(tmp_path / "a.txt")


def test_a_prefix_picks_one_language(caplog):
    mixed = ["en_the en_ice_cream", "it_il it_en_passant", "en_en_route it_via en_home"]
    english = text_of(mixed, prefix="en").split("\n")
    assert [line for line in english if line] == ["the ice_cream", "en_route home"]
    assert text_of(mixed, prefix="it").split() == ["il", "en_passant", "via"]
    with pytest.raises(InputError, match="'de_'"):
        text_of(mixed, prefix="de")
    assert not caplog.records
    text_of(mixed)
    assert "mixes languages" in caplog.text


def test_checking_finds_a_bad_file_behind_a_good_one(tmp_path):
    (tmp_path / "a.txt").write_text("fine")
    (tmp_path / "b.txt").write_text("Häuser", "cp1252")
    with pytest.raises(InputError, match=r"b\.txt, line 1"):
        check_corpus(Source.of(tmp_path))
    with pytest.raises(InputError, match="no such file"):
        check_corpus(Source.of([str(tmp_path / "a.txt"), str(tmp_path / "typo.txt")]))


@pytest.mark.parametrize("source", [[], iter([]), [" "], [None], [[1]], b"x", 3, "", "a b\nc"])
def test_what_is_not_a_corpus_is_refused(source):
    with pytest.raises(InputError):
        text_of(source)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"id": 1, "text": "Gr\\u00fcn"}\n', "JSON"),
        (b'<?xml version="1.0"?>\n<TEI><p>Haus</p></TEI>', "XML"),
        (b"{\\rtf1\\ansi Gr\\'fcn}", "RTF"),
        (b"\x89PNG\r\n\x1a\n", "image/png"),
    ],
)
def test_text_in_a_container_is_refused_and_not_read_as_words(tmp_path, content, cause):
    (tmp_path / "a.txt").write_text('["Quoted" in brackets] and {braces} is prose.')
    assert "prose" in text_of(tmp_path)
    (tmp_path / "b.txt").write_bytes(content)
    with pytest.raises(InputError, match=rf"b\.txt.*{cause}"):
        text_of(tmp_path)


def page(text, namespace=0, extra=""):
    revision = f"<revision><comment>edit</comment><text>{escape(text)}</text></revision>"
    return f"<page><title>Titel</title><ns>{namespace}</ns>{extra}{revision}</page>\n"


DUMP = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><namespaces>'
    '<namespace key="14">Kategorie</namespace></namespaces></siteinfo>\n'
    + page("#WEITERLEITUNG [[Haus]]", extra='<redirect title="Haus"/>')
    + page("Gerede", namespace=1)
    + page("Ein '''Haus''' steht.\n\n== Bau ==\nEs hat [[Tür]]en.[[Kategorie:Bau]]")
    + "</mediawiki>"
)


def test_a_dump_names_the_extra_that_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mwparserfromhell", None)
    (tmp_path / "wiki.xml").write_text(DUMP, "utf-8")
    with pytest.raises(ImportError, match=r"\[wikipedia\]"):
        text_of(tmp_path / "wiki.xml")


def test_a_dump_gives_article_text_only(tmp_path):
    pytest.importorskip("mwparserfromhell")
    (tmp_path / "wiki.xml").write_text(DUMP, "utf-8")
    assert text_of(tmp_path / "wiki.xml") == "Ein Haus steht.\nEs hat Türen.\n"
    (tmp_path / "wiki.xml").write_text(DUMP[:-30], "utf-8")
    with pytest.raises(InputError, match=r"line \d+: the Wikipedia dump is cut short"):
        text_of(tmp_path / "wiki.xml")


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        ("a{{box|x={{y}}\n|z}} b", "a b"),
        ('a<ref name="n" /> b<ref name=m>{{cite}} source</ref> c', "a b c"),
        ("a\n{| class=x\n|-\n| cell\nmore\n|}\nb", "a\nb"),
        ("[[Bild:x.jpg|thumb|a [[b|c]] d]]e [[f|g]] [[de:h]]", "e g"),
        ("[https://example.org label] <!-- note -->x&amp;y<br>z", "label x&y z"),
        ("* [[Dune: Part Two]]", "Dune: Part Two"),
        ("l''''arbre''' '''''b''''' ''c", "l'arbre b c"),
        ("-{a}- -{zh-hans:b;zh-hant:c}- -{H|zh-cn:x;zh-tw:y}--{R|d}-", "a b d"),
        ("a{{w|{{x|{{y|{{z}}}}}}}}<ref><i>r</i></ref> [[b|<i>c</i>]] [[d|{{e}}]]", "a c"),
        ("{|\n|\n{|\n| inner\n|}\nouter\n|}\n== A ==\n*# b", "b"),
        ("a {{ never closed", "a  never closed"),
    ],
)
def test_markup_is_reduced_to_prose(markup, prose):
    wikipedia = pytest.importorskip("isogloss.formats.corpora.wikipedia")
    assert wikipedia.strip_markup(markup, {"file"}) == prose


def test_wikiextractors_tags_are_dropped_wherever_a_block_ends(tmp_path):
    article = (
        '<doc id="1" url="http://x/?id=1" title="a > b">\nPaka\n\nna &amp; ya&lt;br&gt;la\n</doc>\n'
    )
    (tmp_path / "wiki_00").write_text(article * 15_000)
    assert text_of(tmp_path / "wiki_00") == "Paka\n\nna & ya la\n" * 15_000
