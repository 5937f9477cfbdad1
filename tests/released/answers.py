"""The questions that are put to the stored files, by the release that made them and by today's."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

# Known and unseen words. "ft" has fastText's hashes, a map, no counts, and keeps its case.
PAIRS = [("toy", "en"), ("en", "toy"), ("ft", "en")]


def words_of(space, code):
    known = space[code].words[10:60:10]
    return [*known, known[0].upper(), known[1] + "é", known[2] + known[3]]


def of_space(space):
    answers = {"metadata": space.metadata, "dictionary": list(space.lexicons["toy", "en"])}
    for source, target in PAIRS:
        words = words_of(space, source)
        answers[source] = {
            "words": space[source].words,
            "counts": space[source].counts,
            "known": [space.knows(word, source) for word in words],
            "vectors": [space.vector(word, source) for word in words],
            "embedded": space.embed(" ".join(words), source),
            "translations": [
                [[each.word, each.score, each.in_dictionary, each.confidence] for each in found]
                for found in space.translate_all(words, source, target, 2)
            ],
        }
    return plain(answers)


def of_vectorizer(path):
    vectorizer = pickle.loads(Path(path).read_bytes())
    texts = Path("documents.txt").read_text("utf-8").splitlines()
    return plain(vectorizer.transform(texts))


def of_classifier():
    command = "classify label space --classifier classifier.json --documents toy=documents.txt"
    printed = subprocess.check_output(
        [sys.executable, "-m", "isogloss", *command.split(), "--json"]
    )
    return [json.loads(line) for line in printed.splitlines()]


def plain(value):
    return json.loads(json.dumps(value, default=lambda each: np.asarray(each).tolist()))
