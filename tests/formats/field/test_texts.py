"""Translation memories and interlinear texts."""

import random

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


def tier(name, *annotations):
    inner = "".join(
        f'<ANNOTATION><{kind} ANNOTATION_ID="{key}" {links}>'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{kind}></ANNOTATION>"
        for key, links, text in annotations
        for kind in ["ALIGNABLE_ANNOTATION" if "TIME" in links else "REF_ANNOTATION"]
    )
    return f'<TIER TIER_ID="{name}">{inner}</TIER>'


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
