"""Times `auto`, stage by stage, beside gensim: whole processes on two threads.

python benchmarks/race.py DATA [german luganda million] [--keep FOLDER]
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path

from harness import (
    MODEL,
    Cost,
    gensim,
    header,
    large_inputs,
    measure,
    plain_text,
    read_lines,
    row,
    small_inputs,
)

PEER = json.dumps({"sg": 1, "vector_size": 100, "epochs": 5, "workers": 2})
FLAGS = {"dictionaries": "dictionary", "corpora": "corpus"}


def train(inputs: dict, out: Path, cache: Path, *options: str) -> tuple[Cost, dict]:
    given = [
        f"--{FLAGS.get(name, name)}={key}={value}"
        for name, each in inputs.items()
        for key, value in each.items()
    ]
    script, stages = Path(__file__).with_name("stages.py"), out.with_suffix(".json")
    words = script, stages, "--quiet", "train", *given, "--threads=2", *options, "--out", out
    cost = measure(*words, env=os.environ | {"ISOGLOSS_HUB_CACHE": str(cache)})
    return cost, json.loads(stages.read_bytes())


def show(runs: dict[str, tuple[Cost, dict]], corpora: dict[str, Path] | None, folder: Path) -> None:
    header("Seconds (MB where the peak rose)", *runs)
    for stage in dict.fromkeys(stage for _, stages in runs.values() for stage in stages):
        found = (stages.get(stage, {"seconds": 0, "megabytes": 0}) for _, stages in runs.values())
        cells = (f"{e['seconds']:.1f} ({e['megabytes']:,.0f})".removesuffix(" (0)") for e in found)
        row(stage, *cells)
    row("The whole process", *(f"{c.seconds:.1f} ({c.megabytes:,.0f})" for c, _ in runs.values()))
    if corpora:
        plain = (plain_text(path, folder / f"{code}.txt") for code, path in corpora.items())
        peer = gensim("FastText", PEER, *plain)
        row("gensim", f"{peer.seconds:.1f} ({peer.megabytes:,.0f})")
        row("Times as fast", *(peer.seconds / cost.seconds for cost, _ in runs.values()))


def german(data: Path, folder: Path) -> None:
    inputs = large_inputs(data, "de")
    with tempfile.TemporaryDirectory() as empty:
        runs = {"German, cache empty": train(inputs, folder / "de", Path(empty, "2"))}
        alone = train(inputs, folder / "de-alone", Path(empty, "1"), "--threads=1")
        runs["The same on one thread"] = alone
    show(runs, inputs["corpora"], folder)


def luganda(data: Path, folder: Path) -> None:
    inputs = small_inputs(data, "lug") | {"pretrained": {"en": MODEL}}
    with tempfile.TemporaryDirectory() as empty:
        arguments = inputs, folder / "lug", Path(empty)
        runs = {"Luganda, cache empty": train(*arguments)}
        runs["Luganda, hub cached"] = train(*arguments)
        runs["The same on one thread"] = train(*arguments, "--threads=1")
    show(runs, inputs["corpora"], folder)


def million(data: Path, folder: Path) -> None:
    """Peak memory with a million pairs of lines, drawn from Luganda's. One epoch shows it."""
    inputs, lines = small_inputs(data, "lug") | {"corpora": {}}, {}
    for code, path in inputs["parallel"].items():
        drawn = random.Random(0).choices(read_lines(path), k=1_000_000)
        lines[code] = folder / f"million.{code}.txt"
        lines[code].write_text("\n".join(drawn), "utf-8")
    run = train(inputs | {"parallel": lines}, folder / "million", folder / "cache", "--epochs=1")
    show({"A million lines": run}, None, folder)


def main() -> None:
    parts = {part.__name__: part for part in (german, luganda, million)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the spaces")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        # So that compiling is not timed. Kernels are compiled for each width of rows.
        train(small_inputs(options.data, "wol"), Path(name, "warm"), Path(name), "--epochs=1")
        for part in options.parts:
            parts[part](options.data, options.keep or Path(name))


if __name__ == "__main__":
    main()
