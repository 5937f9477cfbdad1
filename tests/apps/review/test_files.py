"""A project's files: taken in, read, and refused in the page's own words."""

import io
import threading
import zipfile
from random import Random

import pytest

import isogloss
from isogloss.apps.review import contents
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


def put(api, role, name, data):
    return api.add(name, data, role)


@pytest.fixture
def empty(open_project, tmp_path):
    api = open_project(tmp_path / "project")
    api.client.put("/api/languages", json=["toy", " English"])
    assert api.project.pair == ("toy", "en")
    return api


def roles(api):
    return {name: each["reading"]["role"] for name, each in api.files().items()}


def book(code, pairs, language):
    verses = (f"\\v {number} {pair.text(language)}\n" for number, pair in enumerate(pairs, 1))
    return f"\\id {code}\n\\c 1\n{''.join(verses)}"


def table(rows):
    return "".join(f"{left}\t{right}\n" for left, right in rows)


@pytest.mark.parametrize("name", ["../up.txt", "..", "a\\b.txt", "C:x", "", "a\0", "x" * 300])
def test_a_name_that_is_no_plain_name_is_refused(new, tmp_path, name):
    before = sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert put(new, "dictionary", name, "a\tb").status_code == 400
    assert sorted(path for path in tmp_path.rglob("*") if path.is_file()) == before


def test_dropped_files_are_told_apart_and_all_are_read(empty, toy):
    pairs = toy.parallel
    with zipfile.ZipFile(more := io.BytesIO(), "w") as archive:
        archive.writestr("MRK.usfm", book("MRK", pairs[100:200], "toy"))
    given = {
        "en-MAT.usfm": (book("MAT", pairs[:100], "en"), "target_side"),
        "en-MRK.usfm": (book("MRK", pairs[100:200], "en"), "target_side"),
        "MAT.usfm": (book("MAT", pairs[:100], "toy"), "source_side"),
        "more.zip": (more.getvalue(), "source_side"),
        "story.txt": ("\n".join(each.text("toy") for each in pairs[200:250]), "source_side"),
        "a story.txt": ("\n".join(each.text("en") for each in pairs[200:250]), "target_side"),
        "news.txt": ("\n".join(toy.corpora["toy"][:70]), "source_text"),
        "both.txt": (table((e.text("en"), e.text("toy")) for e in pairs[250:300]), "both_sides"),
        "own first.tsv": (table(toy.dictionary[::2]), "dictionary"),
        "คำ é.txt": (table(e[::-1] for e in toy.dictionary[1::2]).encode("utf-16"), "dictionary"),
        "scan.pdf": (b"%PDF-1.4", "unused"),
    }
    for name, (data, _) in given.items():
        empty.add(name, data)
    assert roles(empty) == {name: role for name, (_, role) in given.items()}
    files = empty.files()
    assert {name for name in files if files[name]["reading"]["reversed"]} == {
        "both.txt",
        "คำ é.txt",
    }
    assert "PDF cannot be read" in files["scan.pdf"]["problem"]
    assert empty.run("read")["error"] == ""
    reading = empty.get("setup")["reading"]
    assert reading["sentence_pairs"] == 300
    assert sum(each["usable_pairs"] > 10 for each in reading["dictionaries"]) == 2

    empty.correct("MAT.usfm", role="target_side")
    empty.correct("en-MAT.usfm", role="source_side")
    empty.correct("own first.tsv", reversed=True)
    assert "looks like English" in empty.files()["en-MAT.usfm"]["doubt"]
    assert "read as toy looks like English" in empty.files()["own first.tsv"]["doubt"]
    empty.remove("own first.tsv")
    empty.add("own first.tsv", given["own first.tsv"][0])
    assert not empty.files()["own first.tsv"]["reading"]["reversed"]


def test_a_dictionary_of_another_language_is_left_out_unless_a_person_insists(new):
    words = ("".join(Random(at).choices("qwxyøæ", k=6)) for at in range(300))
    new.add("other.tsv", table((word, "dog") for word in words))
    assert (
        roles(new)["other.tsv"] == "unused" and "not look like" in new.files()["other.tsv"]["doubt"]
    )
    new.correct("other.tsv", role="dictionary")
    assert roles(new)["other.tsv"] == "dictionary"


def test_an_old_encoding_is_a_question_with_examples(empty):
    empty.add("d.csv", "собака,dog\nвода,water\n".encode("cp1251"))
    assert ["cp1251", "собака,dog"] in empty.files()["d.csv"]["spellings"]
    assert roles(empty)["d.csv"] == "unused" and "letters" in empty.files()["d.csv"]["problem"]
    empty.correct("d.csv", encoding="cp1251", is_guessed=True)
    assert roles(empty)["d.csv"] == "dictionary"
    assert empty.files()["d.csv"]["sample"] == ["вода", "water"]


def test_a_lexicons_examples_are_used_and_its_words_do_not_pass_for_sentences(new):
    new.add("d.sfm", "\\lx hund\n\\ge dog\n\\xv Der Hund sieht\n\\xe The dog sees\n")
    assert new.files()["d.sfm"]["examples"] == 1
    assert contents.all_pairs(new.project.files, ("toy", "en")) == [
        ("Der Hund sieht", "The dog sees", "")
    ]
    new.correct("d.sfm", role="both_sides", tiers="lx:ge")
    assert "single words" in new.files()["d.sfm"]["doubt"]


