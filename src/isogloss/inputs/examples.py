"""A lexicon's example sentences, as the text of a language that has no other."""

import logging
from collections.abc import Collection
from contextlib import suppress

from isogloss.core.errors import InputError
from isogloss.formats.field.projects import find_project
from isogloss.formats.field.read import read_sentences
from isogloss.formats.field.sfm import example_markers
from isogloss.formats.sources import Source
from isogloss.inputs.dictionaries import PairedSources
from isogloss.text.lexicon import LanguagePair

logger = logging.getLogger(__name__)


def example_sources(dictionaries: PairedSources, with_text: Collection[str]) -> PairedSources:
    """The parallel text in each dictionary of a language that is not among those ``with_text``."""
    found = []
    for pair, file in dictionaries:
        rows = [] if all(code in with_text for code in pair) else _examples(file, pair)
        if translated := sum(map(all, rows)):
            logger.info("%s: its %d translated examples serve as text", file.name, translated)
            found.append((pair, Source(f"the examples of {file.name}", content=rows)))
    return found


def _examples(file: Source, pair: LanguagePair) -> list[tuple[str, ...]]:
    if file.path:
        with suppress(InputError):  # It has none, or else its reader will say what is wrong.
            if project := find_project(file):
                if project.kind.name == "SFM":
                    project = project._replace(named=example_markers(project.named))
                return list(dict.fromkeys(map(tuple, filter(any, read_sentences(project, pair)))))
    return []
