"""A run's hold on its folder, and the checkpoints there from which the same run goes on."""

import json
import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from hashlib import sha256
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from isogloss.core.errors import InputError, NoAlignmentError, TrainingError
from isogloss.space.storage import SPACE
from isogloss.store.containers import CHECKPOINTS
from isogloss.store.files import FilePath, local_path, locked, swapping

logger = logging.getLogger(__name__)

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def holding_out(verb: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Lock the folder ``out`` for the whole of a verb, so that a second run is refused at once."""

    @wraps(verb)
    def held(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if (out := cast(FilePath | None, keywords.get("out"))) is None:
            return verb(*arguments, **keywords)
        SPACE.check_output(out)
        with locked(local_path(out)):
            return verb(*arguments, **keywords)

    return held


@contextmanager
def checkpoint_folder(
    out: Path | None, identity: dict[str, Any], resume: bool
) -> Iterator[Path | None]:
    """Keep a run's checkpoints inside ``out``, until it has succeeded or failed for good.

    Each set of inputs and settings has its own, so a slip in a repeated command loses nothing.
    With ``resume``, to find only those of another run is an error.
    """
    if out is None:
        yield None
        return
    record = json.dumps(identity).encode()
    folder = out / CHECKPOINTS / sha256(record).hexdigest()[:16]
    others = [each for each in folder.parent.glob("**/run.json") if each.parent != folder]
    try:
        if (folder / "run.json").exists():
            logger.info("Going on with the unfinished run in %s", out)
        else:
            _say_why_anew(out, others, json.loads(record), resume)
            folder.mkdir(parents=True, exist_ok=True)
            with swapping(folder / "run.json") as file:
                file.write(record)
        yield folder
    except KeyboardInterrupt:
        logger.warning("stopped. To go on, give the same command again")
        raise
    except NoAlignmentError:
        logger.warning("training is finished and kept. Give the command with another --aligner")
        raise
    except TrainingError:
        shutil.rmtree(folder if others else folder.parent, ignore_errors=True)
        raise
    except OSError as error:
        raise InputError(
            f"{out} cannot be written: {error.strerror or error}. Free some space, then give the "
            "same command again; any earlier model is unchanged."
        ) from None
    shutil.rmtree(folder.parent, ignore_errors=True)


def _say_why_anew(out: Path, others: list[Path], now: dict[str, Any], resume: bool) -> None:
    if not others:
        if resume:
            logger.warning("%s has no unfinished run, so training starts anew", out)
        return
    change = _change(max(others, key=lambda each: each.stat().st_mtime), now)
    if resume:
        raise InputError(
            f"{out} cannot be resumed: {change}. "
            "Give the same inputs and settings, or start again without --resume."
        )
    logger.warning(
        "%s has an unfinished run, but %s. That run is kept until this one is saved.", out, change
    )


def _change(record: Path, now: dict[str, Any]) -> str:
    with suppress(ValueError):
        before = json.loads(record.read_bytes())
        for key, value in now.items():
            # The order of the languages decides the order of the rows.
            if json.dumps(before.get(key)) != json.dumps(value):
                how = (
                    "" if isinstance(value, dict | list) else f" from {before.get(key)} to {value}"
                )
                return f"{key.replace('_', '-')} changed{how}"
    return "it is damaged, or was made by another version"
