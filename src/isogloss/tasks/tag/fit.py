"""Fits a tagger to the source language, and then teaches it the target language."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from isogloss import progress
from isogloss.errors import InputError
from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.files import FilePath
from isogloss.formats.sources import Encoding
from isogloss.formats.tagged.read import Tagged
from isogloss.formats.tagged.schemes import PLAIN
from isogloss.inputs.parallel import Parallel
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.space.transform import unit
from isogloss.tasks.tag.crf import Crf, Schedule
from isogloss.tasks.tag.evidence import gather_votes, plain_evidence, span_evidence
from isogloss.tasks.tag.features import View, templates_of
from isogloss.tasks.tag.lessons import Annotations, Lessons, evenly, read_lessons
from isogloss.tasks.tag.scores import Agreement
from isogloss.tasks.tag.tagger import Model, Tagger, check_destination
from isogloss.tasks.tag.tagset import TagSet
from isogloss.tasks.tag.text import Text, splitter
from isogloss.tasks.tag.translations import link_tokens
from isogloss.tasks.tag.usage import USAGE_DIM, Usage
from isogloss.tasks.tag.words import Words
from isogloss.text.lexicon import Lexicon, lexicon_between
from isogloss.threads import limited_to

logger = logging.getLogger(__name__)

_ANNOTATED, _CARRIED, _OWN = Schedule(4, 0.4, 0.3), Schedule(2, 0.1, 0.3), Schedule(10, 0.2, 0.3)
_FEWEST_STEPS = 5000  # A short text gets more epochs.
_MOST_EPOCHS = 30
_MEANING_DIM, _AXIS_WORDS = 64, 5000
_CORPUS_TOKENS = 150_000


class Teacher(NamedTuple):
    """The source language's model, and the ``kinds`` that it gives to the tokens of ``words``."""

    model: Model
    words: Words
    kinds: np.ndarray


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
    if out:
        check_destination(out)
    lessons = read_lessons(space, train, target, dev, parallel, corpus, scheme, encoding)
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
        teacher = _teacher(space, lessons, lexicon, random)
        models = {source: teacher.model}
        advance(1)
        if source != target:
            models[target] = _pupil(space, lessons, lexicon, teacher, random)
            if own := lessons.annotated.get(target):
                models[target] = corrected(models[target], space[target], own, tagset, seed)
            advance(1)
    origin = {
        "train": ",".join(f"{code}={len(x.tokens)}" for code, x in lessons.annotated.items()),
        "parallel": len(lessons.parallel),
        "corpus": len(lessons.corpus),
        "seed": seed,
    }
    tagger = Tagger(tagset, models, origin, {})
    for code, gold in lessons.dev.items():
        answers = tagger.tag(space, gold.tokens, code)
        tagger.dev_scores[code] = Agreement.of(gold, answers, tagset.scheme).score
    return tagger


def _teacher(
    space: Space, lessons: Lessons, lexicon: Lexicon, random: np.random.Generator
) -> Teacher:
    """Its text is the parallel lines, the annotated ones, and each word of a gloss alone."""
    language, tagset = space[lessons.source], lessons.tagset
    annotated, split = lessons.annotated[lessons.source], splitter(language.tokenizer, fine=True)
    translated = [split(line) for line, _ in lessons.parallel]
    seen = {word.lower() for word in {*chain(*translated, *annotated.tokens)}}
    glosses = [[word] for word in dict.fromkeys(lexicon.targets) if word.isalpha()]
    unseen = [gloss for gloss in glosses if gloss[0] not in seen]
    words = Words(Text.of([*translated, *annotated.tokens, *unseen]), language)

    means, axes = _axes([language, space[lessons.target]])
    view = View(templates_of(lessons.source), Usage.of(words), means[0], axes)
    features, tags = view.features(words), tagset.numbers(annotated.tags)
    sentences = len(translated) + np.arange(len(annotated.tokens))
    places = words.text.starts[len(translated)] + np.arange(len(tags))
    evidence = np.zeros((len(words.text.tokens), len(tagset.tags)), np.float32)
    evidence[places, tags] = 1
    crf = Crf.blank(tagset.allowed, features.vectors.shape[1])
    crf = crf.trained(features, evidence, _long_enough(_ANNOTATED, sentences), random, sentences)
    kinds = crf.posteriors(features) @ tagset.kinds
    kinds[places] = tagset.kinds[tags]
    return Teacher(Model.of(view, crf, language), words, kinds)


def _pupil(
    space: Space, lessons: Lessons, lexicon: Lexicon, teacher: Teacher, random: np.random.Generator
) -> Model:
    language, tagset = space[lessons.target], lessons.tagset
    split = splitter(language.tokenizer, fine=True)
    translated, corpus = (
        [split(line) for _, line in lessons.parallel],
        [*map(split, lessons.corpus)],
    )
    entries = [[word] for word in dict.fromkeys(lexicon.sources) if " " not in word]
    sample = evenly(((each, len(each)) for each in corpus), _CORPUS_TOKENS)
    words = Words(Text.of([*translated, *sample, *entries]), language)
    usage = Usage.of(Words(Text.of([*translated, *corpus]), language))
    mean = _axes([language])[0][0]
    view = View(templates_of(lessons.target), usage, mean, teacher.model.view.axes)
    dense = teacher.model.crf.dense.copy()
    dense.reshape(3, -1, len(tagset.tags))[:, -USAGE_DIM:] = 0
    crf = replace(teacher.model.crf, dense=dense)
    if not words.text.words:
        return Model.of(view, crf, language)
    links = link_tokens(teacher.words.forms, words.forms, len(translated), lexicon.reversed())
    votes = gather_votes(teacher.words, teacher.kinds, words, links, lexicon)
    if tagset.scheme == PLAIN:
        evidence = plain_evidence(votes, words, tagset, teacher.kinds.mean(axis=0))
    else:
        evidence = span_evidence(votes, words)
    sentences = np.flatnonzero(np.diff(words.text.starts))
    schedule = _long_enough(_CARRIED, sentences)
    crf = crf.trained(view.features(words), evidence @ tagset.kinds.T, schedule, random, sentences)
    return Model.of(view, crf, language)


def corrected(model: Model, language: Language, own: Tagged, tagset: TagSet, seed: int) -> Model:
    """Return a model that has gone on to learn from annotations in its own language."""
    features = model.view.features(Words(Text.of(own.tokens), language))
    evidence = np.eye(len(tagset.tags), dtype=np.float32)[tagset.numbers(own.tags)]
    crf = model.crf.trained(features, evidence, _OWN, np.random.default_rng(seed))
    return Model.of(model.view, crf, language)


def _long_enough(schedule: Schedule, sentences: np.ndarray) -> Schedule:
    wanted = min(-(-_FEWEST_STEPS // len(sentences)), _MOST_EPOCHS)
    return schedule._replace(epochs=max(schedule.epochs, wanted))


def _axes(languages: list[Language]) -> tuple[list[np.ndarray], np.ndarray]:
    """Return each language's mean, and principal axes that give a word a length of about 1."""
    samples = [unit(each.lookup(each.words[:_AXIS_WORDS])) for each in languages]
    means = [sample.mean(axis=0) for sample in samples]
    rows = np.vstack([sample - mean for sample, mean in zip(samples, means, strict=True)])
    sizes, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    sizes, axes = np.maximum(sizes[::-1][:_MEANING_DIM], 1e-6), axes[:, ::-1][:, :_MEANING_DIM]
    return means, np.ascontiguousarray(axes * sizes**-0.25 / np.sqrt(np.sqrt(sizes).sum()))
