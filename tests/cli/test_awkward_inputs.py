"""Inputs at the edges of ordinary use, from the command line with the default method."""

import gzip
import os
import threading
import unicodedata
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import isogloss
from isogloss.apps.toy_languages import generate

QUICK = ["--dim", 16, "--epochs", 2, "--threads", 1]


def accented(text):
    return text.replace("a", "ä")


@pytest.fixture(scope="module")
def data():
    return generate(1500)


@pytest.fixture(autouse=True)
def files(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.txt").write_text(accented("\n".join(data.corpora["toy"])), "utf-8")
    Path("en.txt").write_text("\n".join(data.corpora["en"]), "utf-8")
    rows = (f"{accented(left)}\t{right}\n" for left, right in data.dictionary)
    Path("pairs.tsv").write_text("".join(rows), "utf-8")


def train(cli, *options, toy="toy.txt", en="en.txt", pairs="pairs.tsv", out="out"):
    inputs = ["--corpus", f"toy={toy}", "--corpus", f"en={en}", "--dictionary", f"toy:en={pairs}"]
    cli("train", *inputs, *QUICK, *options, "--out", out, check=True)
    return isogloss.load(out)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_folder_a_pipe_and_a_workbook_give_the_space_of_clean_files(cli, data):
    folder, lines = Path("mes textes é"), Path("toy.txt").read_text("utf-8").splitlines()
    folder.mkdir()
    (folder / "1.txt").write_text("\r\n\r\n".join(lines[:700]), "utf-8-sig", newline="")
    decomposed = unicodedata.normalize("NFD", "\n".join(lines[700:]).upper())
    (folder / "2.txt.gz").write_bytes(gzip.compress(decomposed.encode()))
    os.mkfifo("pipe")
    text = Path("en.txt").read_text().encode("utf-16")
    threading.Thread(target=Path("pipe").write_bytes, args=[text], daemon=True).start()
    book = openpyxl.Workbook()
    for row in (["My word list"], [], ["English", "Score", "toy"]):
        book.active.append(row)
    for left, right in data.dictionary:
        book.active.append([right.title(), 0.5, accented(left)])
    book.save("words.xlsx")

    clean = train(cli, out="clean")
    untidy = train(cli, "--encoding", "pipe=utf-16", toy=folder, en="pipe", pairs="words.xlsx")
    for code, language in clean.languages.items():
        assert untidy[code].words == language.words
        np.testing.assert_array_equal(untidy[code].vectors, language.vectors)


@pytest.mark.parametrize(("sentences", "pairs"), [(200, 3), (12, 1000)])
def test_fewer_pairs_or_words_than_dimensions_give_finite_answers(cli, sentences, pairs):
    for name in ("toy.txt", "en.txt"):
        Path(name).write_text(
            "\n".join(Path(name).read_text("utf-8").split("\n")[:sentences]), "utf-8"
        )
    words = [set(Path(name).read_text("utf-8").lower().split()) for name in ("toy.txt", "en.txt")]
    rows = map(str.split, Path("pairs.tsv").read_text("utf-8").splitlines())
    usable = [f"{left}\t{right}" for left, right in rows if left in words[0] and right in words[1]]
    Path("pairs.tsv").write_text("\n".join(usable[:pairs]), "utf-8")
    space = train(cli, "--dim", 84, "--min-count", 1)
    found = space.translate(space["toy"].words[0], "toy", "en", vectors_only=True)
    assert len(found) == 5 and np.isfinite([each.score for each in found]).all()
