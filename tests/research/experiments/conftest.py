"""Inputs for small experiments."""

import numpy as np
import pytest
from topics import write_table, write_task

import isogloss


@pytest.fixture
def inputs(planted_space, tmp_path, monkeypatch):
    """A folder with unaligned vectors, dictionaries, rated pairs and documents."""
    monkeypatch.chdir(tmp_path)
    space = planted_space(noise=0.6)
    rotation = np.linalg.qr(np.random.default_rng(1).standard_normal((16, 16)))[0]
    for code, turn in (("de", rotation), ("en", np.eye(16))):
        rows = zip(space[code].words, space[code].vectors @ turn, strict=True)
        lines = [" ".join(map(str, [word, *vector])) for word, vector in rows]
        (tmp_path / f"{code}.vec").write_text("\n".join(["60 16", *lines]))
    for name, numbers in (("seed", range(35)), ("words", range(35, 60))):
        pairs = [(f"de{i}", f"en{i}") for i in numbers]
        write_table(tmp_path / f"de-en.{name}.tsv", [(name, "x"), *pairs])
    cosines = space["en"].unit_vectors @ space["en"].unit_vectors[0]
    write_table(tmp_path / "rated.tsv", [("en0", f"en{i}", cosines[i]) for i in range(1, 60)])
    write_task(tmp_path)
    space.save(tmp_path / "planted")
    return tmp_path


@pytest.fixture
def run(inputs):
    """Run an experiment from its text, and return its cells by table, row, column and seed."""

    def run(text, out="out", **options):
        (inputs / "grid.toml").write_text(text)
        cells = isogloss.run_experiment("grid.toml", out, threads=1, **options)
        return {(c["table"], c["row"], c["column"], c["seed"]): c for c in cells}

    return run
