"""Search, topics and mining on the five small languages, and Swahili news topics.

python benchmarks/sentences.py DATA [PART ...] --keep FOLDER [--split dev] [--languages lug ...]

Parts: scores, chances, labse, mining, feeding, news, speed, million. Spaces stay in FOLDER,
which benchmarks/words.py may share.
"""

import argparse
import lzma
import time
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import MODEL, SMALL_LANGUAGES, command, header, read_lines, row, small_inputs
from words import trained

import isogloss
from isogloss.core.threads import limited_to
from isogloss.formats.vectors.encoders import Encoder

LABSE = "sentence-transformers/LaBSE"
PILE = 1000  # Whole pairs to mine, and as many lines of each language that have no partner.
# Whole pairs, those that have lost half of a side, and those in which that half is another's.
MIXTURES = (
    (PILE, 0, 0),
    (100, 0, 0),
    (0, 0, 0),
    (700, 300, 0),
    (970, 30, 0),
    (0, 30, 0),
    (700, 0, 300),
)
ENOUGH_TO_MINE = "lug", "amh"  # They have the lines for both splits.

Pairs = list[tuple[str, str]]


def topics_file(options: argparse.Namespace, code: str, split: str | None = None) -> Path:
    return options.data / "lowres" / code / f"topics.{split or options.split}.tsv"


def texts_of(path: Path) -> list[str]:
    return [line.split("\t")[1] for line in read_lines(path)]


def pool(options: argparse.Namespace) -> list[str]:
    return read_lines(options.data / "lowres/en/sentences.pool.txt")


def queries(options: argparse.Namespace, code: str) -> Pairs:
    if options.split == "dev":
        return list(zip(*(texts_of(topics_file(options, c)) for c in (code, "en")), strict=True))
    lines = read_lines(options.data / "lowres" / code / "sentences.test.tsv")
    return [(query, answer) for query, answer in (line.split("\t") for line in lines)]


def english_topics(options: argparse.Namespace) -> list[dict[str, Path]]:
    return [{"en": topics_file(options, "en", split)} for split in ("train", "dev")]


def score_row(name: str, scores: list[float]) -> None:
    row(name, *scores, float(np.mean(scores)))


def labelled_right(
    space: isogloss.Space, classifier: object, code: str, path: Path, **how: int
) -> float:
    """The accuracy of `classify label`. A document that gets no label is wrong."""
    gold = [line.split("\t")[0] for line in read_lines(path)]
    found = isogloss.label_documents(space, classifier, {code: texts_of(path)}, **how)
    return 100 * float(np.mean([a.label == b for a, b in zip(found, gold, strict=True)]))


def scores(options: argparse.Namespace) -> None:
    spaces = {code: trained(options, code, "all") for code in options.languages}

    def retrieval(code: str, vectors_only: bool) -> float:
        given = spaces[code], queries(options, code), code, "en"
        return isogloss.evaluate_retrieval(
            *given, documents=pool(options), vectors_only=vectors_only
        ).p_at_1

    def topics(code: str, taught: bool, language: str, **how: int) -> float:
        corpus = {code: small_inputs(options.data, code)["corpora"][code]} if taught else None
        classifier = isogloss.fit_classifier(spaces[code], *english_topics(options), corpus=corpus)
        return labelled_right(
            spaces[code], classifier, language, topics_file(options, language), **how
        )

    header("Retrieval", *spaces, "Mean")
    score_row("`search`", [retrieval(code, False) for code in spaces])
    score_row("`--vectors-only`", [retrieval(code, True) for code in spaces])
    header("Topics", *spaces, "Mean")
    score_row("`classify`, with `--corpus`", [topics(code, True, code) for code in spaces])
    score_row("Without", [topics(code, False, code) for code in spaces])
    score_row("And `--no-translate`", [topics(c, False, c, translate=False) for c in spaces])
    score_row("On the English originals", [topics(code, False, "en") for code in spaces])


def chances(options: argparse.Namespace) -> None:
    """How often `classify label` is right, by its probability, over all the languages."""
    found = []
    for code in options.languages:
        space, path = trained(options, code, "all"), topics_file(options, code)
        classifier = isogloss.fit_classifier(space, *english_topics(options))
        labelled = isogloss.label_documents(space, classifier, {code: texts_of(path)})
        gold = [line.split("\t")[0] for line in read_lines(path)]
        found += [(a.probability or 0, a.label == b) for a, b in zip(labelled, gold, strict=True)]
    header("Fifth, by probability", "Mean probability", "Accuracy")
    for number, fifth in enumerate(np.array_split(sorted(found, reverse=True), 5), 1):
        row(number, *(100 * fifth.mean(axis=0)).tolist())


