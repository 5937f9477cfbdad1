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
from isogloss.apps.review.project import Project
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


def test_the_queue_holds_the_missing_words_and_can_be_ordered_and_filtered(api):
    missing = ["Pferd", "Bäume", "Pferde", "Garten", "كتاب", MARKUP, "kindergarten"]
    assert api.words() == api.words(order="frequent") == missing
    assert api.words(order="alphabetical") == sorted(missing, key=str.lower)
    assert api.words(min_count=85) == missing[:2]
    assert api.words(offset=5) == missing[5:]


def test_a_sure_suggestion_for_a_rarer_word_can_be_the_more_useful(api):
    from isogloss.apps.review import queue

    with api.project.database.transaction() as tables:
        rows = [("often", 100, 0.1), ("sure", 2, 0.9), ("both", 50, 0.5)]
        queue.fill(tables, [queue.Proposal(word, word, n, "x", chance) for word, n, chance in rows])
    assert api.words() == ["both", "often", "sure"]
    assert api.words(order="sure", min_confidence=0.5) == ["sure", "both"]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("BAUM", ["Bäume"]),
        ("ba\u0308ume", ["Bäume"]),
        ("p", ["Pferd", "Pferde"]),
        ("arte", ["Garten", "kindergarten"]),
        ("Pferde ", ["Pferde"]),
        ("hors", ["Pferd", "Pferde"]),
        ("كت", ["كتاب"]),
        ('" OR *', []),
        ("%", []),
        ("\0", []),
    ],
)
def test_search(api, search, found):
    assert api.words(search=search) == found


def test_a_search_pages_through_every_match_with_the_word_itself_first(api):
    from isogloss.apps.review import queue

    words = [f"abc{number}" for number in range(120)]
    with api.project.database.transaction() as tables:
        queue.fill(tables, [queue.Proposal(word, word, 1) for word in [*words, "abc"]])
    pages = [api.get("words", search="abc", offset=offset) for offset in (0, 50, 100)]
    assert [row["word"] for page in pages for row in page["words"]] == ["abc", *words]
    assert [page["more"] for page in pages] == [True, True, False]


def test_a_card_has_suggestions_forms_and_marked_sentences(api):
    card = api.get("word", word="Pferd")
    assert (card["word"], card["count"], card["suggestions"][0]["word"]) == ("Pferd", 100, "horse")
    assert card["forms"] == [{"word": "Pferde", "translation": "horse", "listed": False}]
    assert api.get("word", word="garten")["forms"] == []  # "kindergarten" only looks like one.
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


def test_a_form_is_exported_under_its_headword_unless_the_person_says_otherwise(api):
    assert [api.get("word", word=word)["lexeme"] for word in ("pferde", "pferd")] == ["pferd", ""]
    api.decide("pferd", "accepted", "horse")
    api.decide("pferde", "accepted", "horse")
    api.decide("zumhund", "accepted", "dog")
    assert exported(api) == [("Pferd", "horse", None, "Pferde"), ("hund", "dog", None, "zumhund")]
    api.decide("pferde", "accepted", "horse", headword="Pferde")
    api.decide("zumhund", "accepted", "ruined")
    assert [row[0] for row in exported(api)] == ["Pferd", "Pferde", "zumhund"]


def test_only_what_a_person_accepted_is_exported(api):
    assert api.client.get("/api/export/xlsx").status_code == 400
    blind = api.post("decisions", [{"word": "pferd", "revision": 0, "state": "accepted"}])
    assert "Type a translation" in blind.json["error"]
    api.decide("pferd", "accepted", " horse ;steed;", note="seen\n\\lx twice")
    api.decide("Pferde", "accepted", "horse", headword="Pferd", note="plural")
    api.decide(MARKUP, "accepted", "=1+1")
    api.decide("Bäume", "rejected", "trees")
    api.decide("Garten", "deferred", note="ask")
    api.decide("kindergarten", "accepted", "school")
    api.undo()
    assert exported(api) == [
        ("Pferd", "horse", "seen \\lx twice; plural"),
        ("Pferd", "steed", "seen \\lx twice"),
        (MARKUP, "=1+1", None),
    ]
    assert api.get("export/sfm").count(b"\n\\lx ") == 2
    assert api.words(state="noted") == ["Pferd", "Pferde", "Garten"]
    assert api.words(state="all", search="plural") == ["Pferde"]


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

    earlier = api.get("status")["last_action"]
    api.decide("pferd", "deferred")
    assert api.post("undo", earlier).status_code == 409


