"""Word translation on the five small languages.

python benchmarks/words.py DATA [PART ...] --keep FOLDER [--split dev] [--languages lug ...]

Parts: scores (with all inputs, and the confidences), lexemes, names, variants, peer,
inputs, lines, update, bits.
The spaces stay in FOLDER.
"""

import argparse
import re
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from harness import MODEL, PYTORCH_MODEL, SMALL_LANGUAGES, header, read_lines, row, small_inputs
from links import eflomal

import isogloss
from isogloss.text.tokenizer import Tokenizer
from isogloss.words.reasons import Ground
from isogloss.words.suggestions import Suggestion

LEAST_NAMED = 3  # Times that the English text must have a name.


def trained(options: argparse.Namespace, code: str, name: str, **changes: object) -> isogloss.Space:
    folder = options.keep / (code if name == "all" else f"{code}-{name}")
    if not (folder / "space.json").exists():
        inputs = small_inputs(options.data, code) | {"pretrained": {"en": MODEL}} | changes
        isogloss.train(**inputs, out=folder, threads=options.threads)
    return isogloss.load(folder)


def gold_of(options: argparse.Namespace, code: str, step: int = 1) -> dict[str, list[str]]:
    lines, gold = read_lines(options.data / "lowres" / code / f"words.{options.split}.tsv"), {}
    for word, translation in (line.split("\t")[::step] for line in lines):
        if " " not in word:
            gold.setdefault(word, []).append(translation)
    return gold


def first_answers(
    options: argparse.Namespace,
    space: isogloss.Space,
    code: str,
    backwards: bool = False,
    with_entries: bool = False,
) -> np.ndarray:
    """Return whether `translate`'s first answer for each word is right, and its confidence.

    A word that the dictionary lists in another encoding is an entry, and is left out.
    """
    step = -1 if backwards else 1
    source, target = (code, "en")[::step]
    gold = {w: set(map(space[target].spell, e)) for w, e in gold_of(options, code, step).items()}
    lists = space.translate_all(gold, source, target, 1, vectors_only=backwards)
    firsts = [found[0] if found else Suggestion("", None) for found in lists]
    return np.array(
        [
            (space[target].spell(first.word) in right, first.confidence or 0)
            for first, right in zip(firsts, gold.values(), strict=True)
            if with_entries or not first.in_dictionary
        ]
    )


def score_row(name: str, answers: list[np.ndarray], *more: float) -> None:
    scores = [100 * float(each[:, 0].mean()) for each in answers]
    row(name, *scores, float(np.mean(scores)), *more)


def scores(options: argparse.Namespace) -> None:
    spaces = {code: trained(options, code, "all") for code in options.languages}
    answers = [first_answers(options, space, code) for code, space in spaces.items()]
    header("P@1", *spaces, "Mean")
    score_row("All inputs", answers)
    everything = [first_answers(options, s, code, with_entries=True) for code, s in spaces.items()]
    score_row("With the entries in another encoding", everything)
    score_row("From English", [first_answers(options, s, code, True) for code, s in spaces.items()])
    header("Fifth, by confidence", "Mean confidence", "P@1")
    pooled = np.concatenate(answers)
    for number, fifth in enumerate(np.array_split(pooled[np.argsort(-pooled[:, 1])], 5), 1):
        row(number, *(100 * fifth.mean(axis=0)[::-1]))


def lexemes(options: argparse.Namespace) -> None:
    """The score that `train` prints, beside that of the words with no listed form."""
    header("Language", "Held-out score", "Unseen lexemes", "Their P@1")
    for code in options.languages:
        space, gold = trained(options, code, "all"), gold_of(options, code)
        ties, spell = space.lexemes(code).ties, space[code].spell
        listed = {each.lemma for each in ties(space.headwords(code))}
        unseen = [each.lemma not in listed for each in ties([*map(spell, gold)])]
        right = first_answers(options, space, code, with_entries=True)[unseen, 0]
        printed = space.metadata["held_out"][f"{code}:en"]["p_at_1"]
        row(code, printed, len(right), 100 * float(right.mean()))


