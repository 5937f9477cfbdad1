"""What the benchmarks share: whole processes with their cost, and the sample corpora."""

import argparse
import lzma
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from isogloss.text.tokenizer import Tokenizer

SMALL_LANGUAGES = "lug", "wol", "amh", "npi", "min"
MODEL = "Xenova/all-MiniLM-L6-v2"
PYTORCH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

_GENSIM = """
import json, sys
from gensim import models
model, settings, *corpora = sys.argv[1:]
for corpus in corpora:
    trained = getattr(models, model)(corpus_file=corpus, **json.loads(settings))
    trained.wv.save_word2vec_format(corpus + ".bin", binary=True)
    del trained
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    processor_seconds: float


def measure(*arguments: object, env: dict[str, str] | None = None) -> Cost:
    """Run Python with these arguments, and return its wall time and peak memory (Linux)."""
    start = time.perf_counter()
    words = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, env=env)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    busy = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, busy)


def command(*arguments: object, checkout: Path | None = None, cache: Path | None = None) -> Cost:
    """Run our command line, or that of another ``checkout``."""
    return measure("-m", "isogloss", "--quiet", *arguments, env=environment(checkout, cache))


def environment(checkout: Path | None, cache: Path | None) -> dict[str, str]:
    places = {"PYTHONPATH": checkout and checkout / "src", "ISOGLOSS_HUB_CACHE": cache}
    return os.environ | {name: str(path) for name, path in places.items() if path}


def gensim(model: str, settings: str, *corpora: Path) -> Cost:
    """Train one gensim model on each corpus. ``settings`` is JSON."""
    return measure("-c", _GENSIM, model, settings, *corpora)


def flags(**settings: object) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def read_lines(path: Path) -> list[str]:
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    return data.decode().rstrip("\n").split("\n")


def plain_text(packed: Path, out: Path, lines: int | None = None) -> Path:
    """Write the first lines of a corpus as words between spaces, without punctuation."""
    tokenize = Tokenizer()
    with lzma.open(packed, "rt", encoding="utf-8") as text, out.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(tokenize(line)) + "\n" for line in islice(text, lines))
    return out


def plain_novels(data: Path, folder: Path, lines: int) -> dict[str, Path]:
    corpora = large_inputs(data, "de")["corpora"].items()
    return {code: plain_text(path, folder / f"{code}-{lines}.txt", lines) for code, path in corpora}


def german_inputs(data: Path, corpora: dict[str, Path]) -> list[str]:
    dictionary = f"--dictionary=de:en={data / 'novels' / 'de-en.large.tsv'}"
    return [dictionary, *(f"--corpus={code}={path}" for code, path in corpora.items())]


def small_inputs(data: Path, code: str) -> dict:
    """Return the arguments of `train` for one of the small languages, but for the hub's model."""
    folder = data / "lowres" / code
    return {
        "corpora": {code: folder / "text.txt.xz", "en": folder.with_name("en") / "text.txt.xz"},
        "dictionaries": {f"{code}:en": folder / "dictionary.train.tsv"},
        "parallel": {side: folder / f"parallel.{side}.txt.xz" for side in (code, "en")},
    }


def large_inputs(data: Path, code: str) -> dict:
    """Return the arguments of `train` for the Swahili news, or the German or Hungarian novels."""
    folder, text, pairs = (
        ("news", "txt", "train") if code == "sw" else ("novels", "txt.xz", "large")
    )
    return {
        "corpora": {each: data / folder / f"{each}.{text}" for each in (code, "en")},
        "dictionaries": {f"{code}:en": data / folder / f"{code}-en.{pairs}.tsv"},
    }


def run_parts(
    description: str, every: Sequence[Callable], splits: Sequence[str] | None = None
) -> None:
    """Call the parts that the command line names with the data, a scratch folder and the split."""
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--split", default="test", choices=splits)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in options.parts:
            parts[part](options.data, Path(name), options.split)


def row(*cells: object) -> None:
    shown = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")
