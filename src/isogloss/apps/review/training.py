"""What `train` is given: a project's files, and all that its people have decided."""

from collections.abc import Callable, Sequence
from typing import Any

from isogloss.apps.review import contents
from isogloss.apps.review.files import Files
from isogloss.apps.review.lessons import Lessons
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import Pair
from isogloss.formats.dictionaries.read import read_dictionary
from isogloss.formats.sources import Source
from isogloss.inputs.interlinear import AnalysedText
from isogloss.text.lexicon import LanguagePair

Inputs = dict[str, Any]


def from_files(files: Files, pair: LanguagePair, model: str) -> Inputs:
    """``model`` names a pretrained one of the gloss language, or is empty."""
    sentences = [row[:2] for row in contents.sentence_pairs(files, pair)]
    corpora, dictionaries = contents.corpora(files, pair), contents.dictionaries(files, pair)
    glossed = [(pair, contents.annotated(each, pair)) for each in files.of("glossed")]
    has_text = pair[0] in corpora and (model or pair[1] in corpora)
    if not (sentences or dictionaries or glossed or has_text):
        raise InputError(
            "Add a translated text, a glossed text, a dictionary, or some text in each language."
        )
    return {
        "corpora": corpora,
        "pretrained": {pair[1]: model} if model else None,
        "hub": pair[1],
        "dictionaries": dictionaries,
        "parallel": {pair: sentences} if sentences else None,
        "interlinear": glossed,
    }


def add_lessons(
    inputs: Inputs, pair: LanguagePair, lessons: Lessons, fits: Callable[[Sequence[Pair]], bool]
) -> list[Pair]:
    """Return the pairs that only decisions bring. With no parallel text, one of them must fit."""
    stems = [
        own for _, each in inputs["interlinear"] for own in AnalysedText(pair, "", each).entries()
    ]
    listed = {
        (word.lower(), other.lower())[:: 1 if order == pair else -1]
        for order, file in (inputs["dictionaries"] + stems if lessons.pairs else ())
        for word, other in read_dictionary(file, order)
    }
    if lessons.retired and inputs["dictionaries"]:
        inputs |= {"exclude": {pair: lessons.retired}, "exclude_pairs_only": True}
    if lessons.accepted and (inputs["parallel"] or fits(lessons.accepted)):
        inputs["dictionaries"].append((pair, Source("your decisions", content=lessons.accepted)))
    if lessons.corrected:
        inputs["interlinear"].append((pair, lessons.corrected))
    return [each for each in lessons.pairs if (each[0].lower(), each[1].lower()) not in listed]
