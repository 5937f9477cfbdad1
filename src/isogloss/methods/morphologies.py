"""The morphologies of a run's languages, which every method may use and every space keeps."""

from isogloss.core import progress
from isogloss.core.memory import return_gaps
from isogloss.core.threads import in_parallel
from isogloss.methods.method import Run
from isogloss.morphology.learning import headwords_in, learn
from isogloss.morphology.model import Morphology


def learn_morphologies(run: Run) -> dict[str, Morphology]:
    """A language with no text is left out: its space learns from its words when it is asked."""
    if run.trained:
        return run.trained.models.morphologies
    codes = [code for code, text in run.texts.items() if len(text.corpus.tokens)]

    def learned(code: str) -> Morphology:
        headwords = headwords_in(run.lexicons, code, run.stated_hub)
        morphology = learn(run.texts[code].corpus.counted(), headwords, run.listed.get(code, ()))
        advance(1)
        return morphology

    with progress.task("Learning how words are built", len(codes), "languages") as advance:
        found = dict(zip(codes, in_parallel(learned, codes), strict=True))
    return_gaps()
    return found
