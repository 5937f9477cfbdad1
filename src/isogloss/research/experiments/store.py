"""An experiment's folder, in which each finished step leaves a record."""

import json
import logging
import math
import sys
import threading
import time
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from isogloss.core.errors import InputError, IsoglossError
from isogloss.core.threads import limited_to
from isogloss.research.experiments import actions
from isogloss.research.experiments.steps import Step, code_version
from isogloss.store.files import locked, replacing, unwritable
from isogloss.store.outputs import Output

logger = logging.getLogger(__name__)

_MARK = ".isogloss-experiment"


def _is_for_experiments(folder: Path) -> bool:
    names = {entry.name for entry in folder.iterdir()}
    return _MARK in names or names <= {".DS_Store"}


FOLDER = Output("an experiment's folder", _is_for_experiments, is_folder=True)


@dataclass(frozen=True)
class Store:
    folder: Path

    @property
    def steps(self) -> Path:
        return self.folder / "steps"

    def create(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / _MARK).touch()
            self.steps.mkdir(exist_ok=True)
        except OSError as error:
            raise unwritable(self.folder, error) from None

    def record(self, step: Step) -> dict[str, Any] | None:
        """Return the ``result``, ``seconds`` and ``warnings`` of a step that has finished."""
        try:
            return json.loads((self.steps / f"{step.key}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def has(self, step: Step) -> bool:
        """A space that the user has deleted is made again, but only for a step that needs it."""
        record = self.record(step)
        return record is not None and bool(record["result"] or (self.steps / step.key).exists())

    def was_cut_off(self, step: Step) -> bool:
        """Whether a process died in this step, as it does when the step takes all the memory."""
        return (self.steps / f"{step.key}.running").exists()

    def attempt(self, step: Step, threads: int, *earlier_failures: str | None) -> str | None:
        """Run a step unless it is finished. Return why it failed, if it did."""
        if failure := next(filter(None, earlier_failures), None):
            return failure
        try:
            self._check_worker(step)
            # Two runs may share the folder, and a worker that was given up on may still be alive.
            with locked(self.steps, math.inf, f"{step.key}.lock"):
                if not self.has(step):
                    self._run(step, threads)
        except IsoglossError as error:
            return f"{step.title}: {error}"
        except Exception as error:  # Not even a bug or a failed allocation stops the other cells.
            logger.debug("%s failed", step.title, exc_info=True)
            return f"{step.title}: {type(error).__name__}: {error}"
        return None

    def _check_worker(self, step: Step) -> None:
        if step.version != code_version():
            raise InputError(f"the worker has isogloss {code_version()}. Install {step.version}.")
        if not (self.folder / _MARK).exists():
            raise InputError(
                f"the worker cannot see {self.folder}. Put --out and the data on storage that "
                "every worker has at the same path."
            )

    def _run(self, step: Step, threads: int) -> None:
        running, started = self.steps / f"{step.key}.running", time.monotonic()
        running.touch()
        # A warning, such as of test words in training, belongs with the figure that it qualifies.
        heard, thread = BufferingHandler(sys.maxsize), threading.get_ident()
        heard.addFilter(lambda each: each.levelno >= logging.WARNING and each.thread == thread)
        logging.getLogger("isogloss").addHandler(heard)
        try:
            with limited_to(threads):
                action = getattr(actions, step.action)
                result = action(self.steps / step.key, **step.arguments_in(self.steps))
            record = {"step": step.title, "result": result, "seconds": time.monotonic() - started}
            record["warnings"] = [each.getMessage() for each in heard.buffer]
            with replacing(self.steps / f"{step.key}.json") as file:
                file.write(json.dumps(record, indent=1).encode())
        finally:
            logging.getLogger("isogloss").removeHandler(heard)
            running.unlink(missing_ok=True)
