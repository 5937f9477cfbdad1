"""What `train` would read and what it would cost, without the training."""

from collections.abc import Collection, Mapping
from typing import Any

from isogloss.inputs.dictionaries import Dictionary
from isogloss.inputs.texts import Text
from isogloss.pipeline.plan import Plan, after, plan_run

_SHOWN = 5


@after(plan_run)
def check(plan: Plan) -> dict[str, Any]:
    """Take the arguments of `train`, write nothing, and return what `check --json` prints."""
    texts, supervision = plan.run.texts, plan.inputs.supervision
    # A language with no text has only its pretrained words, or else only its headwords.
    others: dict[str, Collection[str]] = {
        code: supervision.entries(code) for code, text in texts.items() if not text.index
    }
    others |= plan.inputs.pretrained_words
    indexes = {code: text.index_with(others.get(code, ())) for code, text in texts.items()}
    return {
        "method": plan.method,
        "corpora": {code: _corpus(text) for code, text in texts.items()},
        "dictionaries": [_dictionary(each, texts, indexes) for each in supervision.training],
        "parallel": {":".join(each.pair): each.counts() for each in plan.run.bitexts},
        "pretrained": {code: each.name for code, each in plan.run.pretrained.items()},
        "tests": [_dictionary(each, texts, indexes) for each in supervision.tests],
        "estimate": plan.estimate._asdict(),
        "warnings": plan.warnings,
    }


def _corpus(text: Text) -> dict[str, Any]:
    corpus = text.corpus
    return {
        "sentences": corpus.sentence_count,
        "tokens": len(corpus.tokens),
        "types": len(corpus.words),
        "vocabulary": len(text.index),
        "commonest": corpus.spell(text.vocabulary[:_SHOWN]),
        "spelling": text.tokenizer.settings()["spelling"],
    }


def _dictionary(
    dictionary: Dictionary, texts: Mapping[str, Text], indexes: Mapping[str, Mapping[str, int]]
) -> dict[str, Any]:
    lexicon, (source, target) = dictionary.lexicon, (indexes[code] for code in dictionary.pair)
    usable = lexicon.rows(source, target)
    shown = usable[:: max(1, len(usable) // _SHOWN)][:_SHOWN]
    sources, targets = list(source), list(target)
    sides = zip(dictionary.pair, (lexicon.sources, lexicon.targets), strict=True)
    return {
        "name": dictionary.name,
        "languages": list(dictionary.pair),
        "pairs": len(lexicon),
        "usable_pairs": len(usable),
        "usable_pairs_if_reversed": len(lexicon.rows(target, source)),
        "identical_pairs": sum(left == right for left, right in lexicon),
        "coverage": {code: _coverage(set(own), texts[code], indexes[code]) for code, own in sides},
        "examples": [[sources[left], targets[right]] for left, right in shown.tolist()],
    }


def _coverage(entries: set[str], text: Text, index: Mapping[str, int]) -> dict[str, float]:
    """Per cent of the dictionary that the corpus has, and of the corpus that the dictionary has."""
    listed = [word in entries for word in text.corpus.words]
    shared = len(entries.intersection(index))
    return {
        "entries_in_vocabulary": 100 * shared / len(entries),
        "vocabulary_in_dictionary": 100 * shared / max(len(index), 1),
        "tokens_in_dictionary": 100
        * int(text.corpus.counts[listed].sum())
        / max(len(text.corpus.tokens), 1),
    }
