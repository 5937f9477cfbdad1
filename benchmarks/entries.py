"""The entries that `induce` proposes from parallel text, judged by dictionaries that it never saw.

python benchmarks/entries.py DATA [PART ...] --keep FOLDER [--threads N]

Parts: scores (the Wolof and Swahili Testaments), headwords, verbs, categories, and fit, which
remakes src/isogloss/tasks/induce/fitted.json from four other languages.
The spaces stay in FOLDER.
"""

import argparse
import json
import re
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
from harness import header, row, small_inputs
from scipy.optimize import minimize

import isogloss
from isogloss.tasks.induce import meanings
from isogloss.tasks.induce.categories import Categories, lessons
from isogloss.tasks.induce.lexemes import Lexemes

FITTED_ON = "lug", "amh", "npi", "min"
TESTAMENTS = {"wol": "field/wolof/wo-en.gatitos.tsv", "swh": "news/sw-en.train.tsv"}
LEXICONS = {"seh": "Sena.zip", "ntu": "Natqgu.lift.xz#qaa-x-stc-natqgu:en"}
CASES = {"from links": False, "with a dictionary": True}
VERBS = {"forgive": "forg[ia]v(e|es|en|ing)", "baptize": "bapti[sz](e|es|ed|ing)"}
LEAST_COUNT, CANDIDATES = 3, 5

Gold = dict[str, set[str]]


def pairs_of(options: argparse.Namespace, code: str, half: int | None) -> list[tuple[str, str]]:
    """A dictionary, or the half of its words that is given (0) or that judges (1)."""
    path = options.data / TESTAMENTS.get(code, f"lowres/{code}/dictionary.train.tsv")
    pairs = isogloss.read_dictionary(path, (code, "en"))
    return [(a, b) for a, b in pairs if half in (None, zlib.crc32(a.lower().encode()) % 2)]


def parallel_of(options: argparse.Namespace, code: str) -> dict[str, Path]:
    if code not in TESTAMENTS:
        return small_inputs(options.data, code)["parallel"]
    names = {code: code, "en": "eng-web"}
    return {side: next(options.data.glob(f"field/*/{n}.usfm.tar.xz")) for side, n in names.items()}


def trained(options: argparse.Namespace, name: str, **inputs: object) -> isogloss.Space:
    if not (options.keep / name / "space.json").exists():
        isogloss.train(**inputs, out=options.keep / name, threads=options.threads)
    return isogloss.load(options.keep / name)


def space_of(options: argparse.Namespace, code: str, listed: bool) -> isogloss.Space:
    given = {f"{code}:en": pairs_of(options, code, 0)} if listed else None
    name = f"{code}-{'half' if listed else 'none'}"
    return trained(options, name, dictionaries=given, parallel=parallel_of(options, code))


def stems(word: str) -> set[str]:
    """The judge's own rule for English endings, so that it does not lean on what it judges."""
    word = re.sub(r"^(to|an?|the) ", "", word.lower())
    cut = {word.removesuffix(end) for end in ("s", "es", "d", "ed", "ing")}
    cut |= {re.sub(r"ie[sd]$", "y", word), re.sub("ing$", "e", word)}
    return {word, *(each for each in cut if len(each) > 2)}


def gold_of(options: argparse.Namespace, space: isogloss.Space, code: str, listed: bool) -> Gold:
    """Only words that the English text could translate as the dictionary does are judged."""
    english = {stem for word in space.words("en", 1) for stem in stems(word)}
    gold: Gold = {}
    for word, translation in pairs_of(options, code, 1 if listed else None):
        gold.setdefault(space[code].spell(word), set()).update(stems(translation) & english)
    return {word: senses for word, senses in gold.items() if senses}


def senses_of(gold: Gold, words: list[str]) -> set[str]:
    """Those of the headword or else of the commonest form that the dictionary has."""
    return next((gold[word.lower()] for word in words if word.lower() in gold), set())


def scores(options: argparse.Namespace) -> None:
    fifths = (f"Fifth {number}" for number in range(1, 6))
    header("Testament", "Dictionary", "Judged", "Right", "Confidence", *fifths, "Widest gap")
    for code in TESTAMENTS:
        for listed in CASES.values():
            space = space_of(options, code, listed)
            gold, judged = gold_of(options, space, code, listed), []
            for each in isogloss.induce(space, code, "en", min_count=LEAST_COUNT, kind="lexeme"):
                senses = senses_of(gold, [each.word, *(form.word for form in each.forms)])
                if senses and each.confidence is not None:
                    judged.append((bool(stems(each.translation) & senses), each.confidence))
            table = 100 * np.array(judged)
            parts = np.array([part.mean(axis=0) for part in np.array_split(table, 5)])
            shown = (f"{right:.0f} at {chance:.0f}" for right, chance in parts)
            gap = float(abs(np.diff(parts)).max())
            row(code, "half" if listed else "none", len(table), *table.mean(axis=0), *shown, gap)


