"""From corpora and dictionaries to their sizes and coverage."""

from collections.abc import Mapping
from typing import Any

from isogloss.evaluate.stats import corpus_stats
from isogloss.formats.corpora.read import CorpusSource
from isogloss.inputs.dictionaries import Dictionaries, check_dictionaries, merged
from isogloss.inputs.texts import Reading, read_inputs


def input_stats(
    corpora: Mapping[str, CorpusSource],
    dictionaries: Dictionaries,
    reading: Reading,
    min_count: int,
) -> dict[str, Any]:
    inputs = read_inputs(corpora, dictionaries, None, reading)
    seen = {code: dict.fromkeys(each.words, 0) for code, each in inputs.corpora.items()}
    check_dictionaries(inputs.dictionaries, seen, may_be_uncovered=True)
    return corpus_stats(inputs.corpora, merged(inputs.dictionaries), min_count)
