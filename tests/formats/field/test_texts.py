"""Translation memories and interlinear texts."""

import random
import re
from html import escape

import pytest
from field_files import book, entry, lift, sense, write

from isogloss.core.errors import InputError
from isogloss.formats.corpora.read import read_corpus
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Source
from isogloss.research.experiments.sections import Files

PAIRS = [("Omwana asoma .", "The child reads."), ("Nsoma .", "I read.")]
TMX = """<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body>
<tu><tuv xml:lang="EN-US"><seg>The <bpt i="1">{\\b</bpt>child<ept i="1">}</ept> reads.</seg></tuv>
<tuv xml:lang="lg"><seg>Omwana <ph>code</ph>asoma .</seg></tuv>
<tuv xml:lang="lg"><seg>Another</seg></tuv><tuv xml:lang="fr"><seg>Il lit.</seg></tuv></tu>
<tu><tuv lang="LG"><seg>&lt;b&gt;Nsoma&lt;/b&gt; %{count}.</seg></tuv>
<tuv lang="en-GB"><seg>I <hi>read</hi>.</seg></tuv></tu>
</body></tmx>"""
PO = """# A comment
msgid ""
msgstr "Language: lg\\n"

msgid "The &child "
"reads."
msgstr "Omwana\\nasoma ."

#, fuzzy
msgid "Unsure"
msgstr "Oba"

msgid "I read."
msgid_plural "We read."
msgstr[0] "Nsoma %d."
msgstr[1] "Tusoma %d."

#~ msgid "Old"
#~ msgstr "Kadde"
"""
TOOLBOX = r"""\_sh v3.0  400  Text
\id Story
\ref 1
\tx Omwana
\mb omu- ana
\ge CL1- child

\tx asoma .
\mb a- som -a
\ge 3sg- read -FV
\ft The child
reads.

\ref 2
\tx Nsoma .
\ft I read.
"""


def item(kind, tag, text):
    return f'<item type="{kind}" lang="{tag}">{text}</item>'


def phrase(sentence, translation):
    morphs = (
        f'<morph type="prefix">{item("txt", "lg", "omu-")}{item("gls", "en", "person")}</morph>'
        f'<morph type="root">{item("txt", "lg", "ana")}{item("gls", "en", "child")}</morph>'
    )
    words = "".join(
        f"<word>{item('punct' if word == '.' else 'txt', 'lg', word)}"
        f"{f'<morphemes>{morphs}</morphemes>' if word == 'Omwana' else ''}</word>"
        for word in sentence.split()
    )
    number = item("segnum", "en", 1)
    return f"<phrase>{number}<words>{words}</words>{item('gls', 'en', translation)}</phrase>"


def tier(name, *annotations, parent=""):
    inner = "".join(
        f'<ANNOTATION><{kind} ANNOTATION_ID="{key}" {links}>'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{kind}></ANNOTATION>"
        for key, links, text in annotations
        for kind in ["ALIGNABLE_ANNOTATION" if "TIME" in links else "REF_ANNOTATION"]
    )
    return f'<TIER TIER_ID="{name}" PARENT_REF="{parent}">{inner}</TIER>'


def span(start, end):
    return f'TIME_SLOT_REF1="t{start}" TIME_SLOT_REF2="t{end}"'


FLEXTEXT = (
    "<document><interlinear-text><paragraphs><paragraph><phrases>"
    + "".join(phrase(*pair) for pair in PAIRS)
    + "</phrases></paragraph></paragraphs></interlinear-text></document>"
)
EAF = (
    "<ANNOTATION_DOCUMENT><TIME_ORDER>"
    + "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n % 4}00"/>' for n in range(8))
    + "</TIME_ORDER>"
    + tier("tx@Ana", ("a", span(0, 1), PAIRS[0][0]))
    + tier("tx@Ben", ("b", span(2, 3), PAIRS[1][0]))
    + tier("ft@Ana", ("c", 'ANNOTATION_REF="a"', PAIRS[0][1]))
    + tier("ft@Ben", ("d", span(6, 7), PAIRS[1][1]))  # Tied to its sentence by time alone.
    + tier("words", ("e", 'ANNOTATION_REF="a"', "omwana"), ("f", 'ANNOTATION_REF="a"', "asoma"))
    + tier("gloss", ("g", 'ANNOTATION_REF="e"', "child"), ("h", 'ANNOTATION_REF="f"', ""))
    + "</ANNOTATION_DOCUMENT>"
)


