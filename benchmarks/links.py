"""Measures `link` beside eflomal: error rates on XL-WA, and whole processes on the Luganda lines.

python benchmarks/links.py DATA [errors speed growth shuffles] [--split dev]
"""

import logging
import random
import time
from itertools import product
from pathlib import Path

import numpy as np
from harness import SMALL_LANGUAGES, command, header, measure, read_lines, row, run_parts

import isogloss
from isogloss.inputs.linked import LinkedText
from isogloss.inputs.parallel import ParallelText, parallel_sources, read_parallel_texts
from isogloss.inputs.parallel_checks import paired, slips
from isogloss.text.tokenizer import Tokenizer

LANGUAGES = "hu", "es", "et", "ru"
EFLOMAL = """
import sys, eflomal
with open(sys.argv[1]) as left, open(sys.argv[2]) as right:
    eflomal.Aligner().align(left, right, sys.argv[1] + ".links", sys.argv[2] + ".links")
"""


def as_links(line: str) -> set[tuple[int, ...]]:
    return {tuple(map(int, link.split("-"))) for link in line.split()}


def written(sides: list[list[str]], folder: Path) -> list[Path]:
    paths = [folder / "left", folder / "right"]
    for path, lines in zip(paths, sides, strict=True):
        path.write_text("\n".join(lines) + "\n")
        path.with_suffix(".links").unlink(missing_ok=True)
    return paths


def grow_diag_final_and(forward: set, backward: set) -> set:
    links, size = forward & backward, -1

    def unlinked(i: int, j: int) -> list[bool]:
        return [all(i != a for a, _ in links), all(j != b for _, b in links)]

    while len(links) > size:
        size = len(links)
        for (i, j), down, right in product(sorted(links), (-1, 0, 1), (-1, 0, 1)):
            if (i + down, j + right) in forward | backward and any(unlinked(i + down, j + right)):
                links.add((i + down, j + right))
    for link in [*sorted(forward), *sorted(backward)]:
        if all(unlinked(*link)):
            links.add(link)
    return links


def eflomal(sides: list[list[str]], letters: int | None, folder: Path, lines: int) -> list[set]:
    cut = [[" ".join(w[:letters] for w in line.lower().split()) for line in side] for side in sides]
    paths = written(cut, folder)
    measure("-c", EFLOMAL, *paths)
    both = (
        map(as_links, path.with_suffix(".links").read_text().split("\n")[:lines]) for path in paths
    )
    return list(map(grow_diag_final_and, *both))


def errors(data: Path, folder: Path, split: str) -> None:
    rates: dict[str, list[float]] = {}
    for code in LANGUAGES:
        names = dict.fromkeys([f"{split}.tsv", "dev.tsv", "test.tsv", "train.tsv.xz"])
        files = [read_lines(data / "lowres" / "xl-wa" / f"en-{code}.{name}") for name in names]
        gold = [as_links(line.split("\t")[2]) for line in files[0]]
        sides = [[line.split("\t")[at] for file in files for line in file] for at in (0, 1)]
        systems = {
            "`link`": isogloss.link({"en": sides[0], code: sides[1]}, pretokenized=True),
            "eflomal": eflomal(sides, None, folder, len(gold)),
            "eflomal on four letters": eflomal(sides, 4, folder, len(gold)),
        }
        for name, found in systems.items():
            pairs = [(set(links), right) for links, right in zip(found, gold, strict=False)]
            shared = sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
            rates.setdefault(name, []).append(100 - 200 * shared)
    header("Alignment error rate", *LANGUAGES, "Mean")
    for name, each in rates.items():
        row(name, *each, float(np.mean(each)))


def luganda(data: Path) -> list[list[str]]:
    paths = (data / "lowres" / "lug" / f"parallel.{code}.txt.xz" for code in ("lug", "en"))
    return [[" ".join(Tokenizer()(line)) for line in read_lines(path)] for path in paths]


def ours(paths: list[Path]):
    return command(
        "link", f"--parallel=lug={paths[0]}", f"--parallel=en={paths[1]}", "--pretokenized"
    )


def speed(data: Path, folder: Path, split: str) -> None:
    ours(written([side[:50] for side in luganda(data)], folder))  # So that compiling is not timed.
    paths = written(luganda(data), folder)
    own, peer = ours(paths), measure("-c", EFLOMAL, *paths)
    header("Program", "Seconds", "Peak MB", "Times as fast as eflomal")
    row("`link`", own.seconds, own.megabytes, peer.seconds / own.seconds)
    row("eflomal", peer.seconds, peer.megabytes, 1.0)


