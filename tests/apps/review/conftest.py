"""A small project whose answers are known, in this process or behind the real command."""

import signal
import subprocess
import sys
from contextlib import ExitStack, closing

import numpy as np
import pytest

from isogloss import Space
from isogloss.formats.sources import Source
from isogloss.inputs.parallel import parallel_sources
from isogloss.space.language import Language
from isogloss.space.models import Models
from isogloss.text.lexicon import Lexicon

# Each word, the one that it means, and its count. The first three are in the dictionary.
WORDS = [
    ("der", "the", 900),
    ("hund", "dog", 300),
    ("sieht", "sees", 200),
    ("pferd", "horse", 100),
    ("bäume", "trees", 90),
    ("pferde", "horse", 80),
    ("garten", "garden", 70),
    ("كتاب", "book", 60),
    ("<img/src=x/onerror=alert(1)>", "=1+1", 50),
    ("kindergarten", "school", 40),
]
SENTENCES = [
    ("Der Hund sieht Bäume.", "The dog sees trees."),
    ("Der Hund sieht Garten!", "The dog sees garden!"),
    ("Der Hund sieht Pferde", "The dog sees horse"),
    *[("Der Pferd sieht der Hund.", "The horse sees the dog.")] * 3,
    *[("Der Pferd sieht <b>Bäume</b>", "The steed sees <b>trees</b>")] * 2,
    ("هذا كتاب", "This book"),
]


@pytest.fixture
def garden(tmp_path):
    """The folder of a space of `WORDS`, with `SENTENCES` beside it in de.txt and en.txt."""
    english = list(dict.fromkeys(meaning for _, meaning, _ in WORDS))
    german, meanings, counts = map(list, zip(*WORDS, strict=True))
    axes = np.eye(len(english), dtype=np.float32)
    languages = {
        "de": Language(german, axes[[*map(english.index, meanings)]], counts=np.array(counts)),
        "en": Language(english, axes),
    }
    lexicon = Lexicon.of(word[:2] for word in WORDS[:3])
    space = Space(languages, {"method": "planted"}, {("de", "en"): lexicon})
    space.models = Models(lemmas={"de": {"pferde": "pferd"}})  # Ten words can teach no morphology.
    space.save(tmp_path / "space")
    for code, lines in zip(languages, zip(*SENTENCES, strict=True), strict=True):
        (tmp_path / f"{code}.txt").write_text("\n".join(lines), "utf-8")
    return tmp_path / "space"


class Api:
    """Asks what the page would ask."""

    def __init__(self, project, tab=""):
        from isogloss.apps.review.web import create_app

        self.project, self.client = project, create_app(project).test_client()
        self.client.environ_base["HTTP_TAB"] = tab

    def in_tab(self, tab):
        return Api(self.project, tab)

    def get(self, path, **values):
        response = self.client.get(f"/api/{path}", query_string=values)
        assert response.status_code == 200, response.text
        return response.json if response.is_json else response.data

    def post(self, path, body):
        return self.client.post(f"/api/{path}", json=body)

    def words(self, **query):
        return [row["word"] for row in self.get("words", **query)["words"]]

    def seen(self, word):
        return {key: self.get("word", word=word)[key] for key in ("word", "revision")}

    def decide(self, word, state, translation="", **more):
        card = self.get("word", word=word)
        shown = {"kind": "lexeme", "forms": [form for form, _ in card["forms"]]}
        decision = self.seen(word) | shown | {"state": state, "translation": translation} | more
        response = self.post("decisions", [decision])
        assert response.status_code == 200, response.text

    def undo(self, way="undo"):
        return self.post(way, self.get("status")[way]["action"])

    def learn(self):
        while self.project.learner.step():
            pass
        assert self.get("status")["learning"]["error"] == ""

    def add(self, name, data, folder="dropped"):
        values = {"folder": folder, "name": name}
        return self.client.put("/api/files", query_string=values, data=data)

    def files(self):
        return {each["name"]: each for each in self.get("setup")["files"]}

    def correct(self, name, **changes):
        file = self.files()[name]
        reading = file["reading"] | {"is_guessed": False} | changes
        self.client.patch("/api/files", json={"keys": [file["key"]], "reading": reading})

    def remove(self, *names):
        self.client.delete("/api/files", json=[self.files()[name]["key"] for name in names])

    def run(self, kind):
        self.project.start(kind).wait()
        return self.get("status")["job"]


@pytest.fixture
def open_project():
    pytest.importorskip("flask")
    from isogloss.apps.review.project import Project

    with ExitStack() as stack:
        yield lambda folder: Api(stack.enter_context(closing(Project(folder, threads=1))))


@pytest.fixture
def api(open_project, garden):
    api = open_project(garden.with_name("project"))
    api.project.use_space(garden)
    api.project.name_languages("de", "en")
    corpora, texts = {"de": Source.of(["Ein Garten."])}, parallel_sources({"de:en": SENTENCES})
    api.project.files.take(("de", "en"), corpora, [], texts)
    assert api.run("index")["error"] == ""
    return api


@pytest.fixture
def serve(tmp_path):
    """Starts `isogloss review` on a free port of this machine, and returns its process."""
    pytest.importorskip("flask")
    pytest.importorskip("waitress")
    started = []

    def start(*arguments):
        command = ["-m", "isogloss", "review", "--port=0", "--threads=1", *map(str, arguments)]
        process = subprocess.Popen(
            [sys.executable, *command],
            stdout=subprocess.PIPE,
            text=True,
            cwd=tmp_path,
            # A shell's background job would otherwise pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        process.address = process.stdout.readline().strip()
        assert process.address.startswith("http://127.0.0.1:")
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()
