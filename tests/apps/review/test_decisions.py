"""The queue, decisions about it, and what is exported."""

import io
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

import isogloss
from isogloss import InputError, Space
from isogloss.apps.review import concordance, queue
from isogloss.apps.review.project import Project
from isogloss.apps.review.queue import Form, Proposal
from isogloss.apps.review.wording import plain_reason
from isogloss.inputs.parallel import parallel_sources
from isogloss.space.models import Models, RareWords
from isogloss.text.lexicon import Lexicon
from isogloss.words.reasons import Ground, Reason

TESTS = Path(__file__).parents[2]
MARKUP = "<img/src=x/onerror=alert(1)>"


def exported(api):
    sheet = openpyxl.load_workbook(io.BytesIO(api.get("export/xlsx"))).active
    assert not any(cell.data_type == "f" for row in sheet.rows for cell in row)
    return list(sheet.values)[1:]


def fill(api, *cards):
    """Each card has a word, its count, and perhaps a confidence."""
    proposals = [Proposal(w, w, [Form(w, w, count)], "x", *chance) for w, count, *chance in cards]
    with api.project.database.transaction() as tables:
        queue.fill(tables, proposals)


def forms(api, word):
    return [form for form, _ in api.get("word", word=word)["forms"]]


def test_the_queue_holds_the_missing_lexemes_and_can_be_ordered_and_filtered(api):
    missing = ["Pferd", "Bäume", "Garten", "كتاب", MARKUP, "kindergarten"]
    assert api.words() == api.words(order="frequent") == missing
    assert api.words(order="alphabetical") == sorted(missing, key=str.lower)
    assert api.words(min_count=85) == missing[:2]
    assert (api.words(offset=5), api.words(kind="name")) == (missing[5:], [])
    found = api.get("words", search="Hund")
    assert (found["words"], found["entry"]["senses"]) == ([], ["dog"])


def test_a_sure_suggestion_for_a_rarer_word_can_be_the_more_useful(api):
    fill(api, ("often", 100, 0.1), ("sure", 2, 0.9), ("both", 50, 0.5))
    assert api.words() == ["both", "often", "sure"]
    assert api.words(order="sure", min_confidence=0.5) == ["sure", "both"]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("BAUM", ["Bäume"]),
        ("ba\u0308ume", ["Bäume"]),
        ("p", ["Pferd"]),
        ("arte", ["Garten", "kindergarten"]),
        ("Pferde ", ["Pferd"]),
        ("hors", ["Pferd"]),
        ("كت", ["كتاب"]),
        ('" OR *', []),
        ("%", []),
        ("\0", []),
    ],
)
def test_search(api, search, found):
    assert api.words(search=search) == found


def test_a_search_pages_through_every_match_with_the_word_itself_first(api):
    words = [f"abc{number}" for number in range(120)]
    fill(api, *((word, 1) for word in [*words, "abc"]))
    pages = [api.get("words", search="abc", offset=offset) for offset in (0, 50, 100)]
    assert [row["word"] for page in pages for row in page["words"]] == ["abc", *words]
    assert [page["more"] for page in pages] == [True, True, False]


def test_a_card_has_suggestions_forms_and_marked_sentences(api):
    card = api.get("word", word="pferde")
    assert (card["word"], card["count"], card["suggestions"][0]["word"]) == ("Pferd", 180, "horse")
    assert card["forms"] == [["Pferd", 100], ["Pferde", 80]]
    assert forms(api, "garten") == ["Garten"]  # "kindergarten" only looks like one.
    assert card["examples"][0] == {
        "source": ["Der ", "Pferd", " sieht der Hund."],
        "target": ["The ", "horse", " sees the dog."],
        "rendering": "horse",
        "verse": "",
        "suggestion": 0,
    }


