"""The morphologies of a run's languages, which every method may use and every space keeps."""

from isogloss.core import progress
from isogloss.methods.method import Run
from isogloss.morphology.learning import headwords_in, learn
from isogloss.morphology.model import Morphology


def learn_morphologies(run: Run) -> dict[str, Morphology]:
    """A language with no text is left out: its space learns from its words when it is asked."""
    if run.trained:
        return run.trained.models.morphologies
    hub, found = run.settings.get("hub") or next(iter(run.pretrained), None), {}
    with progress.task("Learning how words are built", len(run.texts), "languages") as advance:
        for code, text in run.texts.items():
            if len(text.corpus.tokens):
                headwords = headwords_in(run.lexicons, code, hub)
                found[code] = learn(text.corpus.counted(), headwords, run.listed.get(code, ()))
            advance(1)
    return found
