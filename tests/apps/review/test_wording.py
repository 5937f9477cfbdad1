"""The page says errors, warnings and verdicts in its own words."""

import json
import pickle
from string import Formatter

import pytest

from isogloss import InputError
from isogloss.apps.review.wording import REMEDIES, plain, with_names
from isogloss.core.errors import Remedy

USFM = "\\id MAT\n\\c 1\n\\v 1 Ein Vers.\n"
LIFT = """<lift version="0.13"><entry><lexical-unit><form lang="qaa-x-a"><text>a</text></form>
<form lang="qaa-x-b"><text>b</text></form></lexical-unit>
<sense><gloss lang="en"><text>c</text></gloss></sense></entry></lift>"""


def fields(template):
    return {name for _, name, *_ in Formatter().parse(template) if name}


@pytest.mark.parametrize("remedy", Remedy)
def test_the_page_words_each_remedy_or_declares_it_absent(remedy):
    words = REMEDIES[remedy] or ""
    assert "--" not in words and fields(words) <= fields(remedy.value)


def test_an_error_keeps_its_remedies_through_a_pickle():
    made = InputError("{d}.tsv is reversed.", Remedy.ORDER, Remedy.MIN_COUNT, pair="en:de")
    error = pickle.loads(pickle.dumps(made))
    assert str(error) == (
        "{d}.tsv is reversed. Give it as en:de, or swap the columns. Or lower --min-count."
    )
    assert (
        plain(error) == "{d}.tsv is reversed. Under “Correct this”, say which language comes first."
    )


@pytest.mark.parametrize(
    ("kind", "files", "reading", "expected"),
    [
        ("dictionary", {"d.tsv": b""}, {}, "d.tsv is empty. Choose it again."),
        ("dictionary", {"d.tsv": b"caf\xe9\ta\n"}, {}, "say which letters look right"),
        ("dictionary", {"d.tsv.gz": "a\tb"}, {}, "d.tsv.gz is cut short"),
        ("dictionary", {"d.tsv": "qqq\tzzz\n"}, {}, "d.tsv: coverage is 0%"),
        ("dictionary", {"d.tsv": "a\tb\n"}, {"tiers": "tx"}, "say again what it is"),
        ("dictionary", {"d.index": "a\tA\tB\n"}, {}, "Put d.dict.dz beside it"),
        ("dictionary", {"d.lift": LIFT}, {}, "say which is which"),
        ("dictionary", {"d.lift": LIFT[:-9]}, {}, "the XML is damaged"),
        ("dictionary", {"MAT.usfm": USFM}, {}, "text in one language"),
        ("dictionary", {}, {}, "Add a dictionary"),
        ("source_text", {"a.txt": "a b", "b.txt": b"\xe9 a"}, {}, '"b.txt, line 1'),
        ("source_text", {"a.txt": "", "b.txt": ""}, {}, "a.txt is empty"),
        ("source_side", {"a.usfm": USFM}, {}, "nothing goes with a.usfm"),
        ("source_text", {"a.txt": "few words"}, {}, "the toy text is too small"),
        ("source_text", {"a.txt": "这是一个没有空格的句子。\n" * 9}, {}, "Put them in."),
        ("source_text", {"a.txt": "de_a en_b de_c en_d de_e\n" * 9}, {}, "under prefixes"),
        ("source_text", {"a.txt": "fÃ¼r grÃ¼n Ã¼ber a b c\n" * 9}, {}, "which letters look right"),
    ],
)
def test_no_bad_upload_brings_up_an_option_or_a_path(
    open_project, tmp_path, toy, kind, files, reading, expected
):
    api = open_project(tmp_path / "project")
    api.project.name_languages("toy", "en")
    texts = {"source_text": toy.corpora["toy"], "target_text": toy.corpora["en"]}
    boxes = {box: {"text.txt": "\n".join(lines[:400])} for box, lines in texts.items()}
    for box, uploads in (boxes | {kind: files}).items():
        for name, data in uploads.items():
            api.add(name, data, box)
    for name in files if reading else ():
        api.correct(name, **reading)
    shown = json.dumps(api.run("read"), ensure_ascii=False)
    assert expected in shown
    assert "--" not in shown and tmp_path.name not in shown


def test_languages_are_called_by_their_names():
    said = "the wol text and the dictionary wol:en, but not en.txt or 'en text'"
    named = "the Wolof text and the dictionary Wolof–English, but not en.txt or 'en text'"
    assert with_names(said, ["wol", "en"]) == named


def test_a_saved_verdict_is_worded_anew(api):
    learner = api.project.learner
    learner.trained.space.metadata.update(
        hub="en",
        held_out={"de:en": {"p_at_1": 70.0, "p_at_5": 80.0, "words": 50}},
        verdicts={"de": {"summary": "", "advice": "a model (--pretrained)", "useful": True}},
        inputs={"parallel": [["de", "en", 9000]], "pretrained": {}},
        tokens={"de": 10**6, "en": 10**6},
    )
    verdict = api.get("status")["verdict"]
    assert verdict["summary"] == "The model translates German into English well."
    assert verdict["advice"] == "What would help most: a pretrained model of English."


def test_the_page_says_that_shuffled_lines_do_not_correspond(open_project, tmp_path, toy):
    api = open_project(tmp_path / "project")
    api.project.name_languages("toy", "en")
    own, other = ([" ".join(pair.words[c]) for pair in toy.parallel[:300]] for c in ("toy", "en"))
    for box, lines in {"source_side": own, "target_side": other[::-1]}.items():
        api.add("a.txt", "\n".join(lines), box)
    assert "do not correspond: from line 1 to line 300" in json.dumps(api.run("read"))
