"""Texts are glossed, corrected and written back, and findings are dismissed."""

import io

import openpyxl
import pytest

from isogloss.formats.field.interlinear.read import read_text
from isogloss.formats.field.interlinear.write import write_glossed
from isogloss.formats.sources import Source
from isogloss.inputs.parallel import parallel_sources
from isogloss.text.interlinear import Morph, Parse, Sentence, Word


def glosses(api, key):
    sentences = api.get("text", key=key)["sentences"]
    return [[(word["gloss"], word["state"]) for word in each["words"]] for each in sentences]


def correct(api, key, place, **analysis):
    [shown, *_] = api.get("text", key=key)["sentences"]
    seen = {name: shown[name] for name in ("number", "line", "revision")}
    given = {"typed": analysis} if analysis else {"parse": shown["words"][place]["parse"]}
    return api.post("glosses", seen | {"key": key, "analyses": [given | {"place": place}]})


def test_a_correction_counts_at_once_in_glosses_and_suggestions_and_can_be_undone(api):
    key = api.post("texts", "Der Pferde\nHund Pferde").json["key"]
    before = glosses(api, key)
    assert before[1] == [("dog", "known"), ("horse", "guess")]
    assert "as many parts" in correct(api, key, 1, morphemes="pferd-e", gloss="nag").json["error"]
    correct(api, key, 1, morphemes="pferd-e", gloss="nag-PL")
    assert [each[1] for each in glosses(api, key)] == [("nag-PL", "approved"), ("nag-PL", "known")]
    api.learn()
    assert glosses(api, key)[1][1] == ("nag-PL", "known")
    assert api.get("word", word="pferde")["suggestions"][0]["word"] == "nag"
    api.undo()
    api.learn()
    assert glosses(api, key) == before


def test_glosses_heed_what_was_accepted_rejected_and_retired(api):
    key = api.post("texts", "Hund Pferde Garten").json["key"]
    assert [gloss for gloss, _ in glosses(api, key)[0]] == ["dog", "horse", "garden"]
    api.post("decisions", [api.seen("hund") | {"retired": ["dog"]}])
    api.decide("pferd", "accepted", "steed")
    api.decide("garten", "rejected", "garden")
    api.learn()
    dog, horse, garden = (gloss for gloss, _ in glosses(api, key)[0])
    assert (dog != "dog", horse, garden != "garden") == (True, "steed", True)
    assert api.get("retired")["retired"] == [["hund", "dog"]]


@pytest.mark.parametrize("suffix", ["flextext", "eaf", "sfm"])
def test_a_file_comes_back_with_its_corrections_as_a_persons_own(api, tmp_path, suffix):
    def parse(text, gloss):
        return Parse((Morph(text, gloss),))

    words = (
        Word("Hund", parse("hund", "cur")),
        Word("sieht", parse("sieht", "sees"), guessed=True, by_us=True),
        Word("Pferde", parse("pferde", "cows")),
        Word("Garten"),
    )
    given = Sentence("Hund sieht Pferde Garten", words, "A dog.", speaker="Awa", times=(5, 900))
    write_glossed([given], path := tmp_path / f"story.{suffix}", ("de", "en"))
    key = api.add(path.name, path.read_bytes()).json["key"]
    assert api.files()[path.name]["reading"]["role"] == "glossed"
    correct(api, key, 1)
    correct(api, key, 2, morphemes="pferd-e", gloss="horse-PL")
    path.write_bytes(api.get(f"text/{suffix}", key=key))
    [back] = read_text(Source.of(path), ("de", "en"))[1]
    approved = [each.approved and each.approved.gloss for each in back.words]
    assert approved == ["cur", "sees", "horse-PL", None] and back.words[3].by_us
    assert back.words[2].parse.forms == "pferd-e"
    assert (back.speaker, back.times, back.translation) == ("Awa", (5, 900), "A dog.")


def test_a_text_is_opened_at_a_verse_and_a_stale_correction_is_refused(api):
    verses = "".join(f"\\v {number} Der Hund {number}\n" for number in range(1, 30))
    key = api.add("MAT.usfm", f"\\id MAT\n\\c 1\n{verses}", "source_text").json["key"]
    assert [api.get("text", key=key, wanted=each)["start"] for each in ("mat 1:12", "3")] == [11, 2]
    seen = {"key": key, "number": 0, "line": "Der Hund 1", "revision": 0}
    typed = [{"place": 1, "typed": {"morphemes": "", "gloss": "hound"}}]
    assert [api.post("glosses", seen | {"analyses": typed}).status_code for _ in "12"] == [200, 409]


def test_a_dismissed_finding_stays_so_when_other_lines_change(api):
    def places(**query):
        return [each["place"] for each in api.get("findings", **query)["findings"]]

    def proofread(*lines):
        api.project.files.take(("de", "en"), {}, [], parallel_sources({"de:en": list(lines)}))
        assert api.get("findings")["is_outdated"] == bool(api.get("findings")["lines"])
        assert api.run("proofread")["error"] == ""

    proofread(("", "The dog sees."), ("Der Hund", "The dog"), ("Der Garten", ""))
    assert places(kind="missing") == ["line 10", "line 12"]
    first = api.get("findings", kind="missing")["findings"][0]
    api.post("findings", {"key": first["key"], "revision": 0, "dismissed": True})
    api.add("a.tsv", "Ein Hund sieht\tA dog sees", "both_sides")
    proofread(("Der Hund sieht", "The dog sees"))
    assert (places(kind="missing"), places(kind="dismissed")) == (["line 13"], ["line 11"])
    sheet = openpyxl.load_workbook(io.BytesIO(api.get("findings/xlsx"))).active
    assert [row[1] for row in sheet.values if row[0] == "missing"] == [13]
    api.undo()
    assert places(kind="dismissed") == []
