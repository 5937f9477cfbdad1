"""The search on a PyTorch device."""

from typing import Any

import numpy as np

from isogloss.core.errors import InputError, import_extra
from isogloss.core.numerics import blocks

_SCORES_PER_BLOCK = 1 << 27


def torch_device(name: str) -> Any:
    """Return a PyTorch device that works, or say why ``name`` is none."""
    torch = import_extra("torch", "torch")
    try:
        torch.zeros(1, device=name).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"--device {name} cannot be used ({cause}). Use --device cpu.") from None
    return torch.device(name)


def top_k_on(
    device: str, queries: np.ndarray, keys: np.ndarray, k: int, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    torch, place = import_extra("torch", "torch"), torch_device(device)
    right, costs = torch.tensor(keys, device=place).T, torch.tensor(penalties, device=place)
    indices, scores = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)
    for rows in blocks(len(queries), max(1, _SCORES_PER_BLOCK // len(keys))):
        left = torch.tensor(queries[rows], device=place)
        best = torch.addmm(costs, left, right, beta=-1).topk(k, dim=1)
        indices[rows], scores[rows] = best.indices.cpu().numpy(), best.values.cpu().numpy()
    return indices, scores
