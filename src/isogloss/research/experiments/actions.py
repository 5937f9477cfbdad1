"""What steps do. Each returns its scores, or else leaves what it made in the folder ``out``."""

import logging
from pathlib import Path
from typing import Any

import isogloss
from isogloss.formats.labelled.documents import read_labelled
from isogloss.formats.sources import Source
from isogloss.formats.vectors.encoders import Encoder
from isogloss.formats.vectors.features import write_features
from isogloss.pipeline.plan import plan_run
from isogloss.pipeline.train import carry_out
from isogloss.space.space import load
from isogloss.store.containers import CHECKPOINTS
from isogloss.text.lexicon import language_pair

logger = logging.getLogger(__name__)

Named = list[tuple[str, Path]]  # The command line's LANG=PATH or SRC:TGT=PATH, for each file.
Scores = dict[str, Any]

_FEATURES = "features.npy"


def train(out: Path, base: Path | None = None, **settings: Any) -> None:
    if (out / CHECKPOINTS).is_dir():
        logger.warning("it went on from an interrupted run, whose time is not counted")
    carry_out(plan_run(out=out, **_for_reading(**settings)), load(base) if base else None)


def align(out: Path, vectors: Named, dictionary: Named, **settings: Any) -> None:
    isogloss.align(dict(vectors), dictionary, out=out, **settings)


def encode(out: Path, documents: Path, encoding: str, encoder: str | Path, **settings: Any) -> None:
    texts = read_labelled(Source.of(documents, encoding)).texts
    write_features(Encoder(str(encoder), **settings).embed(texts), out / _FEATURES)


def translation(out: Path, space: Path, dictionary: dict[str, Path], **settings: Any) -> Scores:
    [(pair, path)] = dictionary.items()
    score = isogloss.evaluate_translation(load(space), path, *language_pair(pair), **settings)
    return score.as_dict()


def similarity(out: Path, space: Path, pairs: dict[str, Path], **settings: Any) -> Scores:
    [(codes, path)] = pairs.items()
    score = isogloss.evaluate_similarity(load(space), path, *codes.split(":", 1), **settings)
    return score.as_dict()


def retrieval(out: Path, space: Path | None = None, **settings: Any) -> Scores:
    [(pair, path)] = settings.pop("sentences").items()
    opened = load(space) if space else None
    return isogloss.evaluate_retrieval(opened, path, *language_pair(pair), **settings).as_dict()


def fine_tuning(out: Path, encoder: str | Path, **settings: Any) -> Scores:
    return isogloss.evaluate_fine_tuning(str(encoder), **settings).as_dict()


def classification(out: Path, space: Path | None = None, **settings: Any) -> Scores:
    for role, place in settings.get("features", {}).items():
        settings["features"][role] = place / _FEATURES if place.is_dir() else place
    return isogloss.evaluate_classification(load(space) if space else None, **settings).as_dict()


def compare(out: Path, baseline: Path, space: Path, **settings: Any) -> Scores:
    spaces = {"the baseline": load(baseline), "it": load(space)}
    [found] = isogloss.compare(spaces, **settings)["differences"]
    return found | dict(zip(("low", "high"), found["interval"] or (None, None), strict=True))


def stats(out: Path, **settings: Any) -> Scores:
    return isogloss.stats(**_for_reading(**settings))


def by_language(corpus: list[tuple[str, Any]]) -> dict[str, list[Any]]:
    return {code: [file for other, file in corpus if other == code] for code, _ in corpus}


def _for_reading(corpus: Named, dictionary: Named, **settings: Any) -> dict[str, Any]:
    inputs = {"corpora": by_language(corpus), "dictionaries": dictionary}
    return settings | inputs | {"pretrained": dict(settings["pretrained"])}
