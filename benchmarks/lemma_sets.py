"""Words with their counts and true lemmas, and the three scores of a morphology on them."""

import pickle
import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from harness import read_lines

from isogloss.text.grammar import Listed
from isogloss.text.tokenizer import Tokenizer

TEXTS = {
    "wol": ["morphology/lemmas/wol/text.txt", "lowres/wol/text.txt.xz"],
    "hun": ["morphology/lemmas/hun/text.txt", "novels/hu.txt.xz"],
    "lug": ["lowres/lug/text.txt.xz"],
    "amh": ["lowres/amh/text.txt.xz"],
    "en": ["lowres/en/text.txt.xz"],
    "sw": ["news/sw.txt"],
    "de": ["novels/de.txt.xz"],
}
ANNOTATED = "wol", "hun", "lug", "amh"
GLOSSED = "ddo", "lez", "ntu", "nyb"
CONDITIONS = "all", "half", "none"
_SAMPLE_TOKENS = 20_000


@dataclass(frozen=True)
class LemmaSet:
    """``gold`` has each tested form's lemmas, the commonest first."""

    counts: dict[str, int]
    gold: dict[str, list[str]]
    headwords: dict[str, list[str]]  # By condition.
    rest: dict[str, list[str]]  # The lemmas of other words of the text, where they are known.
    affixes: Sequence[Listed] = ()


def lemma_set(data: Path, name: str, split: str, keep: Path) -> LemmaSet:
    """A name is a code, `sw:140000` for a text of so many tokens, or `generated:SEED`.

    A language that is neither `ANNOTATED` nor `GLOSSED` has simplemma's lemmas.
    """
    code, _, tokens = name.partition(":")
    path = keep / f"{code}-{tokens}.{split}.pickle"
    if not path.exists():
        if code in GLOSSED:
            made = _glossed(data, code)
        elif code == "generated":
            made = _generated(int(tokens))
        elif code in ANNOTATED:
            made = _annotated(data, code, split, counts_of(data, code, int(tokens or 0)))
        else:
            made = _sampled(code, counts_of(data, code, int(tokens or 0)))
        keep.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(made))
    return pickle.loads(path.read_bytes())


def counts_of(data: Path, code: str, tokens: int) -> dict[str, int]:
    if code in TEXTS:
        tokenize = Tokenizer()
        lines = (line for name in TEXTS[code] for line in read_lines(data / name))
        counts = Counter(word for line in lines for word in tokenize(line))
    else:
        import wordfreq

        counts = Counter(wordfreq.get_frequency_dict({"tl": "fil"}.get(code, code)))
    if tokens:
        shares = np.array(list(counts.values())) / counts.total()
        drawn = np.random.default_rng(1).poisson(shares * tokens).tolist()
        counts = +Counter(dict(zip(counts, drawn, strict=True)))
    return dict(counts.most_common(150_000))


def _glossed(data: Path, code: str) -> LemmaSet:
    """A word with one stem is a form of it, and the lexicon has the affixes too."""
    counts, affixes, stems = Counter(), Counter(), {}
    path = data / "morphology" / "igt" / code / f"{code}-train-track2-uncovered"
    for record in "\n".join(read_lines(path)).split("\n\n"):
        tiers = {line[1]: line[3:].split() for line in record.split("\n") if line}
        if not len(tiers["t"]) == len(tiers["m"]) == len(tiers["g"]):
            continue
        for word, morphemes, glosses in zip(tiers["t"], tiers["m"], tiers["g"], strict=True):
            word, parts = Tokenizer().word(word), morphemes.lower().split("-")
            at = [at for at, each in enumerate(glosses.split("-")) if re.search("[a-z]{2}", each)]
            counts[word] += bool(word)
            if word.isalpha() and len(at) == 1 and len(parts) == len(glosses.split("-")):
                stems.setdefault(word, Counter())[parts[at[0]]] += 1
                affixes.update((each, "prefix") for each in parts[: at[0]])
                affixes.update((each, "suffix") for each in parts[at[0] + 1 :])
    gold = {word: [stem for stem, _ in each.most_common()] for word, each in stems.items()}
    every = list(dict.fromkeys(stem for each in gold.values() for stem in each))
    listed = [Listed(*each) for each, count in affixes.items() if count > 2]
    return LemmaSet(dict((+counts).most_common()), gold, _lists(every), {}, listed)