def growth(data: Path, folder: Path, split: str) -> None:
    """The lines are repeated, so the vocabulary does not grow as it would in real text."""
    pairs = list(zip(*luganda(data), strict=True))
    header("Lines", "Seconds", "Peak MB")
    for times in (1, 10):
        lines = random.Random(0).sample(pairs * times, len(pairs) * times)
        cost = ours(written(list(map(list, zip(*lines, strict=True))), folder))
        row(len(lines), cost.seconds, cost.megabytes)


def real_texts(data: Path) -> dict[str, dict]:
    lowres, field, texts = data / "lowres", data / "field", {}
    for code in SMALL_LANGUAGES:
        texts[code] = {each: lowres / code / f"parallel.{each}.txt.xz" for each in (code, "en")}
        texts[f"{code}, test sentences"] = {f"{code}:en": lowres / code / "sentences.test.tsv"}
    for path in sorted((lowres / "xl-wa").glob("*.tsv*")):
        texts[path.name] = {"en:x": [line.split("\t")[:2] for line in read_lines(path)]}
    for code, part in product(("ddo", "git", "lez", "ntu"), ("train", "dev", "test")):
        path = data / "morphology" / "igt" / code / f"{code}-{part}-track1-uncovered"
        lines = read_lines(path)
        tiers = ([line[3:] for line in lines if line.startswith(mark)] for mark in (r"\t", r"\l"))
        texts[path.name] = dict(zip(("x", "en"), tiers, strict=True))
    for path in sorted([*field.glob("*/[asw]*.usfm.tar.xz"), *field.glob("usfm/*.usfm")]):
        texts[path.name] = {"x": path, "en": field / "wolof" / "eng-web.usfm.tar.xz"}
    both = {
        "interlinear/apalai.flextext": "apy:en",
        "interlinear/turkish.eaf#P-Spch:P-Trans": "tr:en",
        "parallel/test-match-stat-en-ca.tmx": "en:ca",
        "parallel/wesay.th.po": "en:th",
        "lift/Sena.zip": "seh:pt",
        "lift/Natqgu.lift.xz#qaa-x-stc-natqgu:en": "ntu:en",
        "sfm/rotokas.dic#ex:xe": "roo:en",
        "wolof/wo-en.gatitos.tsv": "wo:en",
    }
    return texts | {name: {pair: str(field / name)} for name, pair in both.items()}


def repairings(lines: list[str]) -> dict[str, np.ndarray]:
    """Ways to give each line a partner: its own, and then wrong ones."""
    places, chance = np.arange(len(lines)), np.random.default_rng(0)

    def among(groups: list[np.ndarray]) -> np.ndarray:
        order = places.copy()
        for group in groups:
            order[group] = chance.permutation(group)
        return order

    by_length = np.argsort([*map(len, lines)], kind="stable")
    return {
        "As it is": places,
        "Shuffled": among([places]),
        "Among like lengths": among(np.array_split(by_length, 10)),
        "Within 30 lines": among(np.array_split(places, len(lines) // 30 + 1)),
        "Second half": among([places[len(lines) // 2 :]]),
        "A random half": among([chance.permutation(places)[::2]]),
    }


def verdict(text: LinkedText) -> tuple[str, float]:
    start = time.process_time()
    try:
        text = paired(text)
    except isogloss.InputError:
        return "refused", time.process_time() - start
    return "slips" if any(slips(text)) else "", time.process_time() - start


def shuffles(data: Path, folder: Path, split: str) -> None:
    """Which texts are refused, and the processor's time for the slowest verdict and for links."""
    logging.getLogger("isogloss").setLevel(logging.ERROR)
    header("Text", "Lines", *repairings(["a"]), "Seconds", "Seconds to link")
    for name, given in real_texts(data).items():
        [read] = read_parallel_texts(parallel_sources(given))
        left, right = zip(*filter(all, read.lines), strict=True)
        texts = []
        for order in repairings(list(right)).values():
            text = ParallelText(read.pair)
            text.extend((line, right[at], "") for line, at in zip(left, order, strict=True))
            texts.append(text.encoded(dict.fromkeys(read.pair, Tokenizer())))
        verdicts, seconds = zip(*map(verdict, texts), strict=True)
        start = time.process_time()
        texts[1].link_counts()
        row(name, len(left), *verdicts, f"{max(seconds):.2f}", f"{time.process_time() - start:.2f}")


def main() -> None:
    run_parts(__doc__, (errors, speed, growth, shuffles))


if __name__ == "__main__":
    main()
