"""Labelled documents in the words of the planted space."""

import numpy as np

TOPICS = ("farm", "sea", "town")


def documents(code, count, seed):
    """Each topic draws on five words of its own, and all share the rest."""
    random = np.random.default_rng(seed)
    rows = []
    for number in range(count):
        topic = number % len(TOPICS)
        words = [*random.integers(5 * topic, 5 * topic + 5, 12), *random.integers(15, 60, 4)]
        rows.append((TOPICS[topic], " ".join(f"{code}{word}" for word in words)))
    return rows


def write_table(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def write_task(folder):
    """Write train.tsv and dev.tsv in en, and test.tsv in de."""
    for seed, (name, code) in enumerate({"train": "en", "dev": "en", "test": "de"}.items()):
        write_table(folder / f"{name}.tsv", [("label", "text"), *documents(code, 60, seed)])


def sentences(code, count, words=1900):
    """Lines of 6 to 14 words. The same line of each language has the same numbers."""
    random = np.random.default_rng(0)
    rows = [random.integers(words, size=random.integers(6, 15)) for _ in range(count)]
    return [" ".join(f"{code}{word}" for word in row) for row in rows]
