"""Runs a kernel over the batches on all threads, and stops a run that diverges."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import Remedy, TrainingError
from isogloss.core.threads import thread_count
from isogloss.training.batches import Batches
from isogloss.training.checkpoint import Checkpoint
from isogloss.training.kernels import cbow, exact, skipgram
from isogloss.training.kernels.negatives import NOISE_AHEAD
from isogloss.training.kernels.state import Model
from isogloss.training.options import Options
from isogloss.training.tables import new_objective, new_scratch

_SECONDS_PER_CHECKPOINT = 30  # After each short epoch, writing one would take a tenth of the time.
_DIVERGED = 20  # Times the loss of a model that knows nothing.


class Training:
    """One model on its way through the epochs, and the mean loss of each that it has passed."""

    def __init__(
        self,
        model: Model,
        batches: Batches,
        options: Options,
        checkpoint: Checkpoint | None,
        *,
        skip_gram: bool,
    ) -> None:
        self.model, self.batches, self._options = model, batches, options
        self.train_batch = _batch_trainer(model, batches, options, skip_gram)
        self._tables = {"inputs": model.inputs.table.values, "outputs": model.outputs.table.values}
        self._tables["owed"] = model.touches
        if model.senses is not model.inputs.table:
            self._tables["senses"] = model.senses.values
        self._checkpoint, self._next_save = checkpoint, -math.inf
        self.losses = checkpoint.restore(self._tables) if checkpoint else []
        self.started = self.finished = len(self.losses) * batches.per_epoch  # In batches.
        self._loss = self._predictions = 0.0

    @property
    def words_left(self) -> float:
        return self.batches.tokens_per_epoch * (self._options.epochs - len(self.losses))

    @property
    def has_batch(self) -> bool:
        """An epoch waits for the end of the one before, so that a checkpoint holds whole epochs."""
        epochs = min(len(self.losses) + 1, self._options.epochs)
        return self.started < epochs * self.batches.per_epoch

    def record(self, loss: float, predictions: int) -> None:
        self._loss, self._predictions = self._loss + loss, self._predictions + predictions
        limit = _DIVERGED * math.log(2) * (self._options.negative + 2) * self._predictions
        if not self._loss <= limit:
            raise _divergence(len(self.losses), self._options)
        self.finished += 1
        if self.finished % self.batches.per_epoch == 0:
            self.losses.append(self._loss / max(self._predictions, 1))
            self._loss = self._predictions = 0.0
            if self._checkpoint and (not self.words_left or time.monotonic() > self._next_save):
                self._checkpoint.save(self._tables, self.losses)
                self._next_save = time.monotonic() + _SECONDS_PER_CHECKPOINT

    def check_finite(self) -> None:
        with np.errstate(all="ignore"):
            if not all(np.isfinite(table.sum()) for table in self._tables.values()):
                raise _divergence(self._options.epochs - 1, self._options)


def run_epochs(trainings: Sequence[Training], threads: int) -> None:
    """Train the models in place, side by side.

    Threads on one model take rows out of each other's caches, which costs up to a quarter of their
    speed. So a free thread goes to the model that has the fewest, and of those to the longest.
    """
    running: dict[Future, Training] = {}
    with (
        progress.task("Training", sum(each.words_left for each in trainings), "words") as advance,
        ThreadPoolExecutor(threads) as pool,
    ):
        while (ready := [each for each in trainings if each.has_batch]) or running:
            if ready and len(running) < min(threads, thread_count()):
                training = min(ready, key=lambda e: (e.started - e.finished, -e.words_left))
                running[pool.submit(training.train_batch, training.started)] = training
                training.started += 1
                continue
            done = wait(running, return_when=FIRST_COMPLETED).done.pop()
            training = running.pop(done)
            training.record(*done.result())
            advance(training.batches.tokens_per_epoch / training.batches.per_epoch)
    for training in trainings:
        training.check_finite()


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
        spare = 3 * own.scratch.pool_words.size + NOISE_AHEAD
        batch = batches.draw(number, noise, spare_noise=spare)
        return kernel(model, objective, batch, own.scratch)

    return train_batch


def _divergence(epoch: int, options: Options) -> TrainingError:
    cause = f"training diverged in epoch {epoch + 1}, so no model was saved."
    return TrainingError(cause, Remedy.RATE, rate=options.rate)
