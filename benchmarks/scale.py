"""How cost grows, and what limits it. Parts: text, reading, search, start, bandwidth.

python benchmarks/scale.py DATA [PART ...]
"""

import argparse
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from harness import command, flags, german_inputs, header, measure, plain_novels, row
from speed import EPOCHS, LINES, RACES, SAMPLE

import isogloss
from isogloss.core import progress
from isogloss.core.native.vectors import aligned_rows
from isogloss.core.neighbours.search import csls_radii
from isogloss.core.numerics import unit
from isogloss.pipeline.plan import plan_run
from isogloss.training.batches import Batches
from isogloss.training.layout import lay_out, side_by_side
from isogloss.training.models import stream_of


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def phases(corpora: dict[str, Path], dictionary: Path, **options: object) -> dict[str, float]:
    """Train in this process, and return the seconds of "Reading", "Training" and "All"."""
    seconds = {"Reading": 0.0, "Training": 0.0}

    @contextmanager
    def stopwatch(description: str, total: float | None, unit: str) -> Iterator[progress.Advance]:
        start, phase = time.perf_counter(), description.split()[0]
        yield lambda amount: None
        seconds[phase] = seconds.get(phase, 0) + time.perf_counter() - start

    pair = {tuple(corpora): dictionary}
    with progress.listening(stopwatch), tempfile.TemporaryDirectory() as out:
        whole = timed(lambda: isogloss.train(corpora, pair, out=out, **options))
    return seconds | {"All": whole}


def raced(method: str) -> dict[str, object]:
    settings = dict(zip(("dim", "window", "negative"), RACES[method], strict=False))
    return settings | {"method": method, "epochs": EPOCHS, "sample": SAMPLE}


def text(data: Path, folder: Path) -> None:
    """Repeat the corpora, and raise the minimum count in step, so that the vocabulary stays."""
    corpora = plain_novels(data, folder, LINES)
    header("Copies of the text", "Seconds", "Peak MB, with mapped corpus pages")
    for copies in (1, 10):
        longer = {code: folder / f"{code}-{copies}x.txt" for code in corpora}
        for code, path in longer.items():
            path.write_bytes(corpora[code].read_bytes() * copies)
        settings = flags(**raced("skipgram"), min_count=5 * copies, out=folder / "longer")
        cost = command("train", *settings, *german_inputs(data, longer))
        row(copies, cost.seconds, cost.megabytes)


def reading(data: Path, folder: Path) -> None:
    corpora = {code: data / "news" / f"{code}.txt" for code in ("sw", "en")}
    header("Method, for 5 epochs on the raw news", "Reading seconds", "All seconds", "Per cent")
    for method in ("auto", *RACES):
        spent = phases(corpora, data / "news" / "sw-en.train.tsv", method=method, epochs=5)
        row(f"`{method}`", spent["Reading"], spent["All"], 100 * spent["Reading"] / spent["All"])


def search(data: Path, folder: Path, words: int = 200_000, dim: int = 300) -> None:
    random = np.random.default_rng(1)
    source, target = (unit(random.standard_normal((words, dim), np.float32)) for _ in range(2))
    block = np.empty((2000, words // 20), np.float32)

    def bare_products() -> None:
        for left in np.split(source, words // len(block)):
            for right in np.split(target, 20):
                np.matmul(left, right.T, out=block)

    csls_radii(source[:2000], target[:2000])  # Loads the kernels.
    bare, ours = timed(bare_products), timed(lambda: csls_radii(source, target))
    header("Words, dimensions", "Bare products, seconds", "Both sides' CSLS radii", "Ratio")
    row(f"{words:,}, {dim}", bare, ours, f"{ours / bare:.2f}")


def start(data: Path, folder: Path) -> None:
    """The first run is from a copy of the package in which no cache can be written."""
    copy = folder / "read-only" / "isogloss"
    shutil.copytree(Path(isogloss.__file__).parent, copy, ignore=lambda *_: ["__pycache__"])
    for package in list(copy.rglob("__init__.py")):  # Unlike permissions, this stops root too.
        package.with_name("__pycache__").touch()
    fresh = os.environ | {"PYTHONPATH": str(copy.parent), "XDG_CACHE_HOME": str(folder / "cache")}
    inputs = german_inputs(data, plain_novels(data, folder, 2000))
    header("Command", "Seconds")
    for method in ("auto", "subword"):
        shutil.rmtree(folder / "cache", ignore_errors=True)
        train = ["-m", "isogloss", "-q", "train", *inputs, *flags(method=method, out=folder / "s")]
        first, again = (measure(*train, "--dim=28", env=fresh).seconds for _ in range(2))
        row(f"Compiling for `{method}`", first - again)
    row("`--help`", f"{median(command('--help').seconds for _ in range(9)):.2f}")


def bandwidth(data: Path, folder: Path) -> None:
    """Set the bytes of n-gram rows that `subword` moves against those of a streaming update."""
    corpora, dictionary = plain_novels(data, folder, LINES), data / "novels" / "de-en.large.tsv"
    settings = raced("subword")
    seconds = phases(corpora, dictionary, threads=2, **settings)["Training"]
    plan = plan_run(corpora, {"de:en": dictionary}, **settings).run
    options, texts = plan.options, list(plan.texts.values())
    layout = side_by_side([lay_out(text.words, options.min_n, options.max_n) for text in texts])
    rows, offset = np.diff(layout.starts), len(texts[0].index)
    streams = [
        stream_of(text.corpus, text.vocabulary, first + np.arange(len(text.index)), 1)
        for text, first in zip(texts, (0, offset), strict=True)
    ]
    batches = Batches(streams, len(rows), options)
    batch = batches.draw(0, options.negative / options.reuse, 0)
    listed = plan.lexicons["de", "en"].rows(*(text.index for text in texts))
    translated = np.isin(batch.tokens, listed + np.array([0, offset]))
    # A token's rows are read and written on both sides, and its translation's on one. So are a
    # negative's, whose input rows follow on every fourth stay, for the penalty.
    touched = (rows[batch.tokens] * (2 + translated)).sum() + 1.25 * rows[batch.noise].sum()
    size = aligned_rows(1, options.dim, np.int16).nbytes
    moved = 2 * size * touched * batches.per_epoch * options.epochs

    arrays, ready = [np.ones(1 << 27, np.float32) for _ in range(2)], threading.Barrier(2)

    def stream(array: np.ndarray) -> float:
        ready.wait()
        return 2 * array.nbytes / timed(lambda: np.add(array, 1, out=array))

    with ThreadPoolExecutor(2) as pool:
        best = max(sum(pool.map(stream, arrays)) for _ in range(10))
    header("Rows a kept token", "Table MB", "GB/s of rows", "GB/s of a streaming update")
    row(
        touched / len(batch.tokens),
        2 * size * layout.row_count / 1e6,
        moved / seconds / 1e9,
        best / 1e9,
    )


def main() -> None:
    parts = {part.__name__: part for part in (text, reading, search, start, bandwidth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in options.parts:
            parts[part](options.data, Path(name))


if __name__ == "__main__":
    main()
