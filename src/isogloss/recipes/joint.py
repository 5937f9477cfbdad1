"""`joint` and `joint-replace`: one skip-gram model over all corpora, one vector a spelling."""

import numpy as np

from isogloss.errors import InputError
from isogloss.recipes.run import Outcome, Run
from isogloss.space.language import Language
from isogloss.training.batches import balanced_repeats
from isogloss.training.models import stream_of, train_fasttext


def train_on_mixture(run: Run, *, replace: bool = False) -> Outcome:
    """With ``replace``, dictionary words give way to a translation half of the time.

    The model has every language's vocabulary. A language gets those of its words that occur in
    its corpus at all, with their counts there, which is what reallocation needs later.
    """
    if replace and not run.lexicons:
        raise InputError("joint-replace needs a dictionary. Add --dictionary, or use joint.")
    words = list(dict.fromkeys(word for text in run.texts.values() for word in text.index))
    index = {word: row for row, word in enumerate(words)}
    sizes = [len(text.corpus.tokens) for text in run.texts.values()]
    streams, members = [], {}
    for (code, text), repeats in zip(
        run.texts.items(), balanced_repeats(sizes, run.options.balance), strict=True
    ):
        seen = text.corpus.vocabulary(1)
        rows = np.array([index.get(word, -1) for word in text.corpus.spell(seen)])
        seen, rows = seen[rows >= 0], rows[rows >= 0]
        streams.append(stream_of(text.corpus, seen, rows, repeats))
        members[code] = seen, rows

    translations = [lexicon.rows(index, index) for lexicon in run.lexicons.values()]
    trained = train_fasttext(
        streams,
        words,
        run.options,
        skip_gram=True,
        description="Training",
        replacements=np.concatenate(translations) if replace else None,
        checkpoint=run.checkpoint(),
    )
    languages = {}
    for code, (seen, rows) in members.items():
        corpus, tokenizer = run.texts[code].corpus, run.texts[code].tokenizer
        vectors, counts = trained.vectors[rows], corpus.counts[seen]
        languages[code] = Language(corpus.spell(seen), vectors, tokenizer, counts, trained.subwords)
    return Outcome(languages, {"losses": {"+".join(languages): trained.losses}})