@pytest.mark.parametrize(
    ("text", "tiers"),
    [
        (TMX, ""),
        (PO, ""),
        (FLEXTEXT, ""),
        (TOOLBOX, ""),
        (TOOLBOX.replace("\\ref 1\n", "").replace("\\ref 2\n", ""), ""),
        (EAF, "#tx:ft"),
    ],
    ids=["tmx", "po", "flextext", "toolbox", "toolbox without references", "eaf"],
)
def test_as_parallel_text_as_two_sides_and_as_a_corpus(tmp_path, text, tiers):
    path = write(tmp_path / "text", text)
    left, right = (f"{path}#{name}" for name in tiers[1:].split(":")) if tiers else (path, path)
    for source in (f"{path}{tiers}", (left, right)):
        assert list(filter(all, read_parallel(Source.of(source), ("lug", "en")))) == PAIRS
    assert "".join(read_corpus(Source.of(left), language="lug")).splitlines() == [
        a for a, _ in PAIRS
    ]


@pytest.mark.parametrize(
    ("text", "tiers", "pairs"),
    [
        (FLEXTEXT, "", [("ana", "child")]),
        (TOOLBOX, "", [("ana", "child"), ("som", "read")]),
        (EAF, "#words:gloss", [("omwana", "child")]),
    ],
    ids=["flextext", "toolbox", "eaf"],
)
def test_glosses_as_a_dictionary(tmp_path, text, tiers, pairs):
    assert read_dictionary(f"{write(tmp_path / 'text', text)}{tiers}", ("lug", "en")) == pairs


@pytest.mark.parametrize(
    ("text", "listed"),
    [(TMX, r"lg \(2\).*fr \(1\)"), (PO, r"msgstr \(2, in lg\)"), (EAF, "tx@Ana .*gloss")],
    ids=["tmx", "po", "eaf"],
)
def test_a_missing_language_gets_a_list(tmp_path, text, listed):
    with pytest.raises(InputError, match=listed):
        list(read_parallel(Source.of(write(tmp_path / "text", text)), ("wol", "en")))


def parallel(path, codes=("lug", "en")):
    return list(read_parallel(Source.of(path), codes))


def eaf(times, *tiers):
    slots = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="t{n}"' + ("/>" if time is None else f' TIME_VALUE="{time}"/>')
        for n, time in enumerate(times)
    )
    body = f"<TIME_ORDER>{slots}</TIME_ORDER>{''.join(tiers)}"
    return f"<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>"


FREE = tier("ft", ("c", 'ANNOTATION_REF="a"', PAIRS[0][1]), ("d", 'ANNOTATION_REF="b"', "I read."))
PHRASES = [("a", span(0, 1), "1"), ("b", span(1, 2), "2")]


@pytest.mark.parametrize("inner", [(None, None, None), (30, 60, 120), (None, 60, None)])
@pytest.mark.parametrize("in_a_text", [False, True])
def test_timed_words_belong_to_the_phrase_that_encloses_them(tmp_path, inner, in_a_text):
    spans = [span(4, 1), span(0, 3), span(3, 4), span(1, 5), span(5, 2)]
    words = zip("efghi", spans, [".", "Omwana", "asoma", "Nsoma", "."], strict=True)
    text = eaf(
        [0, 90, 150, *inner],
        tier("words", *words, parent="phrase"),
        tier("phrase", *PHRASES, parent="text" * in_a_text),
        tier("text", ("x", span(0, 2), "A story")) * in_a_text,
        tier("gloss", ("y", span(3, 4), "reads"), parent="words"),
        FREE,
    )
    path = write(tmp_path / "a.eaf", text)
    assert parallel(f"{path}#words:ft") == PAIRS
    assert list(filter(any, parallel((f"{path}#words", f"{path}#ft")))) == PAIRS
    assert read_dictionary(f"{path}#words:gloss", ("lug", "en")) == [("asoma", "reads")]


