"""A run's hold on its folder, and the checkpoints there from which `--resume` goes on."""

import json
import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from isogloss.core.errors import InputError, NoAlignmentError, TrainingError
from isogloss.formats.files import FilePath, local_path
from isogloss.space.folder import locked
from isogloss.space.storage import CHECKPOINTS, check_destination
from isogloss.training.checkpoint import parse_record

logger = logging.getLogger(__name__)

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def holding_out(verb: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Lock the folder ``out`` for the whole of a verb, so that a second run is refused at once."""

    @wraps(verb)
    def held(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        if (out := cast(FilePath | None, keywords.get("out"))) is None:
            return verb(*arguments, **keywords)
        check_destination(out)
        with locked(local_path(out)):
            return verb(*arguments, **keywords)

    return held


@contextmanager
def checkpoint_folder(
    out: Path | None, identity: dict[str, Any], resume: bool
) -> Iterator[Path | None]:
    """Keep a run's checkpoints inside ``out``, until it has succeeded or failed for good."""
    if out is None:
        yield None
        return
    folder = out / CHECKPOINTS
    record = folder / "run.json"
    try:
        if resume and record.exists():
            _refuse_changes(parse_record(record.read_bytes(), record), identity, out)
        else:
            if resume:
                logger.warning("%s has no unfinished run, so training starts anew", out)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            record.with_suffix(".partial").write_text(json.dumps(identity))
            record.with_suffix(".partial").replace(record)
        yield folder
    except KeyboardInterrupt:
        logger.warning("stopped. To go on, give the same command with --resume")
        raise
    except NoAlignmentError:
        logger.warning("training is finished and kept. Go on with --resume and another --aligner")
        raise
    except TrainingError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    except OSError as error:
        raise InputError(
            f"{out} cannot be written: {error.strerror or error}. Free some space, then go on "
            "with --resume; any earlier model is unchanged."
        ) from None
    shutil.rmtree(folder, ignore_errors=True)


def _refuse_changes(before: dict[str, Any], now: dict[str, Any], out: Path) -> None:
    for key, value in json.loads(json.dumps(now)).items():
        # The order of the languages decides the order of the rows.
        if json.dumps(before.get(key)) != json.dumps(value):
            change = "" if isinstance(value, dict | list) else f" from {before.get(key)} to {value}"
            raise InputError(
                f"{out} cannot be resumed: {key.replace('_', '-')} changed{change}. "
                "Give the same inputs and settings, or start again without --resume."
            )
