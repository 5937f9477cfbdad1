"""The questions that are put to the stored files, by the release that made them and by today's.

They use only the public interface, and paths from inside a release's folder.
"""

import http.client
import json
import pickle
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np

import isogloss

DIRECTIONS = [("toy", "en"), ("en", "toy")]


def lines(name):
    return Path(name).read_text("utf-8").splitlines()


def words_of(space, code):
    """Known and unseen words."""
    known = space[code].words[10:60:10]
    return [*known, known[0].upper(), known[1] + "é", known[2] + known[3]]


def of_language(space, code, more=()):
    words = [*words_of(space, code), *more]
    found = {
        "words": space[code].words,
        "known": [space.knows(word, code) for word in words],
        "vectors": [space.vector(word, code) for word in words],
        "embedded": space.embed(" ".join(words), code),
    }
    return plain(found)


def entries(space, words):
    """The pairs of the dictionary for these words of toy."""
    words = sorted(set(words))
    lists = space.translate_all(words, "toy", "en", 20)
    pairs = ([w, each] for w, found in zip(words, lists, strict=True) for each in found)
    return sorted([word, each.word] for word, each in pairs if each.in_dictionary)


def rare_words(space, source, target):
    """The words outside the vocabulary. Only those that `induce` lists have a count."""
    near = space.neighbours(space[source].words[0], source, 10_000, min_count=1)
    entries = isogloss.induce(space, source, target, k=1, min_count=1)
    forms = (form for e in entries for form in getattr(e, "forms", [(e.word, e.count)]))
    counts = {space[source].spell(word): count for word, count in forms}
    vocabulary = set(space[source].words)
    return {word: counts.get(word) for word in sorted({each.word for each in near} - vocabulary)}


def p_at_1(space, gold, also_right=()):
    """For each direction, with no help from the dictionary's entries."""
    scores = {}
    for (source, target), step in zip(DIRECTIONS, (1, -1), strict=True):
        pairs = {tuple(pair[::step]) for pair in (*gold, *also_right)}
        words = sorted({pair[::step][0] for pair in gold})
        lists = space.translate_all(words, source, target, 1, vectors_only=True)
        best = {(w, each.word) for w, found in zip(words, lists, strict=True) for each in found}
        scores[f"{source}:{target}"] = round(100 * len(best & pairs) / len(words), 2)
    return scores


def of_pickle(path):
    model, texts = pickle.loads(Path(path).read_bytes()), lines("documents.txt")
    if hasattr(model, "predict"):
        return plain({"labels": model.predict(texts), "chances": model.predict_proba(texts)})
    return plain(model.transform(texts))


def of_classifier(printed, name="classifier.json"):
    """``printed`` runs the command line, and returns its output."""
    command = f"classify label space --classifier {name} --documents toy=documents.txt --json"
    return [json.loads(line) for line in printed(*command.split()).splitlines()]


def of_tagger(space, tagger):
    texts = {"toy": "documents.txt", "en": "queries.txt"}
    return {
        code: [" ".join(each.tags) for each in isogloss.label_tokens(space, tagger, {code: path})]
        for code, path in texts.items()
    }


def of_index(space, index):
    """Each query is the translation of the document on the same line."""
    asked = space, lines("queries.txt"), index, "en", "toy"
    nearest = isogloss.search(*asked, k=2, vectors_only=True)
    best = isogloss.search(*asked, k=1)
    return {
        "nearest": plain([[[m.line, m.text, m.score] for m in found] for found in nearest]),
        "right": sum(found[0].line == line for line, found in enumerate(best, 1)),
    }


@contextmanager
def reviewing(folder):
    """Run `isogloss review`, and yield a function that asks it what its page would ask."""
    command = [sys.executable, "-m", "isogloss", "review", folder, "--port=0", "--threads=1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:

        def ask(path, body=None, **query):
            with closing(http.client.HTTPConnection(address.netloc, timeout=60)) as connection:
                method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
                connection.request(method, f"{address.path}api/{path}?{urlencode(query)}", data)
                response = connection.getresponse()
                text = response.read().decode()
            assert response.status == 200, text
            return text if path.startswith("export") else json.loads(text)

        try:
            address = urlsplit(server.stdout.readline().strip())
            deadline = time.monotonic() + 300  # Kernels may have to be compiled.
            while not (status := ask("status"))["ready"]:
                assert not status["job"]["error"] and time.monotonic() < deadline, status
                time.sleep(0.05)
            yield ask
        finally:
            server.kill()


def of_review(ask, words):
    """What the person gave and decided. Suggestions and the queue can be made anew."""
    status, cards = ask("status"), {word: ask("word", word=word) for word in words}
    fields = "state", "translation", "headword", "note", "history"
    return {
        "languages": status["languages"],
        "tally": {state: status["tally"][state] for state in ("accepted", "rejected", "deferred")},
        "files": _by_role(ask("setup")),
        "decisions": {word: {key: card[key] for key in fields} for word, card in cards.items()},
        "uses": ask("lookup", word=words[0])["uses"],
        "exported": ask("export/sfm").splitlines(),
    }


def _by_role(setup):
    """The first release kept one reading for each role."""
    if "kinds" in setup:
        return setup["kinds"]
    roles = "dictionary", "source_side", "target_side", "both_sides", "source_text", "target_text"
    usual = {"encoding": "utf-8", "reversed": False, "tiers": ""}
    found = {role: usual | {"files": []} for role in roles}
    for each in setup["files"]:
        own = found[each["reading"]["role"]]
        own |= {key: each["reading"][key] for key in usual}
        own["files"].append([each["name"], each["size"]])
    return found


def plain(value):
    """As JSON would hold it, with no more digits than the tests compare."""
    text = json.dumps(value, default=lambda each: np.asarray(each).tolist())
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


def write(name, content):
    """One line for each part."""
    parts = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in content.items()]
    Path(name).write_text("{\n" + ",\n".join(parts) + "\n}\n")
