"""Fixtures that tests of every layer share."""

import gc
import io
import logging
import os
import sys
from dataclasses import dataclass
from functools import cache
from unittest import mock

import hypothesis
import numpy as np
import pytest
import typer.main

from isogloss.apps.toy_languages import generate
from isogloss.cli.main import main
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.space.subwords import SubwordTable
from isogloss.text.lexicon import Lexicon

os.environ["HF_HUB_OFFLINE"] = "1"
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

gc.set_threshold(100_000)  # Imports and Numba make many objects, and little garbage.
# Building the commands from their signatures takes longer than most of them take to run.
typer.main.get_command = cache(typer.main.get_command)


def pytest_xdist_setupnodes():
    """Each worker has one core, on which the idle threads of another's BLAS would spin."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")


def pytest_collection_modifyitems(items):
    """Forks are cheap while a worker is small, and the kernels' tests would leave one idle last."""
    first = "tests/store/", "tests/training/"
    items.sort(key=lambda item: not item.nodeid.startswith(first))


def pytest_terminal_summary(terminalreporter, config):
    """List the skipped tests, which .ci/run runs again once the extras are installed."""
    if hasattr(config, "cache") and not hasattr(config, "workerinput"):
        skipped = sorted({each.nodeid for each in terminalreporter.stats.get("skipped", [])})
        (config.cache.mkdir("skipped") / "tests").write_text("\n".join(skipped), "utf-8")


@dataclass(frozen=True)
class Finished:
    code: int
    out: str
    err: str

    @property
    def error(self):
        """The message of a refusal, which must be the only one, with no result beside it."""
        errors = [line for line in self.err.splitlines() if line.startswith("error: ")]
        assert (self.code, self.out, len(errors)) == (1, "", 1), self
        return errors[0]


def _run_cli(*arguments, stdin="", check=False):
    typed = io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin)
    out, err = (
        io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True) for _ in range(2)
    )
    streams = {"stdin": io.TextIOWrapper(io.BufferedReader(typed)), "stdout": out, "stderr": err}
    logger = logging.getLogger("isogloss")
    handlers, level = logger.handlers, logger.level
    try:
        with (
            mock.patch.multiple(sys, argv=["isogloss", *map(str, arguments)], **streams),
            mock.patch("isogloss.cli.main.return_freed_arrays"),  # It would slow later tests.
            pytest.raises(SystemExit) as stop,
        ):
            main()
    finally:
        logger.handlers = handlers
        logger.setLevel(level)
    code = stop.value.code or 0
    if isinstance(code, str):  # As the interpreter treats a message.
        err.write(f"{code}\n")
        code = 1
    finished = Finished(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())
    assert not (check and finished.code), finished.err
    return finished


@pytest.fixture(scope="session")
def cli():
    """``cli("info", folder, stdin="", check=False)`` runs the command line in this process."""
    return _run_cli


@pytest.fixture(scope="session")
def toy():
    """The generated languages: 6,000 sentences of each, and 1,000 pairs. Copy it to change it."""
    return generate(6000, parallel=1000)


def _planted_space(codes=("de", "en"), words=60, dim=16, noise=0.05, listed=20, seed=0):
    random = np.random.default_rng(seed)
    meanings = random.standard_normal((words, dim))
    languages = {}
    for code in codes:
        vectors = (meanings + noise * random.standard_normal((words, dim))).astype(np.float32)
        table = SubwordTable(random.standard_normal((101, dim)).astype(np.float32), 3, 6)
        spellings, counts = [f"{code}{i}" for i in range(words)], np.arange(words, 0, -1) + 4
        languages[code] = Language(spellings, vectors, counts=counts, subwords=(table,))
    lexicons = {
        (code, codes[-1]): Lexicon.of((f"{code}{i}", f"{codes[-1]}{i}") for i in range(listed))
        for code in (codes[:-1] if listed else ())
    }
    return Space(languages, {"method": "planted"}, lexicons)


@pytest.fixture(scope="session")
def planted_space():
    """Makes a space in which de7 means en7, and so on. Its dictionary has ``listed`` pairs."""
    return _planted_space


@pytest.fixture
def space():
    """de0..de59 and en0..en59 in 16 dimensions. The first 20 pairs are in the dictionary."""
    return _planted_space()


@pytest.fixture
def saved_space(space, tmp_path):
    """The folder that holds ``space``."""
    space.save(tmp_path / "space")
    return tmp_path / "space"


@pytest.fixture(autouse=True)
def _own_hub_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ISOGLOSS_HUB_CACHE", str(tmp_path_factory.mktemp("cache")))