def headwords(options: argparse.Namespace) -> None:
    """Of the lexemes with several forms, those of which the dictionary has any word."""
    header("Language", "Dictionary", "Lexemes", "The commonest form is listed", "The headword is")
    for code in (*FITTED_ON, "wol"):
        for listed in CASES.values():
            space, judged = space_of(options, code, listed), []
            gold = {space[code].spell(a) for a, _ in pairs_of(options, code, 1 if listed else None)}
            for each in Lexemes(space, (code, "en"), LEAST_COUNT, CANDIDATES, "cpu"):
                if each.tie is None and each.forms[1:] and gold & {each.headword, *each.forms}:
                    judged.append((each.forms[0] in gold, each.headword in gold))
            row(code, "half" if listed else "none", len(judged), *100 * np.mean(judged, axis=0))


def verbs(options: argparse.Namespace) -> None:
    space = space_of(options, "swh", False)
    header("Verb", "Least count", "Rows", "Forms", "Headwords")
    for least in (0, 1):
        entries = isogloss.induce(space, "swh", "en", min_count=least)
        for verb, pattern in VERBS.items():
            found = [each for each in entries if re.fullmatch(pattern, each.translation)]
            forms, words = sum(len(e.forms) for e in found), ", ".join(e.word for e in found[:12])
            row(verb, least or "default", len(found), forms, words)
    print("\nRows of each kind, with every word:", dict(Counter(each.kind for each in entries)))


def categories(options: argparse.Namespace) -> None:
    header("Lexicon", "Headwords held out", "Commonest", "Answered", "Right of those")
    for code, name in LEXICONS.items():
        given, pair = {f"{code}:en": f"{options.data}/field/lift/{name}"}, (code, "en")
        space = trained(options, code, dictionaries=given)
        rows = lessons(space, pair)
        held, learned = rows[::5], Categories.learn(space, pair, sorted({*rows} - {*rows[::5]}))
        found = np.array(learned.of([each[:2] for each in held]))
        truth = np.array([each[2] for each in held])
        shares = max(Counter(truth).values()) / len(held), np.mean(found != "")
        row(code, len(held), *(100 * s for s in (*shares, np.mean((found == truth)[found != ""]))))


def examples(options: argparse.Namespace, code: str, listed: bool) -> tuple[np.ndarray, ...]:
    """The clues of each judged lexeme's best meanings, and which of those are right."""
    space = space_of(options, code, listed)
    gold, clues, right = gold_of(options, space, code, listed), [], []
    for each in Lexemes(space, (code, "en"), LEAST_COUNT, CANDIDATES, "cpu"):
        senses, best = senses_of(gold, [each.headword, *each.forms]), each.meanings[:CANDIDATES]
        is_new = each.tie is None and not space["en"].is_name(best[0].lemma)
        if senses and is_new and len(best) == CANDIDATES:
            clues.append([meaning.clues for meaning in best])
            right.append([bool(stems(meaning.lemma) & senses) for meaning in best])
    return np.array(clues), np.array(right), np.full(len(right), len(right) ** -0.5)


def logistic(clues: np.ndarray, right: np.ndarray, weights: np.ndarray) -> np.ndarray:
    def loss(values: np.ndarray) -> float:
        odds = clues @ values
        return np.sum((np.logaddexp(0, odds) - right * odds) * weights) + values @ values / 200

    return minimize(loss, np.zeros(clues.shape[-1])).x


def fit(options: argparse.Namespace) -> None:
    """All candidates teach the order, and then the first ones alone teach the scale."""
    values = {}
    for case, listed in CASES.items():
        found = [examples(options, code, listed) for code in FITTED_ON]
        clues, right, weights = map(np.concatenate, zip(*found, strict=True))
        fitted = logistic(clues, right, weights[:, None] / np.arange(1, CANDIDATES + 1))
        odds = clues @ fitted
        first = right[np.arange(len(right)), odds.argmax(axis=1)]
        shift, scale = logistic(np.c_[np.ones(len(odds)), odds.max(axis=1)], first, weights)
        fitted = scale * fitted + shift * (np.array(meanings.CLUES) == "constant")
        values[case] = dict(zip(meanings.CLUES, fitted.round(3).tolist(), strict=True))
        print(f"{case}: {first.mean():.1%} of {len(first):,} are right")
    meanings.FITTED.write_text(json.dumps(values, indent=1) + "\n", "utf-8")
    meanings.fitted.cache_clear()


def main() -> None:
    parts = {each.__name__: each for each in (fit, scores, headwords, verbs, categories)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds field/, news/ and lowres/")
    parser.add_argument("parts", nargs="*", metavar="PART", default=["scores", "verbs"])
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    options.keep.mkdir(parents=True, exist_ok=True)
    for name in options.parts:
        parts[name](options)
        print()


if __name__ == "__main__":
    main()
