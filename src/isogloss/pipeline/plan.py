"""All that comes before the long work of training. `check` stops here, and `train` goes on."""

import inspect
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, Unpack

from isogloss.core.errors import InputError, Message, Remedy
from isogloss.core.memory import machine_memory
from isogloss.core.threads import limited_to
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.sources import Encoding
from isogloss.inputs.diagnosis import diagnose
from isogloss.inputs.dictionaries import Dictionaries
from isogloss.inputs.interlinear import Interlinear, read_interlinear
from isogloss.inputs.parallel import Parallel
from isogloss.inputs.parallel_checks import paired
from isogloss.inputs.texts import Inputs, Reading, Sources, read_inputs
from isogloss.inputs.vectors import VectorSource
from isogloss.methods.linked import with_links
from isogloss.methods.method import Estimate, Run
from isogloss.methods.registry import check_pretrained, method_named
from isogloss.pipeline.settings import TrainingSettings, spelled_out
from isogloss.space.storage import SPACE, check_bits
from isogloss.store.files import FilePath, local_path
from isogloss.training.options import Options

logger = logging.getLogger(__name__)

_FEW_TOKENS = 200  # So short a glossed text may repeat no word.

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Plan:
    method: str
    inputs: Inputs
    run: Run
    estimate: Estimate
    warnings: list[str]
    out: Path | None
    resume: bool
    bits: int | None = None


@spelled_out
def plan_run(
    corpora: Mapping[str, CorpusSource] | None = None,
    dictionaries: Dictionaries = None,
    *,
    parallel: Parallel = None,
    interlinear: Interlinear = None,
    pretrained: Mapping[str, VectorSource] | None = None,
    method: str = "auto",
    exclude: Dictionaries = None,
    exclude_pairs_only: bool = False,
    out: FilePath | None = None,
    resume: bool = False,
    bits: int | None = None,
    encoding: Encoding = "utf-8",
    **given: Unpack[TrainingSettings],
) -> Plan:
    """Read the settings and inputs. Refuse what is unusable, and warn of what looks wrong."""
    chosen = method_named(method)
    changes, settings = chosen.choose(
        {name: value for name, value in given.items() if name not in Reading.__optional_keys__}
    )
    folder = None if out is None else local_path(out)
    check_bits(32 if bits is None else bits)
    if folder:
        SPACE.check_output(folder)
    elif resume:
        raise InputError("resume needs out, the folder of the run to go on with")

    check_pretrained(method, pretrained)

    early_check = partial(chosen.check_settings, settings=settings)
    sources = Sources.of(corpora, dictionaries, exclude, parallel, pretrained, encoding)
    analysed = read_interlinear(interlinear, encoding)
    has_dictionary, only_analysed = (
        bool(sources.dictionaries),
        analysed and not (sources.corpora or sources.parallel),
    )
    sources = sources.with_interlinear(analysed)
    with limited_to(given.get("threads")):
        inputs = read_inputs(sources, given, early_check, exclude_pairs_only)
        bitexts = list(map(paired, inputs.bitexts))
    sizes = {code: len(corpus.tokens) for code, corpus in inputs.corpora.items()}

    if only_analysed and min(sizes.values()) < _FEW_TOKENS:
        changes.setdefault("min_count", 1)

    def options_for(*tokens: int) -> Options:
        return chosen.options.updated(**chosen.sized(tokens, bool(pretrained)) | changes)

    options = options_for(*sizes.values())
    min_counts = {code: options_for(size).min_count for code, size in sizes.items()}
    texts, lexicons = inputs.select(min_counts, options.max_words, chosen.uses_everything)
    listed = inputs.supervision.listed()
    run = Run(texts, lexicons, options, settings, bitexts, inputs.pretrained, listed=listed)
    run = replace(run, analysed=analysed, has_dictionary=has_dictionary)
    if not chosen.uses_everything:
        with limited_to(options.threads):
            run = replace(run, lexicons=with_links(lexicons, bitexts))
    chosen.check_inputs(run)
    cost = chosen.estimate(run)
    warnings = diagnose(
        inputs, bitexts, texts, run.lexicons, chosen.supervised, chosen.uses_everything
    )
    if only_analysed and not has_dictionary:
        warnings = []  # They are about translating words, which needs far more text than glossing.
    if cost.memory_bytes > machine_memory():
        cause = (
            f"training needs about {cost.memory_bytes / 1e9:.1f} GB of memory, and this machine "
            f"has {machine_memory() / 1e9:.1f}."
        )
        warnings.append(Message(cause, Remedy.SIZE))
    for warning in warnings:
        logger.warning("%s", warning)
    return Plan(method, inputs, run, cost, warnings, folder, resume, bits)


def after(
    prepare: Callable[_Arguments, Plan],
) -> Callable[[Callable[[Plan], _Result]], Callable[_Arguments, _Result]]:
    """Give a function of a plan the arguments of ``prepare``, so that they are written once."""

    def decorate(finish: Callable[[Plan], _Result]) -> Callable[_Arguments, _Result]:
        @wraps(finish)
        def verb(*arguments: Any, **keywords: Any) -> _Result:
            return finish(prepare(*arguments, **keywords))

        result = inspect.signature(finish).return_annotation
        vars(verb)["__signature__"] = inspect.signature(prepare).replace(return_annotation=result)
        return verb

    return decorate
