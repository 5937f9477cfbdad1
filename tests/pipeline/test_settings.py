"""The keywords that verbs hand on to their methods."""

from dataclasses import fields

import pytest

import isogloss
from isogloss.alignment.methods import ALIGNERS, checked_options
from isogloss.inputs.texts import Reading
from isogloss.methods.registry import METHODS
from isogloss.pipeline.settings import AlignerSettings, TrainingSettings
from isogloss.training.options import Options


@pytest.mark.parametrize("verb", ["train", "check", "align", "stats"])
def test_a_misspelled_keyword_is_refused_with_the_nearest(verb):
    with pytest.raises(TypeError, match=r"'speling'\. Did you mean spelling\?"):
        getattr(isogloss, verb)({}, speling={})


def test_the_keywords_are_those_that_the_methods_read():
    training = {each.name for each in fields(Options)}.union(
        *(m.settings for m in METHODS.values())
    )
    assert TrainingSettings.__optional_keys__ == training | Reading.__optional_keys__
    aligning = set(checked_options("vecmap", {})).union(*(a.defaults for a in ALIGNERS.values()))
    assert AlignerSettings.__optional_keys__ == aligning
