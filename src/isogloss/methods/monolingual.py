"""`skipgram` and `cbow`: fastText's models, one for each language, and then a map."""

import numpy as np

from isogloss.alignment.methods import checked_options
from isogloss.methods.hub import align_languages, choose_hub, seed_pairs
from isogloss.methods.run import Outcome, Run
from isogloss.training.models import stream_of, train_fasttext


def train_apart(run: Run, *, skip_gram: bool) -> Outcome:
    """Train each language alone, and leave it in a space of its own."""
    languages, losses = {}, {}
    for stage, (code, text) in enumerate(run.texts.items()):
        stream = stream_of(text.corpus, text.vocabulary, np.arange(len(text.index)), 1.0)
        trained = train_fasttext(
            [stream],
            text.words,
            run.options,
            skip_gram=skip_gram,
            description=f"Training {code}",
            checkpoint=run.checkpoint(stage),
        )
        languages[code] = text.language(trained.vectors, trained.subwords)
        losses[code] = trained.losses
    return Outcome(languages, {"losses": losses})


def train_and_map(run: Run, *, skip_gram: bool) -> Outcome:
    aligner = run.settings["aligner"]
    options = checked_options(aligner, {"seed": run.options.seed, "device": run.settings["device"]})
    if len(run.texts) == 1:
        return train_apart(run, skip_gram=skip_gram)
    hub = choose_hub(run.texts, run.lexicons, aligner, run.settings["hub"])
    for code in (code for code in run.texts if code != hub):  # Refuses before the long work.
        seed_pairs(aligner, (code, hub), run.texts[code].index, run.texts[hub].index, run.lexicons)
    apart = train_apart(run, skip_gram=skip_gram)
    languages, notes = align_languages(apart.languages, run.lexicons, aligner, hub, **options)
    return Outcome(languages, apart.notes | notes)