def test_a_look_up_counts_each_rendering_in_either_language(api):
    found = api.get("lookup", word="pferde")
    assert (found["uses"], found["renderings"]) == (6, [["horse", 4], ["steed", 2]])
    assert found["forms"] == [["pferd", 5], ["pferde", 1]]
    assert api.get("lookup", word='"pferd"')["renderings"] == [["horse", 3], ["steed", 2]]
    assert api.get("lookup", word="der pferde")["forms"] == [["der pferd", 5]]
    steeds = api.get("lookup", word="pferd", rendering="steed")["sentences"]
    assert [each["target"][1] for each in steeds] == ["steed", "steed"]
    assert api.get("lookup", word="Horse", side=1)["renderings"] == [["pferd", 4]]
    assert api.get("lookup", word="“Horse”", side=1)["renderings"] == [["pferd", 3], ["pferde", 1]]
    assert api.get("lookup", word="hund sieht")["renderings"] == [["dog sees", 3]]
    garden = api.get("lookup", word="garten")  # One of its sentences has no translation.
    assert (garden["uses"], garden["renderings"]) == (2, [["garden", 1]])
    assert api.get("lookup", word='"*')["uses"] == 0


def test_a_look_up_finds_a_word_in_a_compound(api):
    texts = parallel_sources({"de:en": [("Das Holz-Pferd, die See-Pferde, der Pferdestall", "x")]})
    api.project.files.take(("de", "en"), {}, [], texts)
    assert api.run("index")["error"] == ""
    forms = dict(api.get("lookup", word="pferd")["forms"])
    assert forms == {"pferd": 5, "pferde": 1, "holz-pferd": 1, "see-pferde": 1}


def test_a_look_up_forgives_accents_and_the_wrong_language(api):
    found = [api.get("lookup", word=word) for word in ("baume", "steed")]
    assert [(e["word"], e["side"], e["uses"]) for e in found] == [("bäume", 0, 3), ("steed", 1, 2)]


def test_a_phrase_that_the_links_reach_in_part_has_one_rendering(api):
    texts = [*["the holy spirit came"] * 9, "the spirit came"]
    links = [*[[(0, 1)]] * 4, *[[(0, 2), (1, 1)]] * 3, *[[(0, 2)]] * 2, [(0, 1)]]
    pairs, languages = [("xel sell", text, "") for text in texts], api.project.advisor.languages
    with api.project.database.transaction() as tables:
        concordance.fill(tables, concordance.rows(languages, pairs, links, [(), ()]))
    assert api.get("lookup", word="xel sell")["renderings"] == [["holy spirit", 9], ["spirit", 1]]


@pytest.mark.parametrize("form", ["Pferde", "Pferd"])
def test_a_form_is_moved_out_and_stays_out_when_the_queue_is_made_anew(api, form):
    api.post("split", [api.seen("pferd"), form])
    for _ in range(2):
        assert (forms(api, "pferd"), forms(api, "pferde")) == (["Pferd"], ["Pferde"])
        assert api.get("lookup", word="pferd")["forms"] == [["pferd", 5]]
        assert api.get("status")["tally"]["waiting"] == 7
        api.project.database.set(prepared={})
        api.run("open")
    api.undo()
    assert forms(api, "pferde") == ["Pferd", "Pferde"] and "Pferde" not in api.words(state="all")


def test_the_only_form_can_leave_a_listed_headword_that_is_not_its_own(api):
    with api.project.database.transaction() as tables:
        queue.fill(
            tables, [Proposal("hund", "hund", [Form("rund", "rund", 3)], "dog", kind="form")]
        )
    api.post("split", [api.seen("rund"), "rund"])
    assert (api.words(), api.get("word", word="rund")["kind"]) == (["rund"], "lexeme")
    api.undo()
    assert (api.words(), forms(api, "hund")) == (["hund"], ["rund"])


def test_joined_cards_keep_all_that_was_typed_on_either(api):
    api.decide("garten", "deferred", note="ask")
    api.decide("kindergarten", "accepted", "school", note="sure", part_of_speech="noun")
    assert api.post("join", [api.seen("garten"), api.seen("kindergarten")]).status_code == 200
    assert "Garten" not in api.words(state="all")
    assert exported(api) == [("kindergarten", "school", "sure; ask", "noun", "Garten")]
    assert api.get("lookup", word="kindergarten")["uses"] == 2
    assert api.get("word", word="garten")["count"] == 110
    api.undo()
    assert (api.words(state="deferred"), forms(api, "garten")) == (["Garten"], ["Garten"])


