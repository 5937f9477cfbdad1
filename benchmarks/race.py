"""Times `auto`, stage by stage, beside gensim: whole processes on two threads.

python benchmarks/race.py DATA [PART ...] [--keep FOLDER] [--release CHECKOUT]

Parts: german, luganda, compiling, million.
The CHECKOUT of another release is timed too, with the hub's model in PyTorch.
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path
from unittest import mock

from harness import (
    MODEL,
    PYTORCH_MODEL,
    Cost,
    command,
    environment,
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

Timed = tuple[Cost, dict[str, float]]


def train(
    inputs: dict, out: Path, cache: Path, *options: str, checkout: Path | None = None
) -> Timed:
    given = [
        f"--{FLAGS.get(name, name)}={key}={value}"
        for name, each in inputs.items()
        for key, value in each.items()
    ]
    words = "train", *given, "--threads=2", *options, "--out", out
    if checkout:
        return command(*words, checkout=checkout, cache=cache), {}
    script, stages = Path(__file__).with_name("stages.py"), out.with_suffix(".json")
    cost = measure(script, stages, "--quiet", *words, env=environment(None, cache))
    return cost, json.loads(stages.read_bytes())


def first_run(inputs: dict, out: Path, *options: str, checkout: Path | None = None) -> Timed:
    with tempfile.TemporaryDirectory() as empty:
        return train(inputs, out, Path(empty), *options, checkout=checkout)


def middle(runs: list[Timed]) -> Timed:
    return sorted(runs, key=lambda run: run[0].seconds)[len(runs) // 2]


def race(name: str, inputs: dict, options: argparse.Namespace, folder: Path, tries: int) -> None:
    """Of several first runs, before and after gensim's, the middle one counts."""
    out, data = options.keep / name, options.data
    small = small_inputs(data, "wol") | {"pretrained": inputs.get("pretrained", {})}
    first_run(small, folder / "warm", "--epochs=1")  # Compiles, and fetches the model.
    firsts = [first_run(inputs, out) for _ in range(tries - 1)]
    corpora = inputs["corpora"].items()
    peer = gensim("FastText", PEER, *(plain_text(p, folder / f"{c}.txt") for c, p in corpora))
    firsts.append(train(inputs, out, folder / name))
    runs = {"First run": middle(firsts), "Hub cached": train(inputs, out, folder / name)}
    runs["First run, on one thread"] = first_run(inputs, out, "--threads=1")
    if options.release:
        model = {"pretrained": dict.fromkeys(inputs.get("pretrained", ()), PYTORCH_MODEL)}
        first_run(small | model, folder / "warm-release", "--epochs=1", checkout=options.release)
        runs["The release's first run"] = first_run(
            inputs | model, folder / f"{name}-release", checkout=options.release
        )
    show(name, runs)
    row("gensim, seconds (peak MB)", f"{peer.seconds:.1f} ({peer.megabytes:,.0f})")
    row("Times as fast", *(peer.seconds / cost.seconds for cost, _ in runs.values()))
    row("Each first run", ", ".join(f"{c.seconds:.1f} ({c.megabytes:,.0f})" for c, _ in firsts))


def show(name: str, runs: dict[str, Timed]) -> None:
    header(f"{name}, seconds", *runs)
    for stage in next(iter(runs.values()))[1]:
        row(stage, *(stages.get(stage, "") for _, stages in runs.values()))
    row("The whole process", *(cost.seconds for cost, _ in runs.values()))
    row("Its peak MB", *(f"{cost.megabytes:,.0f}" for cost, _ in runs.values()))


def german(options: argparse.Namespace, folder: Path) -> None:
    race("German", large_inputs(options.data, "de"), options, folder, tries=1)


def luganda(options: argparse.Namespace, folder: Path) -> None:
    inputs = small_inputs(options.data, "lug") | {"pretrained": {"en": MODEL}}
    race("Luganda", inputs, options, folder, tries=3)


def compiling(options: argparse.Namespace, folder: Path) -> None:
    """The very first run on a machine, which also compiles the kernels."""
    inputs = small_inputs(options.data, "lug") | {"pretrained": {"en": MODEL}}
    with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "kernels")):
        show("Luganda", {"Also compiling": first_run(inputs, folder / "compiling")})


def million(options: argparse.Namespace, folder: Path) -> None:
    """Peak memory with a million pairs of lines, drawn from Luganda's. One epoch shows it."""
    inputs, lines = small_inputs(options.data, "lug") | {"corpora": {}}, {}
    for code, path in inputs["parallel"].items():
        drawn = random.Random(0).choices(read_lines(path), k=1_000_000)
        lines[code] = folder / f"million.{code}.txt"
        lines[code].write_text("\n".join(drawn), "utf-8")
    run = first_run(inputs | {"parallel": lines}, folder / "million", "--epochs=1")
    show("A million lines", {"First run": run})


def main() -> None:
    parts = {part.__name__: part for part in (german, luganda, compiling, million)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the spaces")
    parser.add_argument("--release", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        options.keep = options.keep or Path(name, "spaces")
        options.keep.mkdir(exist_ok=True)
        for part in options.parts:
            parts[part](options, Path(name))


if __name__ == "__main__":
    main()
