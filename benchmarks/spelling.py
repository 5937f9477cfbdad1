"""What the spelling rule gains on small languages, and what it costs to read a corpus with it.

python benchmarks/spelling.py coverage DATA lug amh
python benchmarks/spelling.py translation DATA lug amh
python benchmarks/spelling.py speed DATA lug amh en --peer OTHER_CHECKOUT/src [--dump FILE]
"""

import argparse
import logging
import lzma
import os
import tempfile
from pathlib import Path

import numpy as np
from harness import MODEL, measure, small_inputs

import isogloss
from isogloss.inputs.texts import Inputs, Reading, Sources, read_inputs
from isogloss.text.lexicon import Lexicon

RULES = ("plain", "auto")
HELD_OUT = 500
BYTECODE = tempfile.TemporaryDirectory()


def pairs_of(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


def read(data: Path, code: str, rule: str) -> Inputs:
    given, reading = small_inputs(data, code), Reading(spelling={code: rule})
    del given["corpora"]["en"]
    return read_inputs(Sources.of(**given), reading)


def coverage(data: Path, code: str) -> None:
    for rule in RULES:
        inputs = read(data, code, rule)
        corpus, listed = inputs.corpora[code], set(inputs.supervision.training[0].lexicon.sources)
        covered = corpus.counts[[word in listed for word in corpus.words]].sum()
        print(
            f"{code} {rule}: {len(corpus.words):,} types, {covered / len(corpus.tokens):.1%} of "
            f"tokens in the dictionary; {inputs.tokenizers[code].spelling.describe()}"
        )


def translation(data: Path, code: str) -> None:
    """The test words are few, so some headwords that the text has are taken out and asked too."""
    given, corpus = small_inputs(data, code), read(data, code, "plain").corpora[code]
    entries = pairs_of(given["dictionaries"][f"{code}:en"])
    words = sorted({word for word, _ in entries}.intersection(corpus.spell(corpus.vocabulary(2))))
    chosen = set(np.random.default_rng(1).permutation(words)[:HELD_OUT].tolist())
    given["dictionaries"] = {f"{code}:en": [pair for pair in entries if pair[0] not in chosen]}
    tests = {
        "test words": pairs_of(data / "lowres" / code / "words.test.tsv"),
        "headwords": [pair for pair in entries if pair[0] in chosen],
    }
    for rule in RULES:
        space = isogloss.train(**given, pretrained={"en": MODEL}, spelling={code: rule}, threads=1)
        for name, pairs in tests.items():
            gold = Lexicon.of((word, space["en"].spell(other)) for word, other in pairs)
            answers = gold.translations()
            found = zip(space.translate_all(answers, code, "en", 1), answers.values(), strict=True)
            right = np.mean([bool(first) and first[0].word in listed for first, listed in found])
            print(f"{code} {rule}, {len(answers)} {name}: P@1 {100 * right:.1f}", flush=True)


def speed(data: Path, code: str, peer: Path) -> None:
    folder = data / "lowres" / code
    with tempfile.TemporaryDirectory() as scratch:
        text, other = Path(scratch, "text.txt"), Path(scratch, "other.txt")
        text.write_bytes(lzma.decompress((folder / "text.txt.xz").read_bytes()))
        other.write_text("water and fire\n")
        corpus = f"--corpus={code}={text}"
        compare(code, peer, corpus)
        if (pairs := folder / "dictionary.train.tsv").exists():
            others = f"--corpus=en={other}", f"--dictionary={code}:en={pairs}"
            compare(f"{code} with its dictionary", peer, corpus, *others)


def compare(name: str, peer: Path, *options: str) -> None:
    """Time whole runs of `stats`, which reads as `train` does. The best of three counts."""
    arguments = "-m", "isogloss", "--quiet", "stats", *options
    # An installed package has its bytecode. Without it, compiling the sources takes most time.
    own = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": BYTECODE.name}
    trees = own, own | {"PYTHONPATH": str(peer)}
    runs = [[measure(*arguments, env=env).processor_seconds for env in trees] for _ in range(3)]
    ours, theirs = np.min(runs, axis=0)
    print(f"{name}: {ours:.2f} s of CPU, the peer {theirs:.2f} s; ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["coverage", "translation", "speed"])
    parser.add_argument("data", type=Path)
    parser.add_argument("codes", nargs="*")
    parser.add_argument("--peer", type=Path, help="The src folder of the version to compare with.")
    parser.add_argument("--dump", type=Path, help="A Wikipedia dump to time as well.")
    given = parser.parse_args()
    if given.part == "speed" and not given.peer:
        parser.error("speed needs --peer")
    logging.disable(logging.WARNING)
    for code in given.codes:
        if given.part == "coverage":
            coverage(given.data, code)
        elif given.part == "translation":
            translation(given.data, code)
        else:
            speed(given.data, code, given.peer)
    if given.part == "speed" and given.dump:
        compare("Wikipedia", given.peer, f"--corpus=en={given.dump}")
