"""A New Testament and a word list: translation of held-out Wolof words, and their confidences.

python benchmarks/field.py DATA [--seed N] [--threads N] [--space DIR]
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from harness import command, header, row

import isogloss
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.parallel.read import read_parallel
from isogloss.formats.sources import Source
from isogloss.text.tokenizer import Tokenizer

LANGUAGES = "wol", "en"
HELD_OUT, LEAST_COUNT, FIRST_ROWS = 200, 3, 100

Verses = list[tuple[list[str], list[str]]]


def hold_out(pairs: list[tuple[str, str]], verses: Verses, seed: int) -> dict[str, set[str]]:
    """Words that occur often enough, with their translations that occur in the English."""
    counts = Counter(word for wolof, _ in verses for word in wolof)
    english = {word for _, words in verses for word in words}
    gold: dict[str, set[str]] = {}
    for word, translation in pairs:
        if counts[word] >= LEAST_COUNT and translation in english:
            gold.setdefault(word, set()).add(translation)
    return {word: gold[word] for word in random.Random(seed).sample(sorted(gold), HELD_OUT)}


def best_by_dice(words: list[str], verses: Verses) -> list[str]:
    """For each word, the English word that shares the greatest part of its verses."""
    sets = [(set(wolof), set(english)) for wolof, english in verses]
    totals = Counter(word for _, english in sets for word in english)
    best = []
    for word in words:
        own = [english for wolof, english in sets if word in wolof]
        shared = Counter(other for english in own for other in english)
        best.append(max(sorted(shared), key=lambda e: shared[e] / (len(own) + totals[e])))
    return best


def run(args: argparse.Namespace, scratch: Path) -> None:
    data = args.data / "field" / "wolof"
    testaments = data / "wol.usfm.tar.xz", data / "eng-web.usfm.tar.xz"
    dictionary = data / "wo-en.gatitos.tsv"
    spell = Tokenizer()
    verses = [
        (spell(a), spell(b)) for a, b in read_parallel(Source.of(testaments), LANGUAGES) if a and b
    ]
    pairs = [(spell.word(a), spell.word(b)) for a, b in read_dictionary(dictionary, LANGUAGES)]
    gold = hold_out(pairs, verses, args.seed)
    test = scratch / "held-out.tsv"
    test.write_text("".join(f"{a}\t{b}\n" for a in gold for b in sorted(gold[a])), "utf-8")

    out = args.space or scratch / "space"
    cost = command(
        "train",
        *(
            f"--parallel={code}={folder}"
            for code, folder in zip(LANGUAGES, testaments, strict=True)
        ),
        f"--dictionary=wol:en={dictionary}",
        f"--exclude=wol:en={test}",
        f"--out={out}",
        *([f"--threads={args.threads}"] if args.threads else []),
    )
    space, words = isogloss.load(out), list(gold)
    found = space.translate_all(words, *LANGUAGES, k=1)
    if any(best[0].in_dictionary for best in found if best):
        raise SystemExit("a held-out word is in the space's dictionary")

    def precision(words: list[str], answers: list[str]) -> float:
        return 100 * sum(b in gold[a] for a, b in zip(words, answers, strict=True)) / len(words)

    ours = precision(words, [best[0].word if best else "" for best in found])
    dice = precision(words, best_by_dice(words, verses))
    rows = [each for each in isogloss.induce(space, *LANGUAGES) if each.word in gold][:FIRST_ROWS]
    right = precision([each.word for each in rows], [each.translation for each in rows])
    header("Measure", "Value")
    row("Verses paired", f"{len(verses):,}")
    row("Seconds to train", cost.seconds)
    row(f"P@1 of translate, {HELD_OUT} held-out words", ours)
    row("P@1 of the best Dice coefficient", dice)
    row("Difference", ours - dice)
    row(f"Right among the first {len(rows)} held-out rows of induce", right)
    row("Their mean confidence", 100 * mean(each.confidence for each in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds field/")
    parser.add_argument("--seed", type=int, default=0, help="chooses the held-out words")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--space", type=Path, help="keep the trained space here")
    with tempfile.TemporaryDirectory() as scratch:
        run(parser.parse_args(), Path(scratch))


if __name__ == "__main__":
    main()