def test_forms_and_misspellings_are_never_exported_as_headwords(api):
    stray = api.seen("garten") | {"state": "accepted", "kind": "form", "headword": "katze"}
    assert "not in your dictionary" in api.post("decisions", [stray]).json["error"]
    api.decide("garten", "accepted", kind="form", headword="Hund")
    api.decide("bäume", "accepted", kind="misspelling", headword="pferd")
    api.decide("pferd", "accepted", "horse")
    assert exported(api) == [("hund", "dog", None, "Garten"), ("Pferd", "horse", None, "Pferde")]
    assert dict(api.get("lookup", word="hund")["forms"]) == {"hund": 6, "garten": 2}
    assert "bäume" in dict(api.get("lookup", word="pferde")["forms"])


def test_a_form_that_an_earlier_release_accepted_is_exported_under_its_headword(api):
    for word, sense in ("Pferde", "horse"), ("zumhund", "dog"):
        api.post(
            "decisions", [{"word": word, "revision": 0, "state": "accepted", "translation": sense}]
        )
    assert exported(api) == [("pferd", "horse", None, "Pferde"), ("hund", "dog", None, "zumhund")]
    assert (api.get("word", word="pferde")["filed_under"], forms(api, "pferd")) == (
        "pferd",
        ["Pferd"],
    )


def test_only_what_a_person_accepted_is_exported(api):
    assert api.client.get("/api/export/xlsx").status_code == 400
    blind = api.post("decisions", [{"word": "pferd", "revision": 0, "state": "accepted"}])
    assert "Type a translation" in blind.json["error"]
    api.decide("pferd", "accepted", " horse ;steed;", note="seen\n\\lx twice")
    api.decide("Ross", "accepted", "horse", headword="Pferd", note="old")
    api.decide(MARKUP, "accepted", "=1+1")
    api.decide("Bäume", "rejected", "trees")
    api.decide("Garten", "deferred", note="ask")
    api.decide("kindergarten", "accepted", "school")
    api.undo()
    assert exported(api) == [
        ("Pferd", "horse", "seen \\lx twice; old", "Pferde, ross"),
        ("Pferd", "steed", "seen \\lx twice", "Pferde"),
        (MARKUP, "=1+1", None, None),
    ]
    assert api.get("export/sfm").count(b"\n\\lx ") == 2
    assert api.words(state="noted") == ["Pferd", "Garten", "ross"]
    assert api.words(state="all", search="old") == ["ross"]


def test_a_sense_keeps_its_identifier_when_its_gloss_is_corrected(api):
    def identifiers(translation):
        api.decide("pferd", "accepted", translation)
        senses = ElementTree.fromstring(api.get("export/lift")).iter("sense")
        return {each.findtext("gloss/text"): each.get("id") for each in senses}

    first = identifiers("hors; foal (young; small)")
    assert list(first) == ["hors", "foal (young; small)"]
    horse, foal = first.values()
    assert identifiers("foal (young; small); horse") == {
        "foal (young; small)": foal,
        "horse": horse,
    }
    last = identifiers("foal; horse; hors")
    assert (last["foal"], last["horse"], len(set(last.values()))) == (foal, horse, 3)


def test_an_action_is_saved_whole_or_not_at_all(api):
    api.decide("garten", "accepted", "yard")
    stale = [{"word": word, "revision": 0, "state": "deferred"} for word in ("pferd", "garten")]
    assert api.post("decisions", stale).status_code == 409
    assert (api.words(state="deferred"), exported(api)) == ([], [("Garten", "yard", None)])


def test_a_tab_undoes_and_redoes_only_its_own_work(api):
    other = api.in_tab("other")
    api.decide("bäume", "deferred")
    api.decide("pferd", "accepted", "horse")
    other.decide("garten", "accepted", "yard")
    assert api.get("status")["undo"]["what"] == "accepting “\u2068Pferd\u2069”"
    assert api.post("undo", other.get("status")["undo"]["action"]).status_code == 400
    api.undo()
    assert (api.words(state="accepted"), other.get("status")["redo"]) == (["Garten"], None)
    api.undo("redo")
    other.decide("pferd", "accepted", "steed")
    assert "Another tab has built on" in api.undo().json["error"]
    assert api.get("word", word="pferd")["translation"] == "steed"
    api.undo()  # The action before that is still in reach.
    other.decide("bäume", "accepted", "trees")
    assert api.undo("redo").status_code == 409


