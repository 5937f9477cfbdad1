"""Measures the default method on the novels.

Parts: race, random_words, three_languages.
python benchmarks/auto.py DATA [PART ...] [--keep FOLDER]
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

import numpy as np
from harness import command, gensim, german_inputs, header, plain_novels, row

import isogloss
from isogloss.evaluate.translation import Precision
from isogloss.pipeline.plan import plan_run
from isogloss.text.lexicon import Lexicon

RANDOM_WORDS = 1000


def novels(data: Path, *codes: str) -> dict[str, Path]:
    return {code: data / "novels" / f"{code}.txt.xz" for code in codes}


def pairs(data: Path, code: str, *names: str) -> Lexicon:
    files = (data / "novels" / f"{code}-en.{name}.tsv" for name in names)
    return Lexicon.of(pair for f in files for pair in isogloss.read_dictionary(f, (code, "en")))


def respelled(space: isogloss.Space, data: Path) -> Precision:
    results = isogloss.evaluate_translation(space, pairs(data, "de", "test"), "de", "en").results
    return Precision.of([each for each in results if each.covered and not each.identical])


def confidence(space: isogloss.Space, gold: Lexicon, known: bool) -> tuple[float, float]:
    gold = gold.where(space.knows(de, "de") == known and space.knows(en, "en") for de, en in gold)
    answers = gold.translations()
    first = [found[0] for found in space.translate_all(answers, "de", "en", 1, vectors_only=True)]
    right = [each.word in words for each, words in zip(first, answers.values(), strict=True)]
    return 100 * np.mean(right), 100 * np.mean([each.confidence for each in first])


def race(data: Path, folder: Path) -> None:
    """Time `auto` against gensim, and score it on the words that copying cannot translate."""
    corpora, out = plain_novels(data, folder, None), folder / "auto-de"
    command("demo")  # So that compiling is not timed.
    ours = command(
        "train", *german_inputs(data, novels(data, "de", "en")), "--threads=2", "--out", out
    )
    settings = {"sg": 1, "vector_size": 100, "epochs": 5, "workers": 2}
    peer = gensim("FastText", json.dumps(settings), *corpora.values())
    header("Program", "Seconds", "Peak MB")
    row("`auto`", ours.seconds, ours.megabytes)
    row("gensim FastText skip-gram, both corpora", peer.seconds, peer.megabytes)

    space = isogloss.load(out)
    header("Words", "P@1", "Mean confidence of the first suggestion")
    for name in ("test", "unseen"):
        row(name, *confidence(space, pairs(data, "de", name), known=name == "test"))

    header("System", "Test words with another spelling", "P@1")
    score = respelled(space, data)
    row("`auto`", score.words, score.p_at_1)
    for name in ("5k", "large"):
        dictionary = {"de:en": pairs(data, "de", name)}
        space = isogloss.train(novels(data, "de", "en"), dictionary, method="skipgram")
        score = respelled(space, data)
        row(f"`skipgram` + `vecmap`, {name} dictionary", score.words, score.p_at_1)


def random_words(data: Path, folder: Path) -> None:
    """Draw evenly from the words that the corpus and the large dictionary share, each way."""
    corpora = novels(data, "de", "en")
    plan = plan_run(corpora, {"de:en": pairs(data, "de", "large")}).run
    german, english = (plan.texts[code].index for code in corpora)
    large = plan.lexicons["de", "en"]
    usable, tests = large.where(de in german and en in english for de, en in large), {}
    for pair, lexicon in (("de:en", usable), ("en:de", usable.reversed())):
        drawn = set(random.Random(1).sample(sorted(set(lexicon.sources)), RANDOM_WORDS))
        tests[pair] = lexicon.where(word in drawn for word in lexicon.sources)
    header("System", *(f"{pair} P@1" for pair in tests))
    for method in ("skipgram", "auto"):
        space = isogloss.train(corpora, {"de:en": large}, method=method, exclude=tests)
        scores = (isogloss.evaluate_translation(space, tests[p], *p.split(":")) for p in tests)
        row(f"`{method}`", *(score.p_at_1 for score in scores))


def three_languages(data: Path, folder: Path) -> None:
    """No German-Hungarian test set is at hand, so a pair is right if it shares an English word."""
    tests = {}
    for source, target in (("de", "hu"), ("hu", "de")):
        known = pairs(data, target, "large", "5k", "dev", "test").reversed().translations()
        tests[source, target] = [
            (word, other) for word, en in pairs(data, source, "test") for other in known.get(en, [])
        ]
    tests |= {(code, "en"): list(pairs(data, code, "test")) for code in ("de", "hu")}
    dictionaries = {f"{code}:en": pairs(data, code, "large") for code in ("de", "hu")}
    header("System", *(f"{':'.join(pair)} P@1 (words)" for pair in tests))
    for method in ("skipgram", "auto"):
        space = isogloss.train(novels(data, "de", "hu", "en"), dictionaries, method=method)
        scores = (isogloss.evaluate_translation(space, tests[p], *p).covered for p in tests)
        row(f"`{method}`", *(f"{score.p_at_1:.1f} ({score.words})" for score in scores))


def main() -> None:
    parts = {part.__name__: part for part in (race, random_words, three_languages)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the timed space")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in options.parts:
            parts[part](options.data, options.keep or Path(name))


if __name__ == "__main__":
    main()
