"""Words with their counts and true lemmas, and the three scores of a morphology on them."""

import pickle
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness import read_lines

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
CONDITIONS = "all", "half", "none"
_SAMPLE_TOKENS = 20_000


@dataclass(frozen=True)
class LemmaSet:
    """``gold`` has each tested form's lemmas, the commonest first."""

    counts: dict[str, int]
    gold: dict[str, list[str]]
    headwords: dict[str, list[str]]  # By condition.
    rest: dict[str, list[str]]  # The lemmas of other words of the text, where they are known.


def lemma_set(data: Path, code: str, split: str, keep: Path) -> LemmaSet:
    """A language outside `ANNOTATED` has simplemma's lemmas, for a sample of its tokens."""
    path = keep / f"{code}.{split}.pickle"
    if not path.exists():
        counts = _counts(data, code)
        made = (
            _annotated(data, code, split, counts) if code in ANNOTATED else _sampled(code, counts)
        )
        keep.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(made))
    return pickle.loads(path.read_bytes())


def _counts(data: Path, code: str) -> dict[str, int]:
    if code not in TEXTS:
        import wordfreq

        shares = wordfreq.get_frequency_dict(code)
        draw = random.Random(1)  # As if from a text of half a million words.
        counts = Counter({word: int(each * 5e5 + draw.random()) for word, each in shares.items()})
        return dict((+counts).most_common())
    tokenize = Tokenizer()
    lines = (line for name in TEXTS[code] for line in read_lines(data / name))
    return dict(Counter(word for line in lines for word in tokenize(line)).most_common(150_000))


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
        counts, gold_lemmas(data, code, split), dict(zip(CONDITIONS, lists, strict=False)), {}
    )


def _sampled(code: str, counts: dict[str, int]) -> LemmaSet:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    table, draw = DefaultDictionaryFactory().get_dictionary(code), random.Random(1)
    known = {}
    for word in filter(str.isalpha, counts):
        if (lemma := table.get(word) or table.get(word.capitalize())) and lemma.isalpha():
            known[word] = [lemma.lower()]
    words = list(known)[100:]  # Function words are left out, as in the annotated sets.
    sample = dict.fromkeys(draw.choices(words, [counts[w] for w in words], k=_SAMPLE_TOKENS))
    every = list(dict.fromkeys(known[word][0] for word in sample))
    tested = set(every[::3])
    gold = {word: known[word] for word in sample if known[word][0] in tested}
    others = [word for word in words if word not in gold]
    rest = {word: known[word] for word in draw.sample(others, min(len(others), 1500))}
    lists = every, draw.sample(every, len(every) // 2), []
    return LemmaSet(counts, gold, dict(zip(CONDITIONS, lists, strict=False)), rest)


def score(condition: str, gold: dict[str, list[str]], found: dict[str, str], listed: set) -> float:
    """Return the accuracy, the F1 of ties to headwords, or the B-cubed F1 of families."""
    if condition == "none":
        pairs = [(found[form], lemmas[0]) for form, lemmas in gold.items()]
        both, ours, theirs = Counter(pairs), *map(Counter, zip(*pairs, strict=False))
        precision = sum(both[pair] / ours[pair[0]] for pair in pairs) / len(pairs)
        recall = sum(both[pair] / theirs[pair[1]] for pair in pairs) / len(pairs)
        return 200 * precision * recall / (precision + recall)
    forms = [form for form, lemmas in gold.items() if form not in lemmas]
    right = sum(found[form] in gold[form] and found[form] in listed for form in forms)
    if condition == "all":
        return 100 * right / len(forms)
    tied = sum(found[form] in listed for form in forms)
    return 200 * right / (tied + sum(not listed.isdisjoint(gold[form]) for form in forms))
