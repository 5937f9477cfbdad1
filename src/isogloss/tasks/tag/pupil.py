"""The target language's tagger, which learns from evidence on that language's own text."""

from dataclasses import replace

import numpy as np

from isogloss.formats.tagged.schemes import OUTSIDE, PLAIN
from isogloss.space.space import Space
from isogloss.tasks.tag.carry.lexemes import Lexemes
from isogloss.tasks.tag.carry.plain import plain_evidence
from isogloss.tasks.tag.carry.spans import odds_by_likeness, span_evidence
from isogloss.tasks.tag.carry.votes import gather_votes
from isogloss.tasks.tag.crf import Schedule
from isogloss.tasks.tag.features import View, axes_of, templates_of
from isogloss.tasks.tag.lessons import Lessons
from isogloss.tasks.tag.tagger import Model
from isogloss.tasks.tag.teacher import Teacher
from isogloss.tasks.tag.text import Text, splitter
from isogloss.tasks.tag.translations import link_tokens
from isogloss.tasks.tag.usage import Usage
from isogloss.tasks.tag.words import Words
from isogloss.text.lexicon import Lexicon

_DRAWN, _SETTLING, _SPANS = Schedule(1, 0.07, 0.6), Schedule(1, 0.04, 0.6), Schedule(1, 0.07, 0.3)
_ENTRIES, _ENTRIES_ALONE = Schedule(3, 0.1, 0.5), Schedule(10, 0.3, 0.3)
_LEAST_DOUBT, _DOUBT_OF_A_VOTE = 0.03, 0.5
_CORPUS_TOKENS = 250_000


def fit_pupil(
    space: Space,
    lessons: Lessons,
    lexicon: Lexicon,
    teacher: Teacher,
    random: np.random.Generator,
) -> Model:
    """Its text is the parallel lines, some of the corpus, and each dictionary entry alone."""
    language = space[lessons.target]
    tagset, split = lessons.tagset, splitter(language.tokenizer, fine=True)
    translated = [split(line) for _, line in lessons.parallel]
    corpus = [split(line) for line in lessons.corpus]
    usage = Usage.of(Words(Text.of([*translated, *corpus]), language))
    mean, axes = axes_of([language])[0][0], teacher.model.view.axes
    view = View(templates_of(lessons.target), usage, mean, axes)
    carrier = teacher.carrier(random, vectors=True)
    sentences = [*translated, *most_varied(corpus, _CORPUS_TOKENS)]
    is_plain, running = tagset.scheme == PLAIN, np.flatnonzero([*map(len, sentences)])
    # Nearly all entries are outside any span, and would teach that of every affix.
    entries = [[word] for word in dict.fromkeys(lexicon.sources) if is_plain and " " not in word]
    if not (len(running) or entries):
        return Model.of(view, carrier, space, lessons.target)

    words = Words(Text.of([*sentences, *entries]), language)
    features = view.features(words)
    lexemes = Lexemes.of(words, usage, features.vectors)
    links = link_tokens(teacher.words.forms, words.forms, len(translated), lexicon.reversed())
    votes = gather_votes(teacher.words, teacher.kinds, words, links, lexicon)
    if is_plain:
        guesses, usual = carrier.posteriors(features), teacher.kinds.mean(axis=0)
        ties = space.morphology(lessons.target).ties(lexemes.spellings.tolist())
        evidence, count = plain_evidence(votes, guesses, lexemes, ties, tagset.tags, usual)
        # Given the evidence itself at first, a tag that comes second for many words takes them all.
        stages = [(_drawn(evidence, count, random), _DRAWN), (np.sqrt(evidence), _SETTLING)]
    else:
        source = Lexemes.of(teacher.words, teacher.model.view.usage, teacher.features.vectors)
        odds = odds_by_likeness(lexemes, source, source.means(teacher.kinds))
        guesses = teacher.carrier(random, vectors=False).posteriors(features) @ tagset.kinds
        outside = tagset.kinds[tagset.tags.index(OUTSIDE)] > 0
        evidence = span_evidence(votes, guesses, odds, lexemes, words.text, outside)
        stages = [(evidence @ tagset.kinds.T, _SPANS)]

    crf = replace(carrier, weights=carrier.weights / 2, dense=carrier.dense / 2)  # Less sure here.
    if entries:  # A word alone says nothing of context, so only its spelling learns.
        spelling = replace(view, templates=templates_of(lessons.target, spelling_only=True))
        alone = spelling.features(Words(Text.of(entries), language))
        schedule = _ENTRIES if len(running) else _ENTRIES_ALONE
        taught = crf.trained(alone, evidence[-len(entries) :], schedule, random)
        crf = replace(taught, dense=crf.dense, moves=crf.moves)
    for given, schedule in stages if len(running) else ():
        crf = crf.trained(features, given, schedule.long_enough(len(running)), random, running)
    return Model.of(view, crf, space, lessons.target)


def most_varied(sentences: list[list[str]], most_tokens: int) -> list[list[str]]:
    """Keep the sentences with the rarest words, so that one long book does not drown the rest."""
    text = Text.of(sentences)
    lengths = np.diff(text.starts)
    rarity = text.sums(np.bincount(text.tokens)[text.tokens] ** -0.5) / (lengths + 5)
    order = np.argsort(-rarity, kind="stable")
    before = np.cumsum(lengths[order]) - lengths[order]
    return [sentences[at] for at in np.sort(order[before < most_tokens])]


def _drawn(evidence: np.ndarray, votes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return evidence for one tag of each token, drawn by its share. Few votes teach little."""
    tags = (evidence[:, :-1].cumsum(axis=1) < random.random((len(evidence), 1))).sum(axis=1)
    doubt = _LEAST_DOUBT + _DOUBT_OF_A_VOTE / np.maximum(votes, 0.01)
    return np.eye(evidence.shape[1], dtype=np.float32)[tags] + doubt
