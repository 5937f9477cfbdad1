"""Runs a kernel over the batches on all threads, and stops a run that diverges."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from isogloss import progress
from isogloss.errors import TrainingError
from isogloss.threads import thread_count
from isogloss.training.batches import Batches
from isogloss.training.checkpoint import Checkpoint
from isogloss.training.kernels import cbow, exact, skipgram
from isogloss.training.kernels.state import Model
from isogloss.training.options import Options
from isogloss.training.tables import new_objective, new_scratch

_DIVERGED = 20  # Times the loss of a model that knows nothing.


def run_epochs(
    model: Model,
    batches: Batches,
    options: Options,
    *,
    skip_gram: bool,
    description: str,
    checkpoint: Checkpoint | None = None,
) -> list[float]:
    """Train ``model`` in place, and return each epoch's mean loss."""
    train_batch = _batch_trainer(model, batches, options, skip_gram)
    tables = {"inputs": model.inputs.table.values, "outputs": model.outputs.table.values}
    tables["owed"] = model.touches
    if model.senses is not model.inputs.table:
        tables["senses"] = model.senses.values
    losses = checkpoint.restore(tables) if checkpoint else []
    words_left = batches.tokens_per_epoch * (options.epochs - len(losses))
    with (
        progress.task(description, words_left, "words") as advance,
        ThreadPoolExecutor(options.threads or thread_count()) as threads,
    ):
        for epoch in range(len(losses), options.epochs):
            numbers = range(epoch * batches.per_epoch, (epoch + 1) * batches.per_epoch)
            loss = predictions = 0.0
            # An error or Ctrl-C here cancels the batches that have not started.
            for batch_loss, batch_predictions in threads.map(train_batch, numbers):
                loss, predictions = loss + batch_loss, predictions + batch_predictions
                if not loss <= _DIVERGED * math.log(2) * (options.negative + 2) * predictions:
                    threads.shutdown(cancel_futures=True)
                    raise _divergence(epoch, options)
                advance(batches.tokens_per_epoch / batches.per_epoch)
            losses.append(loss / max(predictions, 1))
            if checkpoint:
                checkpoint.save(tables, losses)
    with np.errstate(all="ignore"):
        if not all(np.isfinite(table.sum()) for table in tables.values()):
            raise _divergence(options.epochs - 1, options)
    return losses


def _batch_trainer(
    model: Model, batches: Batches, options: Options, skip_gram: bool
) -> Callable[[int], tuple[float, int]]:
    if options.exact:
        kernel = exact.train_skipgram if skip_gram else exact.train_cbow
    else:
        kernel = skipgram.train_skipgram if skip_gram else cbow.train_cbow
    objective = new_objective(options, skip_gram)
    words_per_step, reuse = (1, 1) if options.exact else (skipgram.WORDS_PER_STEP, options.reuse)
    steps_per_token = math.ceil(2 * options.window / words_per_step) if skip_gram else 1
    noise = steps_per_token * objective.negatives / reuse
    own = threading.local()

    def train_batch(number: int) -> tuple[float, int]:
        if not hasattr(own, "scratch"):
            own.scratch = new_scratch(objective, options.dim)
        batch = batches.draw(number, noise, spare_noise=3 * own.scratch.pool_words.size)
        return kernel(model, objective, batch, own.scratch)

    return train_batch


def _divergence(epoch: int, options: Options) -> TrainingError:
    return TrainingError(
        f"training diverged in epoch {epoch + 1}, so no model was saved. "
        f"Lower --rate (it is {options.rate})."
    )
