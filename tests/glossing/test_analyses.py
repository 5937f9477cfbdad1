"""Glossing by morphemes, on a generated language whose right answers are known."""

import json
from collections import Counter

import numpy as np
import pytest
from glossed_texts import FORMS, as_sfm, noun, sentences, verb

import isogloss
from isogloss.evaluate.glossing import accuracies
from isogloss.formats.field.interlinear.lines import parse_of
from isogloss.glossing.cutting import cut
from isogloss.glossing.tally import Tally
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.text.interlinear import Morph, Sentence, Word

NEW_VERB, NEW_NOUN = verb("paint", 1, True), noun("river", True)
ROWS = sentences(150, without=(NEW_VERB[0], NEW_NOUN[0]))
PAIR = "--from", "xx", "--to", "en"


def trained(folder, markers, **more):
    (folder / "text.sfm").write_text(as_sfm(ROWS, markers), "utf-8")
    given = {"xx:en": folder / "text.sfm"}
    return isogloss.train(interlinear=given, out=folder / "space", dim=32, threads=1, **more)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    trained(folder := tmp_path_factory.mktemp("glossing"), "tmgl")
    return folder / "space"


@pytest.fixture
def glosser(folder):
    return Glosser(isogloss.load(folder), "xx", "en")


def glossed(glosser, text, translation=""):
    return next(glosser.sentences([Sentence.of(text, translation)]))[1]


def taught(text, *analyses):
    words = zip(text.split(), analyses, strict=True)
    return Sentence(text, tuple(Word(word, parse_of(*each)[0]) for word, each in words))


def test_a_new_word_is_parsed_into_underlying_forms_and_marked(glosser):
    known = noun("dog", False)
    found = glossed(glosser, f"{NEW_VERB[0].title()} {NEW_NOUN[0]}, {known[0]}.")
    wanted = [each[1:3] for each in (NEW_VERB, NEW_NOUN, known)]
    assert [(each.parse.forms, each.gloss) for each in found] == wanted
    assert [(e.basis, e.guessed) for e in found] == [*[("parse", True)] * 2, ("analysis", False)]
    assert [each.kind for each in found[0].morphemes] == ["prefix", "prefix", "stem"]
    assert found[1].text == NEW_NOUN[0] and found[0].confidence < found[2].confidence


@pytest.mark.parametrize(("plural", "meaning"), [(True, "among"), (False, "near")])
def test_the_sentence_chooses_among_analyses(glosser, plural, meaning):
    assert glossed(glosser, f"{FORMS['fish']} ta {noun('moon', plural)[0]}")[1].gloss == meaning


def test_a_new_stem_takes_the_free_word_of_the_translation(glosser):
    text = f"{verb('see', 0, False)[0]} zokolek"
    assert glossed(glosser, text, "we see the spears")[1].gloss == "spear-PL"
    assert glossed(glosser, text)[1].confidence < 0.3


def test_a_correction_counts_at_once_and_replaces_the_earlier_one(glosser):
    assert glosser.learn([taught("zokolek", ("zoko-lek", "spear-PL"))]) == 1
    assert glossed(glosser, "ta zoko")[1].gloss == "spear"
    glosser.learn([taught("zokolek", ("zoko-lek", "arrow-PL"))])
    _, stem, plural = glossed(glosser, "ta zoko zokolek")
    assert (stem.gloss, plural.gloss, plural.alternatives) == ("arrow", "arrow-PL", ())


def test_a_correction_does_no_more_work_in_a_larger_lexicon(glosser, monkeypatch):
    calls, add = Counter(), Tally.add
    monkeypatch.setattr(Tally, "add", lambda *given: (calls.update([size]), add(*given)))
    stems = [f"z{a}{b}{c}o" for a in "aeiou" for b in "bdgkmnpt" for c in "lrwy"]
    size = "small"
    glosser.learn([taught("zakalek", ("zaka-lek", "spear-PL"))])
    size = "growing"
    glosser.learn(taught(each, (each, f"a{each}")) for each in stems)
    size = "large"
    glosser.learn([taught("zukulek", ("zuku-lek", "arrow-PL"))])
    assert calls["large"] == calls["small"] > 0


def test_a_space_with_no_analyses_takes_its_first_one(space):
    glosser = Glosser(space, "de", "en")
    glosser.learn([taught("de3x", ("de3-x", "three-PL"))])
    assert [each.gloss for each in glossed(glosser, "de3x de5")] == ["three-PL", "en5"]


