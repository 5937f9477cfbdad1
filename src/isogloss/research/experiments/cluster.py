"""Running steps on a Dask cluster. Only their descriptions travel; results go to shared storage."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from isogloss.core.errors import InputError, import_extra
from isogloss.research.experiments.steps import Step
from isogloss.research.experiments.store import Store

logger = logging.getLogger(__name__)


def run_on_cluster(
    steps: Sequence[Step], store: Store, threads: int, address: str
) -> Iterator[tuple[Step, str | None]]:
    """Yield each step as it ends, with why it failed. Dask gives a lost worker's to another."""
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None
    with client:
        if not client.nthreads():
            logger.warning("%s has no workers yet. Start some with `dask worker`.", address)
        futures: dict[str, Any] = {}
        run = secrets.token_hex(4)  # Or the scheduler could answer from an earlier run's failure.
        for step in steps:
            earlier = [futures[each.key] for each in step.needs if each.key in futures]
            attempt = partial(store.attempt, step, threads)
            futures[step.key] = client.submit(attempt, *earlier, key=f"{step.key}-{run}")
        waiting = {futures[step.key]: step for step in steps}
        for future in distributed.as_completed(waiting, loop=client.loop):
            step = waiting[future]
            try:
                failure = future.result()
            except Exception as error:  # It killed several workers, or the scheduler is gone.
                failure = f"{step.title}: {type(error).__name__}: {error}"
            yield step, failure
