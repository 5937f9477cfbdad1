"""Scores a tagger on annotated sentences: a saved one, a new one, or a contextual encoder."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import mean, stdev
from typing import Any

from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.sources import Encoding, Source, by_language
from isogloss.formats.tagged.read import Tagged, read_tagged
from isogloss.inputs.parallel import Parallel, parallel_sources
from isogloss.research.contextual.method import Protocol, tag_by_encoder
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.tasks.classify.transfer import only_item
from isogloss.tasks.tag.fit import fit_lessons
from isogloss.tasks.tag.lessons import Annotations, read_lessons
from isogloss.tasks.tag.scores import Agreement
from isogloss.tasks.tag.tagger import Tagger, load_tagger
from isogloss.tasks.tag.tagset import TagSet
from isogloss.tasks.tag.translations import read_translations
from isogloss.version import __version__

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class TaggingScore:
    """Per cent, as a mean over seeds. ``f1`` counts whole spans, and is None for plain tags."""

    runs: list[Agreement] = field(repr=False)
    signature: str

    @property
    def accuracy(self) -> float:
        return mean(run.accuracy for run in self.runs)

    @property
    def f1(self) -> float | None:
        return self.as_dict()["f1"]

    def as_dict(self) -> dict[str, Any]:
        """``tags`` are the scores of each tag, or kind of span, for the first seed."""
        first, scores = self.runs[0], [run.score for run in self.runs]
        spans = {
            key: mean(run.totals()[key] for run in self.runs) if first.spans else None
            for key in ("precision", "recall", "f1")
        }
        spread = stdev(scores) if len(scores) > 1 else None
        rest = {"sd": spread, "tokens": first.tokens, "tags": first.by_tag()}
        return {"accuracy": self.accuracy, **spans, **rest, "signature": self.signature}


def evaluate_tagging(
    space: Space | None,
    test: Annotations,
    *,
    tagger: Tagger | FilePath | None = None,
    train: Annotations | None = None,
    dev: Annotations | None = None,
    parallel: Parallel = None,
    corpus: Mapping[str, CorpusSource] | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
    units: int | None = None,
    rate: float | None = None,
    seeds: int | None = None,
    pairs: int | None = None,
    scheme: str | None = None,
    seed: int = 1,
    threads: int | None = None,
    encoding: Encoding = "utf-8",
) -> TaggingScore:
    """Score ``{"lug": annotations}`` by a ``tagger``, or by one fitted as `fit_tagger` fits it.

    With a Hugging Face ``encoder`` in place of the space, this is Joint_Align's contextual variant,
    or without ``parallel`` its baseline. ``epochs`` to ``pairs`` change its published settings.
    """
    settings = {"epochs": epochs, "units": units, "rate": rate, "seeds": seeds, "pairs": pairs}
    changes: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
    if (space is None) == (encoder is None):
        raise InputError("give exactly one of a space and --encoder")
    if space is not None and changes:
        raise InputError(f"--{next(iter(changes))} is an option of --encoder")
    if (tagger is None) == (train is None) or (tagger and (dev or parallel or corpus or encoder)):
        raise InputError("give either --tagger and its space, or --train and what else to fit on")
    annotated, held_out, tested = (
        by_language(each, encoding, "tagged sentences") for each in (train, dev, test)
    )
    translated, texts = (
        parallel_sources(parallel, encoding),
        by_language(corpus, encoding, "corpus"),
    )
    language, gold = _read(tested, "test", scheme)
    with limited_to(threads):
        if space is None:
            if corpus or not dev:
                raise InputError("--encoder needs --dev, to choose its best step, and no --corpus")
            parts = [_read(annotated, "train", scheme), _read(held_out, "dev", scheme)]
            lines = read_translations(translated, parts[0][0], language)
            parts.append((language, gold))
            return _by_encoder(str(encoder), parts, lines, Protocol(**changes), seed)
        if tagger is None:
            lessons = read_lessons(space, annotated, language, held_out, translated, texts, scheme)
            _check(lessons.tagset, gold, [*lessons.annotated.values()])
            fitted = fit_lessons(space, lessons, seed)
        else:
            fitted = tagger if isinstance(tagger, Tagger) else load_tagger(tagger)
            _check(fitted.tagset, gold, [])
        answers = fitted.tag(space, gold.tokens, language)
    used = "|".join(f"{name}:{value}" for name, value in fitted.origin.items())
    run = Agreement.of(gold, answers, fitted.scheme)
    return TaggingScore([run], f"test:{language}|{used}|scheme:{fitted.scheme}|v:{__version__}")


def _read(given: dict[str, Source], role: str, scheme: str | None) -> tuple[str, Tagged]:
    code, source = only_item(given, role, "en" if role == "train" else "lug")
    return code, read_tagged(source, scheme=scheme, strict=role == "train")


def _check(tagset: TagSet, gold: Tagged, training: list[Tagged]) -> None:
    tagset.check_comparable(gold)
    if unknown := [tag for tag in gold.first_places if tag not in tagset.tags]:
        message = "%s: the tagger lacks %.100s, so each of them counts as an error"
        logger.warning(message, gold.first_places[unknown[0]], ", ".join(unknown))
    seen = {tuple(tokens) for each in training for tokens in each.tokens}
    if leaked := sum(tuple(tokens) in seen for tokens in gold.tokens):
        logger.warning("%s: %d sentences are also in the training set", gold.name, leaked)


def _by_encoder(
    name: str,
    parts: list[tuple[str, Tagged]],
    lines: list[tuple[str, str]],
    protocol: Protocol,
    seed: int,
) -> TaggingScore:
    codes, (train, dev, test) = zip(*parts, strict=True)
    tagset = TagSet.of([train])
    tagset.check_comparable(dev)
    _check(tagset, test, [train])
    if codes[1] != codes[0]:
        logger.info("The dev set is not in the training language, so this is not zero-shot.")
    mapped = [code == codes[0] for code in codes]
    answers = tag_by_encoder(name, [train, dev, test], mapped, lines, protocol, seed)
    signature = (
        f"test:{codes[2]}|train:{codes[0]}={len(train.tokens)}|dev:{codes[1]}|encoder:{name}"
        f"|mapped-by:{min(len(lines), protocol.pairs)}|epochs:{protocol.epochs}"
        f"|units:{protocol.units}|rate:{protocol.rate}|seeds:{seed}-{seed + protocol.seeds - 1}"
        f"|scheme:{tagset.scheme}|v:{__version__}"
    )
    return TaggingScore([Agreement.of(test, each, tagset.scheme) for each in answers], signature)
