"""The cache of a pretrained model's vectors."""

import os
import shutil

import numpy as np
import pytest

from isogloss.inputs import pretrained
from isogloss.inputs.cache import VectorCache, model_identity


def test_a_cache_gives_back_what_its_model_put_in(tmp_path, monkeypatch):
    monkeypatch.setenv("ISOGLOSS_HUB_CACHE", str(tmp_path))
    VectorCache("model").put({"dog": np.array([1, 0.5]), "cat": np.array([0, 2])})
    found = VectorCache("model").get(["dog", "bird", "dog"])
    assert {text: row.tolist() for text, row in found.items()} == {"dog": [1, 0.5]}
    assert VectorCache("another").get(["dog"]) == {}


def test_a_folders_identity_covers_the_files_below_it(tmp_path):
    pooling = tmp_path / "pooling/config.json"
    pooling.parent.mkdir()
    pooling.write_text("mean")
    before, folder = model_identity(str(tmp_path)), pooling.parent.stat()
    (tmp_path / ".hidden").touch()
    assert model_identity(str(tmp_path)) == before
    pooling.write_text("cls")
    os.utime(pooling.parent, ns=(folder.st_atime_ns, folder.st_mtime_ns))
    assert model_identity(str(tmp_path)) != before


def test_a_model_encodes_each_text_once_and_again_in_a_new_revision(tmp_path, monkeypatch):
    pytest.importorskip("huggingface_hub")
    monkeypatch.setenv("ISOGLOSS_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    folder, encoded, loads, revision = tmp_path / "models--some--model", [], [], 1

    def download():
        (folder / "refs").mkdir(parents=True, exist_ok=True)
        (folder / "refs/main").write_text(str(revision))
        if not (snapshot := folder / f"snapshots/{revision}").exists():
            snapshot.mkdir(parents=True)
            (snapshot / "weights").touch()

    class Counting:
        def __init__(self, name, bfloat16):
            self.shorten = loads.append
            download()

        def embed(self, texts, unit=""):
            encoded.extend(text for text in texts if text != "isogloss")
            return np.array([[len(text), revision] for text in texts], np.float32)

    def revisions(*texts):
        rows = pretrained.PretrainedModel("some/model").encode(texts)
        return [round(len(text) * y / x) for text, (x, y) in zip(texts, rows, strict=True)]

    monkeypatch.setattr(pretrained, "Encoder", Counting)
    monkeypatch.setattr(pretrained, "find_graph", lambda name: None)
    assert revisions("a", "bb", "a") + revisions("bb", "ccc") + revisions("a") == [1] * 6
    assert (encoded, len(loads)) == (["a", "bb", "ccc"], 2)
    revision = 2  # Loading finds it.
    assert revisions("a", "dddd") == [2, 2]
    revision = 3  # Another program has fetched it.
    download()
    assert revisions("a") == [3]
    shutil.rmtree(folder)
    assert (revisions("a"), len(loads)) == ([3], 4)