@pytest.mark.parametrize("texts", [("ma1", "ni3hao3"), ("เด็กกำลังอ่านหนังสือ", "ฉันกำลังอ่านหนังสือ")])
def test_tone_numbers_are_in_words_and_sentences_need_no_spaces(tmp_path, texts):
    parts = tier("tx", *zip("ab", (span(0, 1), span(1, 2)), texts, strict=True), parent="whole")
    text = eaf([0, 90, 150], tier("whole", ("x", span(0, 2), "A story")), parts, FREE)
    found = [left for left, _ in parallel(f"{write(tmp_path / 'a.eaf', text)}#tx:ft")]
    assert found == (["ma1 ni3hao3"] if texts[0] == "ma1" else list(texts))


def test_clauses_that_lie_in_a_phrase_meet_its_translation(tmp_path):
    clauses = (
        ("e", span(3, 4), "Omwana"),
        ("f", span(5, 6), "asoma ."),
        ("g", span(7, 2), "Nsoma ."),
    )
    parts = tier("phrase", *PHRASES), tier("tx", *clauses, parent="phrase"), FREE
    path = write(tmp_path / "a.eaf", eaf([0, 90, 150, 5, 20, 30, 80, 95], *parts))
    assert parallel(f"{path}#tx:ft") == PAIRS


def test_words_with_no_time_follow_their_links_and_a_circle_is_refused(tmp_path):
    words = tier(
        "tx",
        ("f", 'ANNOTATION_REF="a" PREVIOUS_ANNOTATION="e"', "asoma ."),
        ("e", 'ANNOTATION_REF="a"', "Omwana"),
    )
    text = eaf([0, 90, 150], tier("phrase", *PHRASES), words, FREE)
    assert parallel(f"{write(tmp_path / 'a.eaf', text)}#tx:ft")[0] == PAIRS[0]
    path = write(tmp_path / "b.eaf", text.replace('REF="b"', 'REF="d"'))
    with pytest.raises(InputError, match="in a circle"):
        parallel(f"{path}#tx:ft")


def memory(segment, opening="<tmx>"):
    unit = f'<tuv xml:lang="lg"><seg>{segment}</seg></tuv><tuv xml:lang="en"><seg>x</seg></tuv>'
    return f"{opening}<body><tu>{unit}</tu></body></tmx>"


def catalogue(translation, header=""):
    return f'msgid ""\nmsgstr ""\n"{header}\\n"\n\n#note\nmsgid "x"\n{translation}\n'


def test_a_memory_may_have_a_namespace(tmp_path):
    plain = memory("a<ph>code</ph>b", '<tmx xmlns="http://www.lisa.org/tmx14">')
    prefixed = re.sub("<(/?)", r"<\1t:", plain).replace("xmlns", "xmlns:t")
    for text in (plain, prefixed):
        assert parallel(write(tmp_path / "a.tmx", text)) == [("a b", "x")]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("a<b>so</b><i>ma</i>", "asoma"),
        ("a<span class=x>so</span><g0>ma</g0>", "asoma"),
        ("a<1>so</1>[b]ma[/b]", "asoma"),
        ("a<br>so<BR />ma", "a so ma"),
        ("<li>a</li><li>so</li><p>ma</p>", "a so ma"),
        ("a<x1/>so<sup>1</sup>", "a so 1"),
    ],
)
def test_styling_parts_no_word_but_a_break_does(tmp_path, markup, text):
    def coded(tag):
        return re.sub(r"<.*?>", lambda code: f"<{tag}>{escape(code[0])}</{tag}>", markup)

    files = [memory(escape(markup)), catalogue(f'msgstr "{markup}"')]
    for content in files + [
        memory(coded(tag)) for tag in ("bpt", "it", "ph") if "sup" not in markup
    ]:
        assert parallel(write(tmp_path / "text", content)) == [(text, "x")]


def test_a_code_with_no_tag_in_it_is_known_by_its_type(tmp_path):
    segment = r'a<bpt>{\b </bpt>s<ept>}</ept>o<ph type="bold"/>ma<ph type="lb"/>a<ut>\par</ut>b'
    assert parallel(write(tmp_path / "a.tmx", memory(segment))) == [("asoma a b", "x")]


def test_any_space_may_stand_in_a_catalogue(tmp_path):
    path = write(tmp_path / "a.po", catalogue('msgstr "a\u2028b\vc\x85d\fe\rf"'))
    assert parallel(path) == [("a b c d e f", "x")]


