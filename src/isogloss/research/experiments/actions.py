"""What steps do. Each returns its scores, or else leaves what it made in the folder ``out``."""

import logging
from pathlib import Path
from typing import Any

from isogloss.evaluate import comparison
from isogloss.evaluate.classification import evaluate_classification, evaluate_fine_tuning
from isogloss.evaluate.retrieval import evaluate_retrieval, read_haystack
from isogloss.evaluate.similarity import evaluate_similarity
from isogloss.evaluate.translation import evaluate_translation
from isogloss.formats.labelled.documents import read_labelled
from isogloss.formats.sources import Source, by_language
from isogloss.formats.vectors.encoders import Encoder
from isogloss.formats.vectors.features import write_features
from isogloss.pipeline.align import align as align_vectors
from isogloss.pipeline.plan import plan_run
from isogloss.pipeline.stats import stats as input_stats
from isogloss.pipeline.train import carry_out
from isogloss.space.space import load
from isogloss.store.containers import CHECKPOINTS
from isogloss.tasks.classify.perceptron import Recipe
from isogloss.tasks.classify.transfer import read_task
from isogloss.tasks.classify.unlabelled import sample_lines
from isogloss.text.lexicon import language_pair

logger = logging.getLogger(__name__)

Named = list[tuple[str, Path]]  # The command line's LANG=PATH or SRC:TGT=PATH, for each file.
Scores = dict[str, Any]

_FEATURES = "features.npy"


def train(out: Path, dictionary: Named, base: Path | None = None, **settings: Any) -> None:
    if resume := (out / CHECKPOINTS).is_dir():
        logger.warning("it went on from an interrupted run, whose time is not counted")
    plan = plan_run(dictionaries=dictionary, out=out, resume=resume, **_for_reading(**settings))
    carry_out(plan, load(base) if base else None)


def align(out: Path, vectors: Named, dictionary: Named, **settings: Any) -> None:
    align_vectors(dict(vectors), dictionary, out=out, **settings)


def encode(out: Path, documents: Path, encoding: str, encoder: str | Path, **settings: Any) -> None:
    texts = read_labelled(Source.of(documents, encoding)).texts
    write_features(Encoder(str(encoder), **settings).embed(texts), out / _FEATURES)


def translation(out: Path, space: Path, dictionary: Named, **settings: Any) -> Scores:
    [(pair, path)] = dictionary
    return evaluate_translation(load(space), path, *language_pair(pair), **settings).as_dict()


def similarity(out: Path, space: Path, pairs: Named, **settings: Any) -> Scores:
    [(codes, path)] = pairs
    return evaluate_similarity(load(space), path, *_both(codes), **settings).as_dict()


def retrieval(out: Path, sentences: Named, space: Path | None = None, **settings: Any) -> Scores:
    [(pair, path)] = sentences
    if "encoder" in settings:
        settings["encoder"] = str(settings["encoder"])
    opened = load(space) if space else None
    return evaluate_retrieval(opened, path, *language_pair(pair), **settings).as_dict()


def fine_tuning(
    out: Path,
    encoder: str | Path,
    train: Named,
    dev: Named,
    test: Named,
    corpus: Named,
    **settings: Any,
) -> Scores:
    documents = dict(train), dict(dev), dict(test)
    score = evaluate_fine_tuning(str(encoder), *documents, corpus=_by_language(corpus), **settings)
    return score.as_dict()


def classification(
    out: Path,
    train: Named,
    dev: Named,
    test: Named,
    space: Path | None = None,
    features: dict[str, Path] | None = None,
    **settings: Any,
) -> Scores:
    if features:
        files = {role: at / _FEATURES if at.is_dir() else at for role, at in features.items()}
        settings["features"] = files
    settings["corpus"] = _by_language(settings.get("corpus", []))
    documents = dict(train), dict(dev), dict(test)
    return evaluate_classification(load(space) if space else None, *documents, **settings).as_dict()


def compare(out: Path, task: str, baseline: Path, space: Path, **given: Any) -> Scores:
    spaces, encoding = {"the baseline": load(baseline), "it": load(space)}, given.pop("encoding")

    def only(key: str) -> tuple[str, Source]:
        [(codes, path)] = given.pop(key)
        return codes, Source.of(path, encoding)

    if task == "translation":
        pair, source = only("dictionary")
        contest = comparison.translation_contest(spaces, source, language_pair(pair), **given)
    elif task == "similarity":
        codes, source = only("pairs")
        contest = comparison.similarity_contest(spaces, source, _both(codes))
    elif task == "retrieval":
        pair, source = only("sentences")
        others = Source.of(given.pop("documents"), encoding) if "documents" in given else None
        haystack = read_haystack(source, language_pair(pair), others)
        contest = comparison.retrieval_contest(spaces, haystack, **given)
    else:
        corpus = by_language(_by_language(given.pop("corpus", [])), encoding, "corpus")
        documents = read_task(*(dict([only(role)]) for role in ("train", "dev", "test")))
        recipe = Recipe(**given)
        samples = sample_lines(corpus, recipe.seed)
        contest = comparison.classification_contest(spaces, documents, recipe, samples)
    [found] = contest.judge()["differences"]
    return found | dict(zip(("low", "high"), found["interval"] or (None, None), strict=True))


def stats(out: Path, dictionary: Named, **settings: Any) -> Scores:
    return input_stats(dictionaries=dictionary, **_for_reading(**settings))


def _for_reading(corpus: Named, pretrained: Named, **settings: Any) -> dict[str, Any]:
    return settings | {"corpora": _by_language(corpus), "pretrained": dict(pretrained)}


def _by_language(corpus: Named) -> dict[str, list[Path]]:
    return {code: [path for other, path in corpus if other == code] for code, _ in corpus}


def _both(codes: str) -> tuple[str, str]:
    first, _, second = codes.partition(":")
    return first, second or first
