"""Reports of long work. The library only counts; whoever listens decides what to show."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Listener = Callable[[str, float | None, str], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def task(
    description: str, total: float | None = None, unit: str = ""
) -> AbstractContextManager[Advance]:
    """Open a piece of work. The function it yields adds finished units, from any thread."""
    listener = _listener.get()
    if listener is None:
        return nullcontext(lambda amount: None)
    return listener(description, total, unit)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the tasks opened inside this block to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
