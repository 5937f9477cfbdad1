"""A project's files: taken in, read, and refused in the page's own words."""

import threading

import pytest

from isogloss import InputError
from isogloss.core import progress
from isogloss.formats.sources import Source
from isogloss.inputs.parallel import parallel_sources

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


def test_new_text_is_added_and_text_given_again_counts_once(api):
    put(api, "source_side", "de.txt", "Ein Haus")
    put(api, "target_side", "en.txt", "A house")
    put(api, "source_text", "more.txt", "Ein Dach")
    texts = parallel_sources({"en:de": [("A cat", "Eine Katze"), ("This book", "هذا كتاب")]})
    for _ in range(2):
        api.project.files.take(
            ("de", "en"), {"de": Source.of(["Ein Tor", "Ein Garten."])}, [], texts
        )
    assert api.run("index")["error"] == ""
    uses = {"pferd": 6, "garten": 2, "haus": 1, "dach": 1, "katze": 1, "tor": 1, "كتاب": 1}
    assert {word: api.get("lookup", word=word)["uses"] for word in uses} == uses


def test_text_that_could_not_be_read_beside_the_projects_is_refused(new):
    new.client.delete("/api/files/source_text")
    put(new, "source_text", "MAT.usfm", "\\id MAT\n\\c 1\n\\v 1 Ein Vers.\n")
    new.client.patch("/api/files/target_text", json={"encoding": "cp1252"})
    for code in ("toy", "en"):
        with pytest.raises(InputError, match="Add it on the page"):
            new.project.files.take(("toy", "en"), {code: Source.of(["é"])}, [], [])


def test_a_file_of_the_same_name_does_not_destroy_the_earlier(new):
    for data in (b"first", b"second", b"second"):
        assert put(new, "dictionary", "d.tsv.gz", data).status_code == 200
    files = new.project.files
    assert [path.read_bytes() for path in files.of("dictionary")] == [b"second"]
    assert [path.read_bytes() for path in files.of("replaced")] == [b"first"]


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
    assert api.client.get("/api/export/lift").headers["Already-Listed"] == "1"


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