def _generated(seed: int) -> LemmaSet:
    """A wholly regular language, with three slots for affixes in each of two word classes."""
    draw = random.Random(seed)
    syllables = [c + v for c in draw.sample("bcdfghjklmnpqrstvwxz", 13) for v in "aeiou"]

    def string(least: int, most: int) -> str:
        return "".join(draw.choices(syllables, k=draw.randint(least, most)))

    counts, gold = Counter(), {}
    for _ in range(2):
        slots = [["", *(string(1, 2) for _ in range(draw.randint(1, 4)))] for _ in range(3)]
        before = seed % 3
        cells = [("".join(cell[:before]), "".join(cell[before:])) for cell in product(*slots)]
        for rank in range(3, 60 * (1 + seed % 4) ** 2):
            stem = string(2, 4)
            for place, (front, back) in enumerate(cells, 1):
                if count := int(draw.expovariate(rank * place / 900)):
                    counts[front + stem + back] += count
                    gold[front + stem + back] = [stem]
    every = list(dict.fromkeys(stem for (stem,) in gold.values()))
    lists = _lists(every)
    half = set(lists["half"])
    lists["paradigms"] = [form for form, (stem,) in gold.items() if stem in half]
    return LemmaSet(dict(counts.most_common()), gold, lists, {})


def _lists(headwords: list[str]) -> dict[str, list[str]]:
    half = random.Random(1).sample(headwords, len(headwords) // 2)
    return {"all": headwords, "half": half, "none": []}


def gold_lemmas(data: Path, code: str, split: str) -> dict[str, list[str]]:
    rows = [line.split("\t") for line in read_lines(data / f"morphology/lemmas/{code}/{split}.tsv")]
    gold: dict[str, list[str]] = {}
    for form, lemma, _ in sorted(rows, key=lambda row: -int(row[2])):
        gold.setdefault(form, []).append(lemma)
    return gold


def _annotated(data: Path, code: str, split: str, counts: dict[str, int]) -> LemmaSet:
    folder = data / "morphology" / "lemmas" / code
    every = [line.split("\t")[0] for line in read_lines(folder / "headwords.tsv")]
    lists = list(dict.fromkeys(every)), read_lines(folder / "headwords.half.txt"), []
    return LemmaSet(
        counts, gold_lemmas(data, code, split), dict(zip(CONDITIONS, lists, strict=True)), {}
    )


def _sampled(code: str, counts: dict[str, int]) -> LemmaSet:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    table, draw = DefaultDictionaryFactory().get_dictionary(code), random.Random(1)
    known = {}
    for word in filter(str.isalpha, counts):
        if (lemma := table.get(word) or table.get(word.capitalize())) and lemma.isalpha():
            known[word] = [lemma.lower()]
    words = list(known)[100:]  # Function words are left out, as in the annotated sets.
    size = min(_SAMPLE_TOKENS, sum(counts.values()) // 20)
    sample = dict.fromkeys(draw.choices(words, [counts[word] for word in words], k=size))
    every = list(dict.fromkeys(known[word][0] for word in sample))
    tested = set(every[::3])
    gold = {word: known[word] for word in sample if known[word][0] in tested}
    rest = {word: known[word] for word in words if word not in gold}
    return LemmaSet(counts, gold, _lists(every), rest)


def score(condition: str, gold: dict[str, list[str]], found: dict[str, str], listed: set) -> float:
    """Return the accuracy, the F1 of ties to headwords, or the B-cubed F1 of families."""
    if condition == "none":
        pairs = [(found[form], lemmas[0]) for form, lemmas in gold.items()]
        both, ours, theirs = Counter(pairs), *map(Counter, zip(*pairs, strict=True))
        precision = sum(both[pair] / ours[pair[0]] for pair in pairs) / len(pairs)
        recall = sum(both[pair] / theirs[pair[1]] for pair in pairs) / len(pairs)
        return 200 * precision * recall / (precision + recall)
    forms = [form for form, lemmas in gold.items() if form not in lemmas]
    right = sum(found[form] in gold[form] and found[form] in listed for form in forms)
    if condition == "all":
        return 100 * right / len(forms)
    tied = sum(found[form] in listed for form in forms)
    return 200 * right / (tied + sum(not listed.isdisjoint(gold[form]) for form in forms))
