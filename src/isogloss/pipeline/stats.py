"""How large corpora and dictionaries are, and how much of each the other covers."""

from collections.abc import Collection, Mapping
from typing import Any, Unpack

import numpy as np

from isogloss.formats.corpora.read import CorpusSource
from isogloss.formats.sources import Encoding
from isogloss.inputs.dictionaries import Dictionaries
from isogloss.inputs.parallel import Parallel
from isogloss.inputs.texts import Reading, Sources, read_inputs
from isogloss.inputs.vectors import VectorSource
from isogloss.pipeline.settings import spelled_out
from isogloss.text.corpus import Corpus


@spelled_out
def stats(
    corpora: Mapping[str, CorpusSource] | None = None,
    dictionaries: Dictionaries = None,
    *,
    parallel: Parallel = None,
    pretrained: Mapping[str, VectorSource] | None = None,
    min_count: int = 5,
    encoding: Encoding = "utf-8",
    **reading: Unpack[Reading],
) -> dict[str, Any]:
    """Return what `stats --json` prints. An entry is a word or phrase of the dictionaries."""
    sources = Sources.of(corpora, dictionaries, None, parallel, pretrained, encoding)
    inputs = read_inputs(sources, reading)
    seen = {code: dict.fromkeys(each.words, 0) for code, each in inputs.corpora.items()}
    vocabularies = {
        code: dict.fromkeys(corpus.spell(corpus.vocabulary(min_count)), 0)
        | dict.fromkeys(inputs.pretrained_words.get(code, ()), 0)
        for code, corpus in inputs.corpora.items()
    }
    entries: dict[str, set[str]] = {code: set() for code in seen}
    found = {}
    for (source, target), lexicon in inputs.supervision.checked(seen, lenient=True).items():
        entries[source].update(lexicon.sources)
        entries[target].update(lexicon.targets)
        usable = len(lexicon.rows(vocabularies[source], vocabularies[target]))
        found[f"{source}:{target}"] = {
            "pairs": len(lexicon),
            "pairs_in_vocabulary": _share(usable, len(lexicon)),
        }
    languages = {
        code: coverage(corpus, entries[code], vocabularies[code])
        for code, corpus in inputs.corpora.items()
    }
    lines = {":".join(each.pair): each.counts() for each in inputs.bitexts}
    return {
        "min_count": min_count,
        "languages": languages,
        "dictionaries": found,
        "parallel": lines,
    }


def coverage(corpus: Corpus, entries: set[str], vocabulary: Collection[str]) -> dict[str, Any]:
    """Sizes, and the per cent of the dictionary that the corpus has, and the other way round."""
    listed = np.array([word in entries for word in corpus.words], bool)
    types, shared = corpus.counts > 0, sum(word in vocabulary for word in entries)
    return {
        "tokens": len(corpus.tokens),
        "tokens_in_dictionary": _share(corpus.counts[listed].sum(), len(corpus.tokens)),
        "types": int(types.sum()),
        "types_in_dictionary": _share((types & listed).sum(), types.sum()),
        "vocabulary": len(vocabulary),
        "vocabulary_in_dictionary": _share(shared, len(vocabulary)),
        "entries": len(entries),
        "entries_in_vocabulary": _share(shared, len(entries)),
    }


def _share(part: Any, whole: Any) -> float | None:
    return 100 * float(part / whole) if whole else None
