"""Word translation on the five small languages.

python benchmarks/words.py DATA [PART ...] --keep FOLDER [--split dev] [--languages lug ...]

Parts: scores (with all inputs, and the confidences), inputs, lines, update, bits.
The spaces stay in FOLDER.
"""

import argparse
import lzma
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import MODEL, SMALL_LANGUAGES, header, row, small_inputs

import isogloss

OTHER_MODEL = "sentence-transformers/all-MiniLM-L12-v2"


def trained(options: argparse.Namespace, code: str, name: str, **changes: object) -> isogloss.Space:
    folder = options.keep / (code if name == "all" else f"{code}-{name}")
    if not (folder / "space.json").exists():
        inputs = small_inputs(options.data, code) | {"pretrained": {"en": MODEL}} | changes
        isogloss.train(**inputs, out=folder, threads=options.threads)
    return isogloss.load(folder)


def first_answers(
    options: argparse.Namespace, space: isogloss.Space, code: str, backwards: bool = False
) -> np.ndarray:
    """Return, for every word, whether `translate`'s first answer is right, and its confidence."""
    path = options.data / "lowres" / code / f"words.{options.split}.tsv"
    step, gold = -1 if backwards else 1, {}
    source, target = (code, "en")[::step]
    for line in path.read_text("utf-8").splitlines():
        word, translation = line.split("\t")[::step]
        if " " not in word:
            gold.setdefault(word, set()).add(space[target].spell(translation))
    lists = space.translate_all(gold, source, target, 1, vectors_only=backwards)
    firsts = [(f[0].word, f[0].confidence or 0) if f else ("", 0) for f in lists]
    return np.array([(w in right, c) for (w, c), right in zip(firsts, gold.values(), strict=True)])


def score_row(name: str, answers: list[np.ndarray], *more: float) -> None:
    scores = [100 * float(each[:, 0].mean()) for each in answers]
    row(name, *scores, float(np.mean(scores)), *more)


def scores(options: argparse.Namespace) -> None:
    spaces = {code: trained(options, code, "all") for code in options.languages}
    answers = [first_answers(options, space, code) for code, space in spaces.items()]
    header("P@1", *spaces, "Mean")
    score_row("All inputs", answers)
    score_row("From English", [first_answers(options, s, code, True) for code, s in spaces.items()])
    header("Fifth, by confidence", "Mean confidence", "P@1")
    pooled = np.concatenate(answers)
    for number, fifth in enumerate(np.array_split(pooled[np.argsort(-pooled[:, 1])], 5), 1):
        row(number, *(100 * fifth.mean(axis=0)[::-1]))


def inputs(options: argparse.Namespace) -> None:
    header("P@1", *options.languages, "Mean")
    for name in options.variants:
        answers = []
        for code in options.languages:
            changes = {
                "no-pretrained": {"pretrained": None},
                "no-parallel": {"parallel": None},
                "no-dictionary": {"dictionaries": None},
                "no-english-corpus": {
                    "corpora": {code: small_inputs(options.data, code)["corpora"][code]}
                },
                "other-model": {"pretrained": {"en": OTHER_MODEL}},
            }[name]
            answers.append(first_answers(options, trained(options, code, name, **changes), code))
        score_row(name, answers)


def lines(options: argparse.Namespace) -> None:
    header("Parallel lines", *options.languages, "Mean")
    for count in (100, 1000):
        answers = []
        for code in options.languages:
            sides = small_inputs(options.data, code)["parallel"]
            parallel = {
                c: lzma.decompress(p.read_bytes()).decode().split("\n")[:count]
                for c, p in sides.items()
            }
            space = trained(options, code, f"{count}-lines", parallel=parallel)
            answers.append(first_answers(options, space, code))
        score_row(str(count), answers)


def update(options: argparse.Namespace) -> None:
    """Train Nepali on every fifth headword, and add the others."""
    pairs = isogloss.read_dictionary(
        options.data / "lowres/npi/dictionary.train.tsv", ("npi", "en")
    )
    fifth = set(list(dict(pairs))[::5])
    start = time.perf_counter()
    before = trained(
        options, "npi", "fifth", dictionaries={"npi:en": [p for p in pairs if p[0] in fifth]}
    )
    training, rest = time.perf_counter() - start, [pair for pair in pairs if pair[0] not in fifth]
    start = time.perf_counter()
    isogloss.update(
        options.keep / "npi-fifth", {"npi:en": rest[:100]}, out=options.keep / "npi-updated"
    )
    updating = time.perf_counter() - start
    header("Nepali", "P@1", "Mean confidence")
    spaces = before, isogloss.update(before, {"npi:en": rest}), trained(options, "npi", "all")
    for name, space in zip(("A fifth", "The rest by `update`", "Retrained"), spaces, strict=True):
        row(name, *(100 * first_answers(options, space, "npi").mean(axis=0)))
    header("`train`, seconds (unless it was kept)", "`update` with 100 pairs, seconds")
    row(training, updating)


def bits(options: argparse.Namespace) -> None:
    header("Bits", *options.languages, "Mean", "Mean MB")
    for size in (32, 16, 8):
        answers, megabytes = [], []
        for code in options.languages:
            with tempfile.TemporaryDirectory() as folder:
                trained(options, code, "all").save(folder, bits=size)
                answers.append(first_answers(options, isogloss.load(folder), code))
                megabytes.append(sum(f.stat().st_size for f in Path(folder).rglob("*")) / 1e6)
        score_row(str(size), answers, float(np.mean(megabytes)))


def main() -> None:
    parts = {part.__name__: part for part in (scores, inputs, lines, update, bits)}
    variants = ["no-pretrained", "no-parallel", "no-dictionary", "no-english-corpus", "other-model"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--split", default="test")
    parser.add_argument("--languages", nargs="+", default=SMALL_LANGUAGES)
    parser.add_argument("--variants", nargs="+", default=variants, choices=variants)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