@pytest.mark.parametrize(
    ("declared", "saved", "word"),
    [
        ("ISO-8859-1", "latin-1", "été"),
        ("KOI8-R", "koi8-r", "лето"),
        ("Shift_JIS", "shift_jis", "表示"),
        ("ISO-8859-1", "utf-8", "été"),
        ("UTF-16", "utf-8", "été"),
        ("CHARSET", "utf-8", "été"),
    ],
)
def test_a_file_is_read_in_the_encoding_that_it_declares(tmp_path, declared, saved, word):
    for text in (
        catalogue(f'msgstr "{word}"', f"Content-Type: text/plain; charset={declared}"),
        memory(word, f'<?xml version="1.0" encoding="{declared}"?><tmx>'),
    ):
        (tmp_path / "text").write_bytes(text.encode(saved))
        assert parallel(tmp_path / "text") == [(word, "x")]


@pytest.mark.parametrize(
    ("rule", "form"),
    [
        ("n==0 ? 0 : n==1 ? 1 : 2", "b"),
        ("(n != 1)", "a"),
        ("n==1 ? 2 : 0", "c"),
        ("EXPRESSION", "a"),
    ],
)
def test_a_singular_pairs_with_the_form_for_one(tmp_path, rule, form):
    forms = 'msgid_plural "xs"\nmsgstr[0] "a"\nmsgstr[1] "b"\nmsgstr[2] "c"'
    text = catalogue(forms, f"Plural-Forms: nplurals=3; plural={rule};")
    assert parallel(write(tmp_path / "a.po", text)) == [(form, "x")]
    with pytest.raises(InputError, match="Plural-Forms is no rule"):
        parallel(write(tmp_path / "b.po", text.replace(rule, "n ?")))


def test_two_varieties_in_one_unit_must_be_told_apart(tmp_path):
    path = write(tmp_path / "a.tmx", TMX.replace('"fr"', '"en-GB"'))
    with pytest.raises(InputError, match="unclear what to read as en"):
        list(read_parallel(Source.of(path), ("lug", "en")))
    assert next(read_parallel(Source.of(path), ("lug", "en-US"))) == PAIRS[0]


def test_a_folder_of_texts_with_their_recordings(tmp_path):
    for name in ("a.eaf", "b.eaf", "a.pfsx", "a.wav"):
        write(tmp_path / name, EAF if name.endswith("eaf") else "\0" * 9000)
    assert (
        list(read_parallel(Source.of(f"{tmp_path}#tx@*:ft@Ana,ft@Ben"), ("lug", "en"))) == PAIRS * 2
    )


def test_a_folder_of_catalogues_in_two_languages_is_refused(tmp_path):
    write(tmp_path / "lg.po", PO)
    write(tmp_path / "wo.po", PO.replace("Language: lg", "Language: wo"))
    with pytest.raises(InputError, match="mixes languages"):
        list(read_parallel(Source.of(tmp_path), ("lug", "en")))


def test_damaged_files_are_read_or_refused_but_never_crash(tmp_path):
    generator, refused = random.Random(0), 0
    texts = [
        TMX,
        PO,
        FLEXTEXT,
        TOOLBOX,
        EAF,
        lift(entry("nte", sense("cow"))),
        book("MAT", {1: "a"}),
    ]
    readers = [
        lambda path: read_dictionary(path, ("lug", "en")),
        lambda path: list(read_parallel(Source.of(path), ("lug", "en"))),
        lambda path: list(read_parallel(Source.of((path, path)), ("lug", "en"))),
    ]
    for text in texts * 25:
        start = generator.randrange(len(text))
        mark = generator.choice(["", "", "\\", '"', "\n", "\\v ", "<"])
        path = write(
            tmp_path / "text", text[:start] + mark + text[start + generator.randrange(30) :]
        )
        for read in readers:
            try:
                read(path)
            except InputError as error:
                refused += 1
                assert str(tmp_path) in str(error) or "parallel text" in str(error)
    assert 0 < refused < len(texts) * 25 * len(readers)


def test_an_experiment_tells_the_tiers_of_one_file_apart(tmp_path):
    write(tmp_path / "a.eaf", EAF)
    text, translation = (Files(tmp_path).find(f"a.eaf#{name}") for name in ("tx", "ft"))
    assert text.key != translation.key
    assert "".join(read_corpus(Source.of(translation.source))).splitlines() == [b for _, b in PAIRS]