def test_neither_morphemes_nor_translations_are_needed_and_a_lexicon_counts(tmp_path):
    (tmp_path / "lexicon.sfm").write_text(
        "\\lx -nga\n\\ps sfx\n\\ge LOC\n\n\\lx zoko\n\\ps n\n\\ge spear\n", "utf-8"
    )
    space = trained(tmp_path, ("t", "", "g", ""), dictionaries={"xx:en": tmp_path / "lexicon.sfm"})
    text = f"{NEW_VERB[0]} {NEW_NOUN[0]} zokolek {FORMS['dog']}nga"
    wanted = [NEW_VERB[2], NEW_NOUN[2], "spear-PL", "dog-LOC"]
    assert [each.gloss for each in isogloss.gloss(space, text, "xx", "en")[0]] == wanted


def test_glosses_alone_show_where_words_part():
    words = {row[0]: row for row in (noun(g, p) for g in list(FORMS)[:12] for p in (0, 1))}
    given = [(w, tuple(Morph("", g) for g in row[2].split("-"))) for w, row in words.items()]
    assert ["-".join(each) for each in cut(given, lambda _: {})] == [r[1] for r in words.values()]


def test_the_commands_gloss_a_text_and_learn_only_what_was_corrected(cli, folder, tmp_path):
    new, out = tmp_path / "new.txt", tmp_path / "out.sfm"
    new.write_text(f"\\t {NEW_VERB[0]} zoko !\n\\g \n\\l they do not paint the spear\n", "utf-8")
    cli("gloss", folder, *PAIR, "--documents", new, "--out", out, check=True)
    text = out.read_text("utf-8")
    assert f"\\g {NEW_VERB[2]} spear !\n" in text
    update = "update", folder, f"--interlinear=xx:en={out}", "--out", tmp_path / "updated"
    assert "no glosses but guesses" in cli(*update).error

    out.write_text(text.replace(" spear !", " arrow !"), "utf-8")
    assert "someone's work" in cli("gloss", folder, *PAIR, "--documents", new, "--out", out).error
    assert "1 glosses are still marked" in cli(*update, check=True).err
    printed = cli("gloss", tmp_path / "updated", *PAIR, "--json", f"zoko {NEW_VERB[0]}").out
    found = [(each["gloss"], each["basis"]) for each in json.loads(printed)["glosses"]]
    assert found == [("arrow", "analysis"), (NEW_VERB[2], "parse")]
    assert isogloss.load(tmp_path / "updated").translate("zoko", "xx", "en")[0].word == "arrow"


def test_a_bad_sentence_is_named_and_stops_nothing(cli, folder, tmp_path):
    (new := tmp_path / "new.sfm").write_text(
        f"\\tx a b\n\\mb a b\n\\ge one\n\n\\tx {NEW_NOUN[0]}\n", "utf-8"
    )
    done = cli("gloss", folder, *PAIR, "--documents", new, "--out", tmp_path / "out.sfm")
    assert "line 1: the morpheme line has 2 items, and the gloss line 1" in done.err
    text = (tmp_path / "out.sfm").read_text("utf-8")
    assert text.startswith("\\tx a b\n\\mb a b\n\\ge one\n\n") and "\\ge river-PL\n" in text
    assert "end the name in" in cli("gloss", folder, *PAIR, "x", "--out", tmp_path / "a.pdf").error


def test_scores_go_by_place_as_in_the_shared_task(cli, folder, tmp_path):
    assert accuracies(["a-B c d-E .", "f"], ["a c d-E .", "f g"]) == (80, 200 / 7)
    (test := tmp_path / "test.sfm").write_text(as_sfm([*sentences(30, seed=2), ROWS[0]]), "utf-8")
    printed = cli("evaluate", "glossing", folder, f"--interlinear=xx:en={test}", "--json").out
    scores = json.loads(printed)
    assert (scores["sentences"], scores["trained_on"]) == (31, 1)
    assert min(scores["words"], scores["morphemes"], scores["sure_right"]) > 95


def test_a_saved_space_holds_no_running_text(folder):
    saved = b"".join(each.read_bytes() for each in folder.rglob("*") if each.is_file())
    assert not any(line.encode() in saved for row in ROWS for line in row)
    [analyses] = isogloss.load(folder).models.analyses
    words = [each.word for each in analyses.entries]
    assert words == sorted(words) and (np.diff(analyses.places.astype(float)) >= 0).all()


def test_a_few_sentences_are_enough(tmp_path):
    (tmp_path / "text.sfm").write_text(as_sfm(ROWS[:3]), "utf-8")
    space = isogloss.train(interlinear={"xx:en": tmp_path / "text.sfm"}, dim=32, threads=1)
    [found] = isogloss.gloss(space, ROWS[0][0], "xx", "en")
    assert " ".join(each.gloss for each in found) == ROWS[0][2]
