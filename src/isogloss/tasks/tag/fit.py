"""Fits a tagger to the source language, and then teaches it the target language."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.sources import Encoding, by_language
from isogloss.formats.tagged.read import Tagged
from isogloss.inputs.parallel import Parallel, parallel_sources
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.tasks.classify.transfer import paths_of
from isogloss.tasks.tag.crf import Schedule
from isogloss.tasks.tag.lessons import Annotations, Lessons, read_lessons
from isogloss.tasks.tag.pupil import fit_pupil
from isogloss.tasks.tag.scores import Agreement
from isogloss.tasks.tag.tagger import TAGGER, Model, Tagger
from isogloss.tasks.tag.tagset import TagSet
from isogloss.tasks.tag.teacher import Teacher
from isogloss.tasks.tag.text import Text
from isogloss.tasks.tag.words import Words
from isogloss.text.lexicon import lexicon_between

_OWN = Schedule(30, 0.12, 0.5)


def fit_tagger(
    space: Space,
    train: Annotations,
    target: str,
    *,
    dev: Annotations | None = None,
    parallel: Parallel = None,
    corpus: Mapping[str, CorpusSource] | None = None,
    out: FilePath | None = None,
    scheme: str | None = None,
    seed: int = 1,
    threads: int | None = None,
    encoding: Encoding = "utf-8",
) -> Tagger:
    """Learn to tag ``target`` from ``{"en": annotations}``: a path, or lists of (token, tag).

    ``train`` may also have annotations in ``target``. ``parallel`` text and a ``corpus`` of the
    target make it much better. ``dev`` is only scored.
    """
    annotated, held_out = (by_language(each, encoding, "tagged sentences") for each in (train, dev))
    translated = parallel_sources(parallel, encoding)
    texts = by_language(corpus, encoding, "corpus")
    if out:
        TAGGER.check_output(out, paths_of(annotated, held_out, dict(translated), texts))
    lessons = read_lessons(space, annotated, target, held_out, translated, texts, scheme)
    with limited_to(threads):
        tagger = fit_lessons(space, lessons, seed)
    if out:
        tagger.save(out)
    return tagger


def fit_lessons(space: Space, lessons: Lessons, seed: int) -> Tagger:
    if seed < 0:
        raise InputError(f"--seed must be 0 or more, not {seed}")
    source, target, tagset = lessons.source, lessons.target, lessons.tagset
    lexicon = lexicon_between(space.lexicons, target, source)
    if lessons.parallel:  # The same links would count twice.
        lexicon = lexicon.where(pair.origin != "links" for pair in lexicon.pairs())
    random = np.random.default_rng(seed)
    with progress.task("Fitting the tagger", 1 + (source != target), "languages") as advance:
        teacher = Teacher.fit(space, lessons, lexicon, random)
        models = {source: teacher.model}
        advance(1)
        if source != target:
            models[target] = fit_pupil(space, lessons, lexicon, teacher, random)
            if own := lessons.annotated.get(target):
                models[target] = corrected(models[target], space[target], own, tagset, seed)
            advance(1)
    origin = {
        "train": ",".join(f"{code}={len(x.tokens)}" for code, x in lessons.annotated.items()),
        "parallel": len(lessons.parallel),
        "corpus": len(lessons.corpus),
        "seed": seed,
    }
    tagger = Tagger(tagset, models, origin, {}, lessons.hashes)
    for code, gold in lessons.dev.items():
        answers = tagger.tag(space, gold.tokens, code)
        tagger.dev_scores[code] = Agreement.of(gold, answers, tagset.scheme).score
    return tagger


def corrected(model: Model, language: Language, own: Tagged, tagset: TagSet, seed: int) -> Model:
    """Return a model that has gone on to learn from annotations in its own language."""
    features = model.view.features(Words(Text.of(own.tokens), language))
    evidence = np.eye(len(tagset.tags), dtype=np.float32)[tagset.numbers(own.tags)]
    crf = model.crf.trained(features, evidence, _OWN, np.random.default_rng(seed))
    return replace(model, crf=crf.pruned())
