"""The cache of a pretrained model's vectors."""

import numpy as np

from isogloss.inputs.cache import VectorCache


def test_a_cache_gives_back_what_its_model_put_in(tmp_path, monkeypatch):
    monkeypatch.setenv("ISOGLOSS_HUB_CACHE", str(tmp_path))
    VectorCache("model").put({"dog": np.array([1, 0.5]), "cat": np.array([0, 2])})
    found = VectorCache("model").get(["dog", "bird", "dog"])
    assert {text: row.tolist() for text, row in found.items()} == {"dog": [1, 0.5]}
    assert VectorCache("another").get(["dog"]) == {}