def test_word_documents_give_their_text_and_their_tables(empty, toy):
    docx = pytest.importorskip("docx")
    story, words = docx.Document(), docx.Document()
    for line in toy.corpora["toy"][:20]:
        story.add_paragraph(line)
    words.add_heading("Our words")
    grid = words.add_table(0, 2)
    for pair in [("dog", "hund"), ("water\nrain", "wasser"), ("fire", 'das "Feuer"')]:
        for cell, text in zip(grid.add_row().cells, pair, strict=True):
            cell.text = text
    for name, document in ("story.docx", story), ("words.docx", words):
        document.save(data := io.BytesIO())
        empty.add(name, data.getvalue())
    empty.add("cut.docx", data.getvalue()[:900])
    found = {name: (e["reading"]["role"], e["count"]) for name, e in empty.files().items()}
    assert found == {
        "story.docx": ("source_text", 20),
        "words.docx": ("dictionary", 4),
        "cut.docx": ("unused", 0),
    }
    assert empty.files()["words.docx"]["reading"]["reversed"]
    assert "damaged" in empty.files()["cut.docx"]["problem"]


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


def test_a_newer_file_takes_the_place_of_the_earlier_and_does_not_destroy_it(new, toy):
    first, second = table(toy.dictionary[:80]), table(toy.dictionary[:90])
    for folder, data in ("a", first), ("b", second), ("b", second):
        assert new.add("d.tsv", data, folder).status_code == 200
        new.files()
    assert [each.path.read_text("utf-8") for each in new.project.files.of("dictionary")] == [second]
    kept = (new.project.files.folder / "replaced").glob("*/*")
    assert [path.read_text("utf-8") for path in kept] == [first]


def test_what_is_missing_is_named(new):
    put(new, "source_side", "one.txt", "Ein Satz.")
    assert "only one side" in new.run("train")["error"]
    assert "nothing to review yet" in new.client.get("/api/words").json["error"]


def test_writing_systems_are_named_once_for_reading_and_for_export(api):
    put(api, "dictionary", "lexicon.lift", LIFT)
    api.decide("hund", "accepted", "dog; hound")
    error = api.client.get("/api/export/lift").json["error"]
    assert "qaa-x-two" in error and "say which is which" in error
    assert ["qaa-x-two", "hunt"] in api.files()["lexicon.lift"]["tiers"]
    api.correct("lexicon.lift", tiers="qaa-x-one:en")
    added = api.get("export/lift").decode()
    assert 'guid="g1"' in added and "hound" in added and ">dog<" not in added
    assert api.client.get("/api/export/lift").headers["Already-Listed"] == "1"


def test_languages_cannot_change_under_decisions(api):
    assert "from de to en" in api.client.put("/api/languages", json=["en", "de"]).json["error"]


def test_training_again_learns_the_decisions_and_takes_a_corrected_code(empty, toy):
    empty.project.database.set(training={"dim": 32, "epochs": 2})
    empty.add("both.tsv", table((each.text("toy"), each.text("en")) for each in toy.parallel[:300]))
    empty.add("d.tsv", table(listed := toy.dictionary[:3]))
    assert empty.run("train")["error"] == ""
    row = empty.get("words", kind="lexeme")["words"][0]
    empty.decide(row["word"], "accepted", row["suggestion"])
    empty.post("decisions", [empty.seen(listed[0][0]) | {"retired": [listed[0][1]]}])
    key = empty.files()["both.tsv"]["key"]
    seen = {"key": key, "number": 0, "line": toy.parallel[0].text("toy"), "revision": 0}
    typed = {"place": 0, "typed": {"morphemes": "", "gloss": "DEM"}}
    assert empty.post("glosses", seen | {"analyses": [typed]}).status_code == 200
    empty.client.put("/api/languages", json=["qaa", "en"])
    empty.add("more.txt", toy.corpora["toy"][0])
    assert [name for name, each in empty.files().items() if each["is_new"]] == ["more.txt"]
    assert empty.run("train")["error"] == ""
    space = isogloss.load(empty.project.space_folder)
    assert set(space.lexicons["qaa", "en"]) == {(row["word"], row["suggestion"]), *listed[1:]}
    assert isogloss.gloss(space, seen["line"], "qaa", "en")[0][0].gloss == "DEM"
    for _ in range(3):
        empty.undo()
    empty.learn()
    card = empty.get("word", word=row["word"])
    assert (card["state"], card["queued"], card["suggestions"][0]["listed"]) == (
        "waiting",
        1,
        False,
    )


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
    assert new.get("setup")["unfinished"]
    assert put(new, "dictionary", "d.tsv", "a\tb").status_code == 200


def test_a_pretrained_model_takes_the_place_of_text_in_the_gloss_language(new, toy, tmp_path):
    new.project.files.remove("target_text/text.txt")
    put(new, "dictionary", "d.tsv", "".join(f"{a}\t{b}\n" for a, b in toy.dictionary))
    assert "text in each language" in new.run("read")["error"]
    words = sorted({meaning for _, meaning in toy.dictionary})
    rows = (f"{word} {at % 7} {at % 5} 1\n" for at, word in enumerate(words))
    (tmp_path / "en.vec").write_text("".join(rows))
    new.client.put("/api/pretrained", json=f" {tmp_path / 'en.vec'} ")
    assert new.run("read")["error"] == ""
    assert new.get("setup")["reading"]["pretrained"] == {"en": "en.vec"}
