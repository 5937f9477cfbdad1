"""What `train` would read and what it would cost, without the training."""

from collections.abc import Collection, Mapping
from typing import Any

from isogloss.inputs.dictionaries import Dictionary
from isogloss.inputs.texts import Text
from isogloss.pipeline.plan import Plan, after, plan_run
from isogloss.pipeline.stats import coverage

_SHOWN = 5
_SHARES = "entries_in_vocabulary", "vocabulary_in_dictionary", "tokens_in_dictionary"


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
    covered = {code: coverage(texts[code].corpus, set(own), indexes[code]) for code, own in sides}
    return {
        "name": dictionary.name,
        "languages": list(dictionary.pair),
        "pairs": len(lexicon),
        "usable_pairs": len(usable),
        "usable_pairs_if_reversed": len(lexicon.rows(target, source)),
        "identical_pairs": sum(left == right for left, right in lexicon),
        "coverage": {code: {k: each[k] or 0.0 for k in _SHARES} for code, each in covered.items()},
        "examples": [[sources[left], targets[right]] for left, right in shown.tolist()],
    }