def test_any_run_of_decisions_can_be_undone_step_by_step(api):
    def standing():
        rows = api.get("words", state="all", order="frequent")["words"]
        tally = api.get("status")["tally"]
        assert tally == {state: sum(row["state"] == state for row in rows) for state in tally}
        return sorted([row[key] for key in ("word", "state", "forms", "note")] for row in rows)

    random, past = Random(0), []
    for step in range(25):
        past.append(standing())
        state = random.choice(["accepted", "rejected", "deferred", "waiting"])
        word = random.choice(["pferd", "garten", "hund", "neu"])  # Two are not in the queue.
        api.decide(word, state, f"sense {step}", note=random.choice([None, f"note {step}"]))
    for expected in reversed(past):
        api.undo()
        assert standing() == expected
    for expected in past:
        assert standing() == expected
        api.undo("redo")


def test_suggestions_heed_a_decision_and_forget_an_undone_one(api):
    def first(word):
        api.learn()
        best = api.get("lookup", word=word)["suggestions"][0]
        return best["word"], best["listed"]

    api.decide("pferd", "accepted", "steed")
    assert first("pferde") == ("steed", True)
    api.undo()
    assert first("pferde") == ("horse", False)
    api.decide("pferd", "rejected", "horse")
    assert "horse" not in (
        first("pferde")[0],
        api.get("words", state="rejected")["words"][0]["suggestion"],
    )
    last = api.get("word", word="pferde")["suggestions"][-1]
    assert (last["word"], last["evidence"][0]) == ("horse", "you rejected it")
    api.post("decisions", [api.seen("hund") | {"retired": ["dog"]}])
    assert first("hund")[0] != "dog"
    api.undo()
    assert first("hund") == ("dog", True)


def test_words_seen_once_are_queued_though_nothing_is_known_of_them(api, garden):
    space = isogloss.load(garden)
    space.models = Models(rare={"de": RareWords(["einmal"], np.array([1]))})
    space.save(garden)
    api.run("open")
    assert api.words()[-1] == "einmal"


def test_names_keep_the_capitals_that_the_texts_give_them(api):
    lines = [("der Garten, Garten", "the Garden"), ("Bäume. Bäume der pferde", "Trees. “Trees")]
    api.decide("bäume", "deferred")
    texts = parallel_sources({"de:en": [*lines, ("der Pferd", "a")]})
    api.remove("sentences.jsonl")
    api.project.files.take(("de", "en"), {}, [], texts)
    assert api.run("index")["error"] == ""
    rows = api.get("words", state="all", order="frequent")["words"][:3]
    assert [(row["word"], row["suggestion"]) for row in rows] == [
        ("Pferd", "horse"),
        ("Bäume", "trees"),  # As it was when it was decided.
        ("Garten", "Garden"),
    ]
    assert api.get("word", word="pferd")["word"] == "Pferd"


def test_stray_and_missing_links_are_no_renderings(api):
    texts = [*["the horse"] * 10, "the steed", "race course", "race course", "a nag"]
    links = [*[[(0, 1)]] * 8, [(0, 0), (0, 1)], [], [(0, 1)], *[[(0, 0), (0, 1)]] * 2]
    pairs, languages = [("pferd", text, "") for text in texts], api.project.advisor.languages
    with api.project.database.transaction() as tables:
        concordance.fill(tables, concordance.rows(languages, pairs, links, [(), ()]))
    found = api.get("lookup", word="pferd")["renderings"]
    assert found == [["horse", 10], ["race course", 2], ["steed", 1], ["", 1]]


def test_decisions_survive_a_space_that_now_lists_one_word_and_lacks_another(api, garden):
    api.decide("pferd", "accepted", "steed")
    api.decide("kindergarten", "deferred", note="ask")
    old = isogloss.load(garden)
    german = type(old["de"])(old["de"].words[:-1], old["de"].vectors[:-1].copy())
    lexicon = Lexicon.of([("pferd", "horse")])
    Space({"de": german, "en": old["en"]}, {}, {("de", "en"): lexicon}).save(garden)
    assert api.run("open")["error"] == ""
    assert "Hund" in api.words() and api.words(state="deferred") == ["kindergarten"]
    assert exported(api) == [("Pferd", "steed", None, "Pferde")]
    assert api.get("lookup", word='"pferd"')["uses"] == 5
    assert api.undo().json["words"][0]["word"] == "kindergarten"


