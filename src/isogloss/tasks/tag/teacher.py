"""The source language's tagger, and the part of it that holds in any language."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from isogloss.formats.tagged.schemes import OUTSIDE
from isogloss.space.space import Space
from isogloss.tasks.tag.crf import Crf, Features, Schedule
from isogloss.tasks.tag.features import SHARED, View, axes_of, templates_of
from isogloss.tasks.tag.lessons import Lessons
from isogloss.tasks.tag.tagger import Model
from isogloss.tasks.tag.tagset import TagSet
from isogloss.tasks.tag.text import Text, splitter
from isogloss.tasks.tag.usage import USAGE_DIM, Usage
from isogloss.tasks.tag.words import Words
from isogloss.text.lexicon import Lexicon

_WHOLE, _CARRIER = Schedule(4, 0.4, 0.3), Schedule(2, 0.3, 0.3)
_PROSE = 0.4  # The least share of lower-case words in a sentence that is no headline or table.
_RARE = 3


@dataclass(frozen=True, eq=False)
class Teacher:
    """Its ``words`` are the parallel lines, the ``annotated`` ones, and each gloss alone.

    Each token has its annotation, if any, in ``answers``, and its kind of tag in ``kinds``.
    """

    model: Model
    tagset: TagSet
    words: Words
    features: Features
    annotated: np.ndarray
    answers: np.ndarray
    kinds: np.ndarray

    @classmethod
    def fit(
        cls, space: Space, lessons: Lessons, lexicon: Lexicon, random: np.random.Generator
    ) -> "Teacher":
        language, tagset = space[lessons.source], lessons.tagset
        given, split = lessons.annotated[lessons.source], splitter(language.tokenizer, fine=True)
        translated = [split(line) for line, _ in lessons.parallel]
        seen = {word.lower() for word in {*chain(*translated, *given.tokens)}}
        glosses = (word for word in dict.fromkeys(lexicon.targets) if word.isalpha())
        unseen = [[word] for word in glosses if word not in seen]
        words = Words(Text.of([*translated, *given.tokens, *unseen]), language)

        means, axes = axes_of([language, space[lessons.target]])
        view = View(templates_of(lessons.source), Usage.of(words), means[0], axes)
        features, tags = view.features(words), tagset.numbers(given.tags)
        annotated = len(translated) + np.arange(len(given.tokens))
        places = words.text.starts[len(translated)] + np.arange(len(tags))
        answers = np.zeros((len(words.text.tokens), len(tagset.tags)), np.float32)
        answers[places, tags] = 1
        crf = Crf.blank(tagset.allowed, features.vectors.shape[1])
        crf = crf.trained(features, answers, _WHOLE.long_enough(len(annotated)), random, annotated)
        kinds = crf.posteriors(features) @ tagset.kinds
        kinds[places] = tagset.kinds[tags]
        model = Model.of(view, crf, space, lessons.source)
        return cls(model, tagset, words, features, annotated, answers, kinds)

    def carrier(self, random: np.random.Generator, vectors: bool) -> Crf:
        """Return a model of the shared features alone, with or without the space's vectors."""
        words, text = self.words, self.words.text
        rows, kept = self.features.rows[:, : len(SHARED)].copy(), self.features.vectors.copy()
        kept[:, -USAGE_DIM if vectors else 0 :] = 0
        # Which common words take a capital, as German and Monday do, is the source's own affair.
        common = np.bincount(words.forms.tokens)[words.forms.tokens] > _RARE
        outside = self.answers @ (np.array(self.tagset.tags) == OUTSIDE) > 0
        answers = self.answers.copy()
        answers[words.capital[text.tokens] & ~text.opening & common & outside] = 1

        lower = np.array([word.islower() for word in words.written])[text.tokens]
        is_prose = text.sums(lower) >= _PROSE * np.diff(text.starts)
        prose = self.annotated[is_prose[self.annotated]]
        prose = prose if len(prose) else self.annotated
        features, schedule = self.features._replace(rows=rows, vectors=kept), _CARRIER
        crf = Crf.blank(self.tagset.allowed, kept.shape[1])
        return crf.trained(features, answers, schedule.long_enough(len(prose)), random, prose)
