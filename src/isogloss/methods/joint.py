"""`joint` and `joint-replace`: one skip-gram model over all corpora, one vector a spelling."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from isogloss.core.errors import InputError
from isogloss.methods.cost import token_seconds, training_cost
from isogloss.methods.method import JOINT_OBJECTIVE, Estimate, Method, Outcome, Run
from isogloss.space.language import Language
from isogloss.text.lexicon import LanguagePair
from isogloss.training.batches import balanced_repeats
from isogloss.training.models import Material, stream_of, train_fasttext
from isogloss.training.options import FASTTEXT


class Joint(Method):
    options = FASTTEXT.updated(dim=300, balance=1.0)
    ignored = JOINT_OBJECTIVE
    supervised = False
    base: str | None = "joint"

    def estimate(self, run: Run) -> Estimate:
        passes = balanced_repeats(run.sizes, run.options.balance)
        return training_cost(run, passes, token_seconds(run.options, skip_gram=True))

    def run(self, run: Run) -> Outcome:
        return train_on_mixture(run)


class JointReplace(Joint):
    supervised = True
    base = None

    def check_settings(
        self, codes: Collection[str], linked: Collection[LanguagePair], settings: Mapping[str, Any]
    ) -> None:
        if not linked:
            raise InputError("joint-replace needs a dictionary. Add --dictionary, or use joint.")

    def run(self, run: Run) -> Outcome:
        return train_on_mixture(run, replace=True)


def members(run: Run) -> dict[str, np.ndarray]:
    """Return each corpus's ids of the model's words, most frequent there first.

    The model has every language's vocabulary. A language gets those words that occur in its
    corpus at all, since their counts there are what reallocation needs.
    """
    words, found = {word for text in run.texts.values() for word in text.index}, {}
    for code, text in run.texts.items():
        seen = text.corpus.vocabulary(1)
        found[code] = seen[[word in words for word in text.corpus.spell(seen)]]
    return found


def train_on_mixture(run: Run, *, replace: bool = False) -> Outcome:
    """With ``replace``, dictionary words give way to a translation half of the time."""
    words = list(dict.fromkeys(word for text in run.texts.values() for word in text.index))
    index = {word: row for row, word in enumerate(words)}
    streams, seen, rows = [], members(run), {}
    for (code, text), repeats in zip(
        run.texts.items(), balanced_repeats(run.sizes, run.options.balance), strict=True
    ):
        rows[code] = np.array([index[word] for word in text.corpus.spell(seen[code])])
        streams.append(stream_of(text.corpus, seen[code], rows[code], repeats))

    translations = [lexicon.rows(index, index) for lexicon in run.lexicons.values()]
    replacements = np.concatenate(translations) if replace else None
    material = Material(streams, words, run.checkpoint(), replacements)
    (trained,) = train_fasttext([material], run.options, skip_gram=True)
    languages = {}
    for code, text in run.texts.items():
        spelled, counts = text.corpus.spell(seen[code]), text.corpus.counts[seen[code]]
        vectors = trained.vectors[rows[code]]
        languages[code] = Language(spelled, vectors, text.tokenizer, counts, trained.subwords)
    return Outcome(languages, {"losses": {"+".join(languages): trained.losses}})
