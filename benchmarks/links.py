"""Measures `link` beside eflomal: error rates on XL-WA, and whole processes on the Luganda lines.

python benchmarks/links.py DATA [errors speed growth] [--split dev]
"""

import argparse
import random
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from harness import command, header, measure, read_lines, row

import isogloss
from isogloss.text.tokenizer import Tokenizer

LANGUAGES = "hu", "es", "et", "ru"
_EFLOMAL = """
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
    measure("-c", _EFLOMAL, *paths)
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
    own, peer = ours(paths), measure("-c", _EFLOMAL, *paths)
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


def main() -> None:
    parts = {part.__name__: part for part in (errors, speed, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in options.parts:
            parts[part](options.data, Path(name), options.split)


if __name__ == "__main__":
    main()
