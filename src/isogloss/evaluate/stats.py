"""How large corpora and dictionaries are, and how much of each the other covers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from isogloss.text.corpus import Corpus
from isogloss.text.lexicon import LanguagePair, Lexicon


def corpus_stats(
    corpora: Mapping[str, Corpus], lexicons: Mapping[LanguagePair, Lexicon], min_count: int
) -> dict[str, Any]:
    """An entry is a distinct word or phrase on one language's side of the dictionaries."""
    entries: dict[str, set[str]] = {code: set() for code in corpora}
    for (source, target), lexicon in lexicons.items():
        entries[source].update(lexicon.sources)
        entries[target].update(lexicon.targets)
    vocabularies = {
        code: dict.fromkeys(corpus.spell(corpus.vocabulary(min_count)), 0)
        for code, corpus in corpora.items()
    }
    dictionaries = {}
    for (source, target), lexicon in lexicons.items():
        usable = len(lexicon.rows(vocabularies[source], vocabularies[target]))
        dictionaries[f"{source}:{target}"] = {
            "pairs": len(lexicon),
            "pairs_in_vocabulary": _share(usable, len(lexicon)),
        }
    languages = {code: _language(corpora[code], entries[code], min_count) for code in corpora}
    return {"min_count": min_count, "languages": languages, "dictionaries": dictionaries}


def _language(corpus: Corpus, entries: set[str], min_count: int) -> dict[str, Any]:
    listed = np.array([word in entries for word in corpus.words], bool)
    types, vocabulary = corpus.counts > 0, corpus.counts >= min_count
    return {
        "tokens": len(corpus.tokens),
        "tokens_in_dictionary": _share(corpus.counts[listed].sum(), len(corpus.tokens)),
        "types": int(types.sum()),
        "types_in_dictionary": _share((types & listed).sum(), types.sum()),
        "vocabulary": int(vocabulary.sum()),
        "vocabulary_in_dictionary": _share((vocabulary & listed).sum(), vocabulary.sum()),
        "entries": len(entries),
        "entries_in_vocabulary": _share((vocabulary & listed).sum(), len(entries)),
    }


def _share(part: Any, whole: Any) -> float | None:
    return 100 * float(part / whole) if whole else None
