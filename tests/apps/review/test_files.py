"""A project's files: taken in, read, and refused in the page's own words."""

import threading

import pytest

from isogloss.core import progress

LIFT = """<lift version="0.13"><entry id="e1" guid="g1" order="2">
<lexical-unit><form lang="qaa-x-one"><text>hund</text></form>
<form lang="qaa-x-two"><text>hunt</text></form></lexical-unit>
<sense id="s1"><gloss lang="en"><text>dog</text></gloss></sense></entry></lift>"""


@pytest.fixture
def new(open_project, tmp_path, toy):
    api = open_project(tmp_path / "project")
    assert api.client.put("/api/languages", json=["toy", "en"]).status_code == 200
    for code, kind in (("toy", "source_text"), ("en", "target_text")):
        put(api, kind, "text.txt", "\n".join(toy.corpora[code][:400]))
    return api


def put(api, kind, name, data):
    return api.client.put(f"/api/files/{kind}", query_string={"name": name}, data=data)


@pytest.mark.parametrize("name", ["../up.txt", "..", "a\\b.txt", "C:x", "", "a\0", "x" * 300])
def test_a_name_that_is_no_plain_name_is_refused(new, tmp_path, name):
    before = sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert put(new, "dictionary", name, "a\tb").status_code == 400
    assert sorted(path for path in tmp_path.rglob("*") if path.is_file()) == before


def test_a_refusal_points_to_an_option_of_the_page_which_then_works(new, toy):
    rows = "".join(f"{meaning}\t{word}\r\n" for word, meaning in toy.dictionary)
    put(new, "dictionary", "คำ é.txt", rows.encode("utf-16"))
    error = new.run("read")["error"]
    assert error.startswith("คำ é.txt, line 1") and "encoding under Options" in error
    new.client.patch("/api/files/dictionary", json={"encoding": "utf-16"})
    assert "say which language comes first" in new.run("read")["error"]
    new.client.patch("/api/files/dictionary", json={"encoding": "utf-16", "reversed": True})
    job = new.run("read")
    assert job["error"] == "" and "expect poor suggestions" in job["warnings"][0]
    assert new.get("setup")["reading"]["dictionaries"][0]["pairs"] == len(set(toy.dictionary))
    new.client.delete("/api/files/dictionary")
    assert new.get("setup")["reading"] is None


def test_what_is_missing_is_named(new):
    put(new, "source_side", "one.txt", "Ein Satz.")
    assert "only one side" in new.run("train")["error"]
    assert "nothing to review yet" in new.client.get("/api/words").json["error"]


def test_writing_systems_are_named_once_for_reading_and_for_export(api):
    put(api, "dictionary", "lexicon.lift", LIFT)
    api.decide("hund", "accepted", "dog; hound")
    error = api.client.get("/api/export/lift").json["error"]
    assert "qaa-x-two" in error and "Under Options, type" in error
    api.client.patch("/api/files/dictionary", json={"tiers": "qaa-x-one:en"})
    added = api.get("export/lift").decode()
    assert 'guid="g1"' in added and "hound" in added and ">dog<" not in added


def test_languages_cannot_change_under_decisions(api):
    assert "from de to en" in api.client.put("/api/languages", json=["en", "de"]).json["error"]


def test_files_are_held_while_work_runs_and_the_work_can_be_stopped(new, monkeypatch):
    begun = threading.Event()

    def endless(**inputs):
        with progress.task("Training", 10) as advance:
            advance(4)
            begun.set()
            while not threading.Event().wait(0.01):
                advance(0)

    monkeypatch.setattr("isogloss.train", endless)
    new.post("jobs/train", None)
    assert begun.wait(60)
    assert "in use" in put(new, "dictionary", "d.tsv", "a\tb").json["error"]
    step = new.post("jobs/stop", None).json["job"]["steps"][-1]
    assert (step["done"], step["total"]) == (4, 10)
    new.project.job.wait()
    assert {"stopped": True, "error": ""}.items() <= new.get("status")["job"].items()
    assert put(new, "dictionary", "d.tsv", "a\tb").status_code == 200


def test_a_pretrained_model_takes_the_place_of_text_in_the_gloss_language(new, toy, tmp_path):
    new.client.delete("/api/files/target_text")
    put(new, "dictionary", "d.tsv", "".join(f"{a}\t{b}\n" for a, b in toy.dictionary))
    assert "text in each language" in new.run("read")["error"]
    words = sorted({meaning for _, meaning in toy.dictionary})
    rows = (f"{word} {at % 7} {at % 5} 1\n" for at, word in enumerate(words))
    (tmp_path / "en.vec").write_text("".join(rows))
    new.client.put("/api/pretrained", json=f" {tmp_path / 'en.vec'} ")
    assert new.run("read")["error"] == ""
    assert new.get("setup")["reading"]["pretrained"] == {"en": "en.vec"}
