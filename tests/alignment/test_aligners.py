"""What every method must do."""

import numpy as np
import pytest
from rotations import accuracy, clustered, rotated, twins

import isogloss
from isogloss.alignment.methods import ALIGNERS
from isogloss.core.errors import InputError, NoAlignmentError, TrainingError
from isogloss.core.neighbours import devices as search_torch

TARGET = clustered()
SOURCE = rotated(TARGET)
QUICK = {
    "vecmap-semi": {"patience": 2},
    "vecmap-identical": {"patience": 2},
    "vecmap-unsupervised": {"patience": 2},
    "muse": {"steps": 60, "hidden": 32, "batch": 32, "refine": 5},
    "dema": {"steps": 60, "batch": 32},
    "contrastive": {"steps": 3},
}
SUPERVISED = [name for name, each in ALIGNERS.items() if each.pairs == "dictionary"]


def aligned(method, source=SOURCE, target=TARGET, pairs=50, **options):
    if ALIGNERS[method].needs_torch:
        pytest.importorskip("torch")
    options = QUICK.get(method, {}) | options
    return isogloss.align_arrays(source, target, twins(pairs), method=method, **options)


def recovered(found):
    return accuracy(found.map_source(SOURCE), found.map_target(TARGET))


def test_the_planted_rotation_is_not_found_by_doing_nothing():
    assert accuracy(SOURCE, TARGET) < 0.02


@pytest.mark.parametrize("iterative", [False, True])
@pytest.mark.parametrize("method", ALIGNERS)
def test_a_planted_rotation_is_recovered(method, iterative):
    assert recovered(aligned(method, iterative_normalization=iterative)) > 0.9


@pytest.mark.parametrize("method", SUPERVISED)
def test_a_fixed_target_is_only_normalised(method):
    found = aligned(method, fixed_target=True)
    assert "multiply" not in [step.kind for step in found.target]
    assert recovered(found) > 0.9


@pytest.mark.parametrize("method", [name for name in ALIGNERS if name != "least-squares"])
def test_searches_go_to_the_device(method, monkeypatch):
    """Any name but "cpu" takes the path that "cuda" takes."""
    pytest.importorskip("torch")
    devices, search = [], search_torch.top_k_on

    def recorded(device, *arguments):
        devices.append(device)
        return search(device, *arguments)

    monkeypatch.setattr(search_torch, "top_k_on", recorded)
    options = {"refine": 1} if method in ("vecmap", "procrustes") else {}
    assert recovered(aligned(method, pairs=120, device="cpu:0", **options)) > 0.9
    assert set(devices) == {"cpu:0"}


@pytest.mark.parametrize("method", ["rcsls", "vecmap-semi", "muse", "dema"])
def test_the_seed_fixes_the_result(method):
    first, second = (aligned(method, seed=7).map_source(SOURCE) for _ in range(2))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("method", SUPERVISED)
def test_fewer_pairs_than_dimensions_give_a_finite_map(method, caplog):
    found = aligned(method, pairs=1)
    for mapped in (found.map_source(SOURCE), found.map_target(TARGET)):
        np.testing.assert_allclose(np.linalg.norm(mapped, axis=1), 1, atol=1e-4)
    assert ALIGNERS[method].self_learning or "cannot fix a map" in caplog.text


@pytest.mark.parametrize("method", SUPERVISED)
def test_zero_rows_and_unused_dimensions_do_no_harm(method):
    source, target = (np.pad(table, ((0, 3), (0, 2))) for table in (SOURCE, TARGET))
    found = aligned(method, source, target)
    assert accuracy(found.map_source(source[:-3]), found.map_target(target[:-3])) > 0.9


@pytest.mark.parametrize("method", [name for name in ALIGNERS if name not in SUPERVISED])
def test_unrelated_tables_are_not_passed_off_as_aligned(method):
    unrelated = clustered(seed=5)
    with pytest.raises(NoAlignmentError, match="found no alignment"):
        aligned(method, unrelated)


def test_a_failure_can_be_kept_and_is_recorded(caplog):
    found = aligned("vecmap-unsupervised", clustered(seed=5), unchecked=True)
    assert found.notes["convincing"] is False
    assert "found no alignment" in caplog.text


def test_a_diverging_map_is_stopped():
    with pytest.raises(TrainingError, match="Lower --rate"):
        aligned("rcsls", rate=1e20)


def with_nan(table):
    table = table.copy()
    table[3, 0] = np.nan
    return table


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"source": SOURCE[:, :7]}, "7 dimensions and the target 10"),
        ({"target": with_nan(TARGET)}, "the target: 1 vectors hold NaN.*row 3"),
        ({"source": 0 * SOURCE}, "every vector is zero"),
        ({"source": SOURCE[0]}, "one row for each word"),
        ({"source": [[1, 2], [3]]}, "rows of one length"),
        ({"pairs": []}, "no usable pair"),
        ({"pairs": [(0, 500)]}, "missing row"),
        ({"pairs": [(-1, 0)]}, "missing row"),
        ({"pairs": [("haus", "house")]}, "whole numbers"),
        ({"method": "vecmop"}, "unknown aligner"),
        ({"penalty": 1.0}, "vecmap has no option --penalty"),
        ({"refine": -1}, "--refine must be a whole number from 0"),
        ({"method": "rcsls", "rate": float("nan")}, "--rate must be a number above 0"),
    ],
)
def test_bad_input_is_refused_with_the_cause(changes, message):
    with pytest.raises(InputError, match=message):
        isogloss.align_arrays(**{"source": SOURCE, "target": TARGET, "pairs": twins(50)} | changes)


def test_an_unknown_device_is_refused():
    pytest.importorskip("torch")
    with pytest.raises(InputError, match="--device abacus cannot be used"):
        aligned("vecmap", device="abacus")
