"""`evaluate_tagging`, which scores our tagger, or the contextual one that it is compared with."""

from collections.abc import Mapping
from typing import Any

from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.evaluate.tagging import TaggingScore, checked_test, score_tagger
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.sources import Encoding, Source, by_language
from isogloss.formats.tagged.read import Tagged, read_tagged
from isogloss.inputs.parallel import Parallel, parallel_sources
from isogloss.research.contextual.method import Protocol, score_encoder
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.tasks.classify.transfer import only_item
from isogloss.tasks.tag.fit import fit_lessons
from isogloss.tasks.tag.lessons import Annotations, read_lessons
from isogloss.tasks.tag.tagger import Tagger, load_tagger
from isogloss.tasks.tag.translations import read_translations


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
    translated = parallel_sources(parallel, encoding)
    language, gold = _read(tested, "test", scheme)
    with limited_to(threads):
        if space is None:
            if corpus or not dev:
                raise InputError("--encoder needs --dev, to choose its best step, and no --corpus")
            parts = [_read(annotated, "train", scheme), _read(held_out, "dev", scheme)]
            lines = read_translations(translated, parts[0][0], language)
            parts.append((language, gold))
            return score_encoder(str(encoder), parts, lines, Protocol(**changes), seed)
        if tagger is None:
            texts = by_language(corpus, encoding, "corpus")
            lessons = read_lessons(space, annotated, language, held_out, translated, texts, scheme)
            test_set = checked_test(lessons.tagset, gold, lessons.hashes)
            fitted = fit_lessons(space, lessons, seed)
        else:
            fitted = tagger if isinstance(tagger, Tagger) else load_tagger(tagger)
            test_set = checked_test(fitted.tagset, gold, fitted.seen)
        return score_tagger(space, fitted, language, *test_set)


def _read(given: dict[str, Source], role: str, scheme: str | None) -> tuple[str, Tagged]:
    code, source = only_item(given, role, "en" if role == "train" else "lug")
    return code, read_tagged(source, scheme=scheme, strict=role == "train")
