"""Long work, done in the background while the page shows how far it is."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from isogloss.apps.review.wording import plain
from isogloss.core import progress
from isogloss.core.errors import IsoglossError, Remedy

logger = logging.getLogger(__name__)

_current = ContextVar["Job"]("job")  # Work that a job starts beside itself inherits it.


class _Stopped(BaseException):
    """Raised where the work next reports progress, and passed on as Ctrl-C would be."""


class Job(logging.Handler):
    """Runs ``work``, and keeps its progress, its warnings and its error."""

    def __init__(self, kind: str, work: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self.kind, self.error = kind, ""
        self.warnings: list[str] = []
        self.forecasts: list[str] = []  # The warnings that a measurement outdates.
        self._steps: list[dict[str, Any]] = []
        self._stopping = False
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopping = True

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def describe(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "running": self.running,  # Read first: once it is false, the rest is final.
            "stopped": self._stopping,
            "steps": [dict(step) for step in self._steps],
            "error": self.error,
            "warnings": list(dict.fromkeys(self.warnings)),
        }

    def emit(self, record: logging.LogRecord) -> None:
        if _current.get(None) is self and not record.exc_info:
            values = tuple(map(plain, record.args or ()))
            self.warnings.append(record.msg % values if values else record.getMessage())
            if any(Remedy.MORE_TEXT in getattr(e, "remedies", ()) for e in record.args or ()):
                self.forecasts.append(self.warnings[-1])

    def _run(self, work: Callable[[], None]) -> None:
        _current.set(self)
        logging.getLogger("isogloss").addHandler(self)
        try:
            with progress.listening(self._step):
                work()
            self._stopping = False
        except _Stopped:
            pass
        except (IsoglossError, OSError) as error:
            self.error = str(plain(error))
        except MemoryError:
            self.error = "This computer ran out of memory. Close other programs, or use less text."
        except Exception as error:
            logger.exception("%s failed: %r", self.kind, error)
            self.error = f"Something went wrong in isogloss ({error!r}). Your decisions are safe."
        finally:
            logging.getLogger("isogloss").removeHandler(self)

    @contextmanager
    def _step(self, name: str, total: float | None, unit: str) -> Iterator[progress.Advance]:
        step: dict[str, Any] = {"name": name, "done": 0, "total": total, "finished": False}

        def advance(amount: float) -> None:
            if self._stopping:
                raise _Stopped
            step["done"] += float(amount)

        advance(0)
        self._steps.append(step)
        yield advance
        step["finished"] = True
