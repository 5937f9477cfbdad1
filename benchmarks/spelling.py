"""What the spelling rule gains on small languages, and what it costs to read a corpus with it.

python benchmarks/spelling.py coverage LOWRES lug amh
python benchmarks/spelling.py translation LOWRES lug amh [--pretrained MODEL]
python benchmarks/spelling.py speed LOWRES lug amh en --peer OTHER_CHECKOUT/src [--dump FILE]
"""

import argparse
import logging
import lzma
import os
import tempfile
from pathlib import Path

import numpy as np
from harness import measure

import isogloss
from isogloss.inputs.texts import Reading, read_inputs

RULES = ("plain", "auto")
HELD_OUT = 500


def pairs_of(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()]


def inputs_of(folder: Path, code: str) -> dict:
    return {
        "dictionaries": {f"{code}:en": folder / code / "dictionary.train.tsv"},
        "parallel": {each: folder / code / f"parallel.{each}.txt.xz" for each in (code, "en")},
    }


def read(folder: Path, code: str, rule: str, corpora: dict):
    reading = Reading(spelling={code: rule})
    return read_inputs(corpora, exclude=None, reading=reading, **inputs_of(folder, code))


def coverage(folder: Path, code: str) -> None:
    dev = {word for word, _ in pairs_of(folder / code / "words.dev.tsv")}
    for rule in RULES:
        inputs = read(folder, code, rule, {code: folder / code / "text.txt.xz"})
        corpus, tokenizer = inputs.corpora[code], inputs.tokenizers[code]
        counts = dict(zip(corpus.words, corpus.counts.tolist(), strict=True))
        listed = set(inputs.supervision.training[0].lexicon.sources)
        covered = sum(counts.get(word, 0) for word in listed) / len(corpus.tokens)
        dev_tokens = sum(counts.get(tokenizer.word(word), 0) for word in dev)
        print(
            f"{code} {rule}: {len(counts):,} types, {covered:.1%} of tokens in the dictionary, "
            f"{dev_tokens:,} tokens of dev words; {tokenizer.spelling.describe()}"
        )


def translation(folder: Path, code: str, model: str | None) -> None:
    """A hundred dev words show little, so some headwords that the text has are held out too."""
    given, corpus = inputs_of(folder, code), read(folder, code, "plain", {}).corpora[code]
    entries = pairs_of(given["dictionaries"][f"{code}:en"])
    words = sorted({word for word, _ in entries}.intersection(corpus.spell(corpus.vocabulary(2))))
    chosen = set(np.random.default_rng(1).permutation(words)[:HELD_OUT].tolist())
    tests = {
        "dev": pairs_of(folder / code / "words.dev.tsv"),
        "held out": [pair for pair in entries if pair[0] in chosen],
    }
    exclude = [(f"{code}:en", pairs) for pairs in tests.values()]
    given |= {"corpora": {code: folder / code / "text.txt.xz"}, "exclude": exclude}
    given |= {"pretrained": {"en": model}} if model else {}
    for rule in RULES:
        space = isogloss.train(**given, spelling={code: rule}, threads=1)
        for name, pairs in tests.items():
            score = isogloss.evaluate_translation(space, pairs, code, "en")
            print(f"{code} {rule}, {len(score.results)} {name}: P@1 {score.all_words.p_at_1:.1f}")
        print(space[code].tokenizer.spelling.describe(), flush=True)


def speed(folder: Path, code: str, peer: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        text, other = Path(scratch, "text.txt"), Path(scratch, "other.txt")
        text.write_bytes(lzma.decompress((folder / code / "text.txt.xz").read_bytes()))
        other.write_text("water and fire\n")
        corpus = f"--corpus={code}={text}"
        compare(code, peer, corpus)
        if (pairs := folder / code / "dictionary.train.tsv").exists():
            others = f"--corpus=en={other}", f"--dictionary={code}:en={pairs}"
            compare(f"{code} with its dictionary", peer, corpus, *others)


def compare(name: str, peer: Path, *options: str) -> None:
    """Time whole runs of `stats`, which reads as `train` does. The best of three counts."""
    arguments = "-m", "isogloss", "--quiet", "stats", *options
    trees = None, os.environ | {"PYTHONPATH": str(peer)}
    runs = [[measure(*arguments, env=env).processor_seconds for env in trees] for _ in range(3)]
    ours, theirs = np.min(runs, axis=0)
    print(f"{name}: {ours:.2f} s of CPU, the peer {theirs:.2f} s; ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["coverage", "translation", "speed"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("codes", nargs="*")
    parser.add_argument("--pretrained", help="A model of English, for translation.")
    parser.add_argument("--peer", type=Path, help="The src folder of the version to compare with.")
    parser.add_argument("--dump", type=Path, help="A Wikipedia dump to time as well.")
    given = parser.parse_args()
    if given.part == "speed" and not given.peer:
        parser.error("speed needs --peer")
    logging.disable(logging.WARNING)
    for code in given.codes:
        if given.part == "coverage":
            coverage(given.folder, code)
        elif given.part == "translation":
            translation(given.folder, code, given.pretrained)
        else:
            speed(given.folder, code, given.peer)
    if given.part == "speed" and given.dump:
        compare("Wikipedia", given.peer, f"--corpus=en={given.dump}")
