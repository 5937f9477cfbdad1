"""`skipgram` and `cbow`: fastText's models, one for each language, and then a map."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from isogloss.alignment.methods import checked_options
from isogloss.methods.cost import token_seconds, training_cost
from isogloss.methods.hub import MAPPING, align_languages, choose_hub, seed_pairs
from isogloss.methods.method import JOINT_OBJECTIVE, Estimate, Method, Outcome, Run
from isogloss.text.lexicon import LanguagePair
from isogloss.training.models import Material, Trained, stream_of, train_fasttext
from isogloss.training.options import FASTTEXT


def train_apart(
    run: Run, passes: Mapping[str, float], *, skip_gram: bool = True
) -> Iterator[Trained]:
    """Yield a model for each language of ``passes``, which says how often an epoch reads it."""
    materials = []
    for code, repeats in passes.items():
        text, checkpoint = run.texts[code], run.checkpoint(list(run.texts).index(code))
        stream = stream_of(text.corpus, text.vocabulary, range(len(text.index)), repeats)
        materials.append(Material([stream], text.words, checkpoint))
    return train_fasttext(materials, run.options, skip_gram=skip_gram)


class SkipGram(Method):
    options = FASTTEXT
    ignored: Collection[str] = (*JOINT_OBJECTIVE, "balance")
    settings = MAPPING
    trains_apart = True
    skip_gram = True

    def check_settings(
        self, codes: Collection[str], linked: Collection[LanguagePair], settings: Mapping[str, Any]
    ) -> None:
        checked_options(settings["aligner"], {"device": settings["device"]})
        choose_hub(codes, linked, settings["aligner"], settings["hub"])

    def check_inputs(self, run: Run) -> None:
        aligner, texts = run.settings["aligner"], run.texts
        hub = choose_hub(texts, run.lexicons, aligner, run.settings["hub"])
        for code in (code for code in texts if code != hub):
            seed_pairs(aligner, (code, hub), texts[code].index, texts[hub].index, run.lexicons)

    def estimate(self, run: Run) -> Estimate:
        per_token = token_seconds(run.options, skip_gram=self.skip_gram)
        return training_cost(run, [1] * len(run.texts), per_token)

    def run(self, run: Run) -> Outcome:
        languages, losses = {}, {}
        models = train_apart(run, dict.fromkeys(run.texts, 1), skip_gram=self.skip_gram)
        for (code, text), trained in zip(run.texts.items(), models, strict=True):
            languages[code] = text.language(trained.vectors, trained.subwords)
            losses[code] = trained.losses
        if len(languages) == 1:
            return Outcome(languages, {"losses": losses})
        aligner, hub, device = (run.settings[name] for name in MAPPING)
        languages, notes = align_languages(
            languages, run.lexicons, aligner, hub, seed=run.options.seed, device=device
        )
        return Outcome(languages, {"losses": losses} | notes)


class Cbow(SkipGram):
    ignored = tuple(name for name in SkipGram.ignored if name != "penalty")
    skip_gram = False