def labse(options: argparse.Namespace) -> None:
    """It has the same classifier as a space, but no unlabelled text."""
    encoder, documents = Encoder(LABSE, bfloat16=options.bfloat16), pool(options)
    known: dict[str, np.ndarray] = {}

    def vectors(texts: list[str]) -> np.ndarray:
        new = list(dict.fromkeys(text for text in texts if text not in known))
        known.update(zip(new, encoder.embed(new), strict=True))
        return np.array([known[text] for text in texts])

    def retrieval(code: str) -> float:
        asked, answers = map(list, zip(*queries(options, code), strict=True))
        found = (vectors(asked) @ vectors(documents).T).argmax(axis=1)
        return 100 * float(np.mean(np.array(documents)[found] == answers))

    def topics(code: str, centre: bool) -> float:
        (train, dev), test = english_topics(options), {code: topics_file(options, code)}
        files = {"train": train["en"], "dev": dev["en"]} | test
        features = {role: vectors(texts_of(path)) for role, path in files.items()}
        return isogloss.evaluate_classification(
            None, train, dev, test, features=features, centre=centre
        ).accuracy

    header("LaBSE", *options.languages, "Mean")
    score_row("Retrieval", [retrieval(code) for code in options.languages])
    score_row("Topics", [topics(code, False) for code in options.languages])
    score_row("Topics, centred", [topics(code, True) for code in options.languages])


def held_out(options: argparse.Namespace, code: str, split: str) -> tuple[Pairs, Pairs]:
    """Return the lines to mine, and the others. The two splits mine different lines."""
    sides = small_inputs(options.data, code)["parallel"].values()
    lines = list(zip(*map(read_lines, sides), strict=True))
    start = 3 * PILE * (split == "dev")
    held = lines[start : start + 3 * PILE]
    seen = {text for pair in held for text in pair}
    return held, [pair for pair in lines if seen.isdisjoint(pair)]


def halved(
    pair: tuple[str, str], number: int, other: tuple[str, str] = ("", "")
) -> tuple[str, str]:
    """Either side in turn loses its first or its second half, and gets that of ``other``."""
    texts, side = list(pair), number % 2
    first, second = (each[side].split() for each in (pair, other)[:: -1 if number % 4 < 2 else 1])
    texts[side] = " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
    return texts[0], texts[1]


class Piles(NamedTuple):
    """What to mine, with the ``whole`` translations in it, and the ``partial`` ones."""

    documents: dict[str, list[str]]
    whole: set[tuple[str, str]]
    partial: set[tuple[str, str]]


def piles(held: Pairs, code: str, whole: int = PILE, cut: int = 0, changed: int = 0) -> Piles:
    """The pairs come from the first third of the lines. Each pile has another to itself."""
    held, third = [(own.strip(), english.strip()) for own, english in held], len(held) // 3
    halves = [*map(halved, held[whole : whole + cut], count())]
    spare = held[third : 2 * third], held[2 * third :]  # Each has a side that is in no pile.
    others = [(a[0], b[1]) for b, a in zip(*spare, strict=True)]
    spliced = [*map(halved, held[whole + cut : whole + cut + changed], count(), others)]
    paired, order = held[:whole] + halves + spliced, np.random.default_rng(0).permutation
    own, english = paired + held[third : 2 * third], paired + held[2 * third :]
    documents = {
        code: [own[at][0] for at in order(len(own))],
        "en": [english[at][1] for at in order(len(english))],
    }
    return Piles(documents, set(held[:whole]), set(halves + spliced))


def mining_space(options: argparse.Namespace, code: str, split: str) -> isogloss.Space:
    rest = held_out(options, code, split)[1]
    return trained(options, code, f"mining-{split}", parallel={f"{code}:en": rest})


def mining(options: argparse.Namespace) -> None:
    """A pair that has lost or changed half of a sentence is no translation."""
    for code in (each for each in options.languages if each in ENOUGH_TO_MINE):
        held = held_out(options, code, options.split)[0]
        space = mining_space(options, code, options.split)
        header(
            f"{code}: whole", "Cut", "Changed", "Found", "Partial", "Mean score", "Precision", "F1"
        )
        for sizes in MIXTURES:
            documents, whole, partial = piles(held, code, *sizes)
            found = isogloss.mine(space, documents)
            right, size = 100 * sum(each.texts in whole for each in found), max(len(found), 1)
            counts = *sizes, len(found), sum(each.texts in partial for each in found)
            sure = 100 * sum(each.score for each in found) / size
            row(*counts, sure, right / size, 2 * right / (size + len(whole)))