def names(options: argparse.Namespace) -> None:
    """People and places that the English text has as names, and capitalised words that are none."""
    english = "\n".join(read_lines(options.data / "lowres/en/text.txt.xz"))
    counts = Counter(re.findall(r"\w+", english))
    header("Language", "Names", "Stay themselves", "Changed", "Other capitals", "Copied as names")
    for code in (each for each in ("lug", "wol") if each in options.languages):
        space = trained(options, code, "all")
        lines = read_lines(options.data / "lowres" / code / f"ner.{options.split}.txt")
        tagged = [line.split() for line in lines if line[:1].isupper()]
        shared = {w for w, tag in tagged if tag[2:] in ("PER", "LOC") and counts[w] >= LEAST_NAMED}
        shared = {word for word in shared if counts[word] > 4 * counts[word.lower()]}
        others = {w for w, _ in tagged} - {w for w, tag in tagged if tag != "O"}
        others = {word for word in others if word.istitle() and space.knows(word, "en")}
        answers, guesses = (first_guesses(space, sorted(each), code) for each in (shared, others))
        changed = [f"{word}: {first.word}" for word, first in answers.items() if first.word != word]
        copied = sum(first.has(Ground.NAME) for first in guesses.values())
        kept = 100 - 100 * len(changed) / len(answers)
        row(code, len(answers), kept, ", ".join(changed), len(guesses), copied)


def first_guesses(space: isogloss.Space, words: list[str], code: str) -> dict[str, Suggestion]:
    lists = zip(words, space.translate_all(words, code, "en", 1), strict=True)
    return {word: found[0] for word, found in lists if found and not found[0].in_dictionary}


def variants(options: argparse.Namespace) -> None:
    """The words that the spelling rule takes for a headword with other letters."""
    header("Language", "Variants", "Mean confidence", "P@1")
    for code in options.languages:
        space, gold = trained(options, code, "all"), gold_of(options, code)
        answers = [
            (first.confidence or 0, first.word in map(space["en"].spell, gold[word]))
            for word, first in first_guesses(space, list(gold), code).items()
            if first.has(Ground.VARIANT)
        ]
        if answers:
            row(code, len(answers), *(100 * np.mean(answers, axis=0)))


def peer(options: argparse.Namespace) -> None:
    """eflomal links the lines and the dictionary. A word's answer is its most linked partner."""
    answers, tokenize = [], Tokenizer()
    for code in options.languages:
        given = small_inputs(options.data, code)
        pairs = [*zip(*map(read_lines, given["parallel"].values()), strict=True)]
        pairs += isogloss.read_dictionary(given["dictionaries"][f"{code}:en"], (code, "en"))
        lines = [both for pair in pairs if all(both := [*map(tokenize, pair)])]
        sides = [[" ".join(line[side]) for line in lines] for side in (0, 1)]
        with tempfile.TemporaryDirectory() as folder:
            links = eflomal(sides, None, Path(folder), len(lines))
        common = dict(Counter(word for _, line in lines for word in line).most_common(30))
        partners = defaultdict(Counter)
        for (own, english), found in zip(lines, links, strict=True):
            for i, j in sorted(found):
                partners[own[i]][english[j]] += 1e-6 if english[j] in common else 1
        best = {word: max(counts, key=counts.get) for word, counts in partners.items()}
        gold = gold_of(options, code).items()
        answers.append(
            np.c_[[best.get(tokenize.word(w)) in map(tokenize.word, e) for w, e in gold]]
        )
    header("P@1", *options.languages, "Mean")
    score_row("eflomal", answers)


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
                "pytorch": {"pretrained": {"en": PYTORCH_MODEL}},
            }[name]
            answers.append(first_answers(options, trained(options, code, name, **changes), code))
        score_row(name, answers)


def lines(options: argparse.Namespace) -> None:
    header("Parallel lines", *options.languages, "Mean")
    for count in (100, 1000):
        answers = []
        for code in options.languages:
            sides = small_inputs(options.data, code)["parallel"]
            parallel = {side: read_lines(path)[:count] for side, path in sides.items()}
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
    every = scores, lexemes, names, variants, peer, inputs, lines, update, bits
    parts = {part.__name__: part for part in every}
    changes = ["no-pretrained", "no-parallel", "no-dictionary", "no-english-corpus", "pytorch"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--split", default="test")
    parser.add_argument("--languages", nargs="+", default=SMALL_LANGUAGES)
    parser.add_argument("--variants", nargs="+", default=changes, choices=changes)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
