import json
from pathlib import Path

import pytest

from isogloss.apps.toy_languages import generate

LINE = (
    "--corpus toy=toy.txt --corpus en=en.txt --dictionary toy:en=pairs.tsv "
    "--exclude toy:en=test.tsv --method duong --dim 32 --epochs 1 --threads 1 --out out"
)


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = generate(1000)
    for code, sentences in data.corpora.items():
        Path(f"{code}.txt").write_text("\n".join(sentences))
    for name, pairs in (("pairs", data.dictionary + data.held_out), ("test", data.held_out)):
        Path(f"{name}.tsv").write_text("\n".join(map("\t".join, pairs)))
    return data


def test_check_takes_the_line_of_train_writes_nothing_and_gives_its_warnings(cli, data):
    checked = cli("-q", "check", *LINE.split(), check=True)
    assert not Path("out").exists()
    assert f"{len(data.dictionary)} pairs" in checked.out and "Test set toy:en" in checked.out
    assert "with duong will take roughly" in checked.out and "Likely problems" in checked.out
    found = json.loads(cli("check", *LINE.split(), "--json").out)
    assert checked.err.splitlines() == [f"warning: {each}" for each in found["warnings"]] != []
    assert cli("-q", "train", *LINE.split(), check=True).err == checked.err


@pytest.mark.parametrize(
    "fault", ["--dictionary en:toy=pairs.tsv", "--corpus en=typo.txt", "--dim 0", "--out ."]
)
def test_check_refuses_what_train_refuses(cli, fault):
    line = f"{LINE} {fault}".split()
    assert cli("check", *line).error == cli("train", *line).error