def feeding(options: argparse.Namespace) -> None:
    held, rest = held_out(options, "lug", options.split)
    before = mining_space(options, "lug", options.split)
    mined = [each.texts for each in isogloss.mine(before, piles(held, "lug").documents)]
    after = trained(options, "lug", f"fed-{options.split}", parallel={"lug:en": rest + mined})
    words = options.data / "lowres/lug" / f"words.{options.split}.tsv"
    header("Parallel lines", "Words, P@1", "`search`", "`--vectors-only`")
    for lines, space in ((len(rest), before), (len(rest + mined), after)):
        given = space, queries(options, "lug"), "lug", "en"
        found = (
            isogloss.evaluate_retrieval(*given, documents=pool(options), vectors_only=only).p_at_1
            for only in (False, True)
        )
        row(lines, isogloss.evaluate_translation(*given[:1], words, *given[2:]).p_at_1, *found)


def news(options: argparse.Namespace) -> None:
    folder = options.data / "news"
    corpora = {code: folder / f"{code}.txt" for code in ("sw", "en")}
    train, dev = ({"en": folder / f"topics.en.{split}.tsv"} for split in ("train", "dev"))
    test = {"sw": folder / "topics.sw.test.tsv"}
    if not ((kept := options.keep / "sw") / "space.json").exists():
        dictionary, model = {"sw:en": folder / "sw-en.train.tsv"}, {"en": MODEL}
        isogloss.train(corpora, dictionary, pretrained=model, out=kept, threads=options.threads)
    found = [
        isogloss.evaluate_classification(isogloss.load(kept), train, dev, test, corpus=corpus)
        for corpus in (None, {"sw": corpora["sw"]})
    ]
    header("English dev", "Swahili, without `--corpus`", "With")
    row(found[0].dev_accuracy, *(each.accuracy for each in found))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def speed(options: argparse.Namespace) -> None:
    """Both are loaded first. A space reads 20,000 sentences once, and LaBSE 200 of them."""
    encoder = Encoder(LABSE, bfloat16=options.bfloat16)
    header("Sentences a second", "`encode`", "LaBSE", "Ratio")
    for code in options.languages:
        texts = read_lines(small_inputs(options.data, code)["corpora"][code])[:20_000]
        space, some = trained(options, code, "all"), texts[:: len(texts) // 200]
        space.encode(texts[0], code)
        encoder.embed(texts[:1])
        ours = len(texts) / seconds(lambda: space.encode(texts, code))  # noqa: B023
        theirs = len(some) / seconds(lambda: encoder.embed(some))  # noqa: B023
        row(code, round(ours), theirs, round(ours / theirs))


def million(options: argparse.Namespace) -> None:
    """The documents are runs of 20 words of the English corpus, which overlap.

    Run it before other parts: a command's peak memory counts from that of this process.
    """
    space, folder = trained(options, "lug", "all"), options.keep / f"index-{options.documents}"
    corpus, file = small_inputs(options.data, "lug")["corpora"]["en"], folder.with_suffix(".txt")
    with (
        lzma.open(corpus, "rt", encoding="utf-8") as lines,
        file.open("w", encoding="utf-8") as out,
    ):
        blocks = iter(lambda: "".join(lines.readlines(100_000)).split(), [])
        runs = (" ".join(b[at : at + 20]) + "\n" for b in blocks for at in range(0, len(b), 8))
        out.writelines(islice(runs, options.documents))
    asked = [query for query, _ in queries(options, "lug")][:21]
    arguments = "search", options.keep / "lug", "--from=lug", "--to=en", f"--index={folder}"
    building = command(*arguments, f"--documents={file}", asked[0])
    peak = command(*arguments, *asked).megabytes
    index = isogloss.load_index(folder)
    ours = [seconds(lambda: isogloss.search(space, q, index, "lug", "en")) for q in asked]  # noqa: B023
    matrix, vectors = index.vectors(slice(None)), space.encode(asked, "lug")
    bare = [seconds(lambda: matrix @ vector) for vector in vectors]  # noqa: B023
    header("Documents", "Indexing, s", "Its MB", "A query, ms", "Bare product, ms", "Ratio", "MB")
    times = 1000 * float(np.median(ours)), 1000 * float(np.median(bare))
    row(len(index), building.seconds, building.megabytes, *times, times[0] / times[1], peak)


def main() -> None:
    parts = {p.__name__: p for p in (million, scores, chances, labse, mining, feeding, news, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--languages", nargs="+", default=SMALL_LANGUAGES)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--bfloat16", action="store_true", help="for LaBSE")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    with limited_to(options.threads):
        for part in options.parts:
            parts[part](options)


if __name__ == "__main__":
    main()
