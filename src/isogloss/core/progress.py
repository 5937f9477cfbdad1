"""Reports of long work. The library only counts; whoever listens decides what to show."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Listener = Callable[[str, float | None, str], AbstractContextManager[Advance]]

_listener = ContextVar[Listener]("listener", default=lambda *task: nullcontext(lambda amount: None))


def task(
    description: str, total: float | None = None, unit: str = ""
) -> AbstractContextManager[Advance]:
    """Open a piece of work. The function it yields adds finished units, from any thread."""
    return listener()(description, total, unit)


def listener() -> Listener:
    """Return the one that hears the tasks which are opened here. It may hear several at once."""
    return _listener.get()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the tasks opened inside this block to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def as_one(description: str, total: float | None = None, unit: str = "") -> Iterator[None]:
    """Open a task that the tasks inside this block advance, in place of their own."""
    with task(description, total, unit) as advance, listening(lambda *_: nullcontext(advance)):
        yield