def test_any_run_of_decisions_can_be_undone_step_by_step(api):
    def standing():
        rows = api.get("words", state="all", order="frequent")["words"]
        tally = api.get("status")["tally"]
        assert tally == {state: sum(row["state"] == state for row in rows) for state in tally}
        return [[row[key] for key in ("word", "state", "translation", "note")] for row in rows]

    random, past = Random(0), []
    for step in range(25):
        past.append(standing())
        state = random.choice(["accepted", "rejected", "deferred", "waiting"])
        word = random.choice(["pferd", "garten", "hund", "neu"])  # Two are not in the queue.
        api.decide(word, state, f"sense {step}", note=random.choice([None, f"note {step}"]))
    for expected in reversed(past):
        api.undo()
        assert standing() == expected


def test_the_queue_learns_from_a_decision_and_forgets_an_undone_one(api):
    def learned():
        while api.project.learner.step():
            pass
        assert api.get("status")["learning"]["error"] == ""
        [glosses] = api.post("gloss", {"text": "Pferd Pferde\n\n"}).json["sentences"]
        [row] = api.get("words", search="pferde")["words"]
        return glosses[0]["basis"], glosses[1]["headword"], row["suggestion"]

    assert learned() == ("guess", None, "horse")
    api.decide("pferd", "accepted", "horse")
    assert learned() == ("dictionary", "pferd", "horse")
    api.undo()
    assert learned() == ("guess", None, "horse")
    api.decide("pferd", "rejected", "horse")
    assert learned()[2] != "horse"
    last = api.get("word", word="pferde")["suggestions"][-1]
    assert (last["word"], last["evidence"][0]) == ("horse", "you rejected it for \u2068pferd\u2069")


def test_an_accepted_translation_is_never_lowered_for_another_form(api, monkeypatch):
    def distrust_horses(space, pairs):
        english = space["en"].vectors.copy()
        english[space["en"].index["horse"]] *= -1
        languages = {"de": space["de"], "en": type(space["en"])(space["en"].words, english)}
        return Space(languages, {}, space.lexicons)

    monkeypatch.setattr("isogloss.update", distrust_horses)
    api.decide("pferd", "accepted", "horse")
    while api.project.learner.step():
        pass
    assert api.project.advisor.space.translate("pferde", "de", "en")[0].word != "horse"
    first = api.get("word", word="pferde")["suggestions"][0]
    assert first["word"] == "horse"
    assert first["evidence"][0] == "you accepted it for \u2068pferd\u2069"


def test_words_seen_once_are_queued_and_ranked_after_the_page_has_opened(api, garden, monkeypatch):
    space = isogloss.load(garden)
    space.models = Models(rare={"de": RareWords(["einmal"], np.array([1]))})
    space.save(garden)
    monkeypatch.setattr("isogloss.apps.review.project._FIRST_STEPS", 1)
    monkeypatch.setattr("isogloss.apps.review.learner._WORDS_PER_STEP", 2)
    monkeypatch.setattr("isogloss.apps.review.learner.Learner.start", lambda learner: None)

    def suggested():
        return [row["suggestion"] for row in api.get("words", order="frequent")["words"]]

    api.run("open")
    assert suggested() == ["horse", "trees", *[None] * 6]
    assert api.get("word", word="garten")["suggestions"][0]["word"] == "garden"
    api.run("open")  # It goes on where it stopped.
    assert api.get("status")["learning"]["unranked"] == 4
    while api.project.learner.step():
        pass
    assert suggested() == ["horse", "trees", "horse", "garden", "book", "=1+1", "school", ""]
    assert api.words()[-1] == "einmal"


def test_names_keep_the_capitals_that_the_texts_give_them(api):
    lines = [("der Garten, Garten", "the Garden"), ("Bäume. Bäume der pferde", "Trees. “Trees")]
    api.decide("pferde", "deferred")
    texts = parallel_sources({"de:en": [*lines, ("der Pferd", "a")]})
    api.project.files.remove("both_sides")
    api.project.files.take(("de", "en"), {}, [], texts)
    assert api.run("index")["error"] == ""
    rows = api.get("words", state="all", order="frequent")["words"][:4]
    assert [(row["word"], row["suggestion"]) for row in rows] == [
        ("Pferd", "horse"),
        ("bäume", "trees"),
        ("Pferde", "horse"),  # As it was when it was decided.
        ("Garten", "Garden"),
    ]
    assert api.get("word", word="pferd")["word"] == "Pferd"
    assert api.post("gloss", {"text": "garten"}).json["sentences"][0][0]["gloss"] == "Garden"


def test_stray_and_missing_links_are_no_renderings(api):
    from isogloss.apps.review import concordance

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
    assert exported(api) == [("Pferd", "steed", None)]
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
    assert api.get("setup")["kinds"]["dictionary"]["encoding"] == "cp1252"
    assert [row["word"] for row in api.undo().json["words"]] == ["kiiku"]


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