@pytest.fixture
def stored(tmp_path):
    shutil.copytree(TESTS / "released/5a3b478/space", tmp_path / "space")
    return shutil.copytree(Path(__file__).parent / "version-1", tmp_path / "space.review")


@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_project_of_version_1_opens_whole(open_project, stored, rebuilt):
    api = open_project(stored)
    if rebuilt:
        api.project.database.set(prepared={})
    assert api.run("open")["error"] == ""
    assert exported(api) == [("kikua", "first", "a note"), ("kikua", "second", "a note")]
    assert (api.words(state="rejected"), api.words(state="deferred")) == (["kikuu"], ["kiiku"])
    assert api.get("lookup", word="kiiku")["sentences"][0]["source"] == ["Kikua ", "kiiku", "."]
    assert api.get("lookup", word="eoess", side=1)["sentences"][0]["verse"] == "MAT 5:3-4"
    api.add("later.tsv", "a\tb", "dictionary")
    assert api.files()["later.tsv"]["reading"]["encoding"] == "cp1252"
    assert api.undo().json["words"][0]["word"] == "kiiku"


def test_a_project_of_version_1_opens_though_its_texts_cannot_be_read_again(open_project, stored):
    (stored / "files/source_side").mkdir()
    for name, data in ("MAT.usfm", "\\id MAT\n\\c 1\n\\v 1 Kikua."), ("scan.pdf", "%PDF"):
        (stored / "files/source_side" / name).write_text(data)
    api = open_project(stored)
    job = api.run("open")
    assert job["error"] == "" and "nothing goes with MAT.usfm" in job["warnings"][0]
    assert api.get("lookup", word="kiiku")["uses"] and api.words(state="rejected") == ["kikuu"]
    assert api.files()["scan.pdf"]["reading"]["role"] == "unused"


def test_a_newer_project_is_refused(open_project, stored):
    with closing(sqlite3.connect(stored / "review.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="needs a newer isogloss"):
        open_project(stored)


@pytest.mark.parametrize(
    "damaged",
    [
        lambda data: b"",
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + bytes(len(data) - 8192),
    ],
)
def test_a_damaged_project_is_refused_and_left_alone(open_project, stored, damaged):
    file = stored / "review.sqlite"
    file.write_bytes(left := damaged(file.read_bytes()))
    with pytest.raises(InputError, match=r"review\.sqlite cannot be opened.*Restore a copy"):
        open_project(stored)
    assert file.read_bytes() == left


@pytest.mark.parametrize("left", [[".lock"], [".lock", "review.sqlite"]])
def test_a_first_start_that_was_killed_opens_and_later_damage_is_noticed(tmp_path, left):
    for name in left:
        (tmp_path / name).touch()
    Project(tmp_path).close()
    (tmp_path / "review.sqlite").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        Project(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_old_and_new_projects_are_their_owners_alone(open_project, stored):
    outside = stored.with_name("outside.txt")
    outside.touch()
    (stored / "link").symlink_to(outside)
    for path in (stored, *stored.rglob("*")):
        path.chmod(0o755)
    open_project(stored)
    api = open_project(stored.with_name("new"))
    api.project.files.add("dictionary", "d.tsv", [b"a\tb"])
    for folder in (stored, api.project.folder):
        shared = [path.name for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077]
        assert shared == ["link"] * (folder == stored)


def test_each_ground_is_worded_from_its_data():
    assert plain_reason(Reason(Ground.LINKED, 1)) == "matched in 1 sentence"
    assert plain_reason(Reason(Ground.LINKED, 1200)) == "matched in 1,200 sentences"
    assert plain_reason(Reason(Ground.RELATED, "{s}")) == "related to \u2068{s}\u2069"
    assert plain_reason(Reason(Ground.NAME)) == "a name, copied"
