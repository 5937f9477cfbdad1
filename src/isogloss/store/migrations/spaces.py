"""Saved spaces of earlier formats."""

from typing import Any

from isogloss.store.records import Manifest, Parts

# The inputs of every ranking of format 2, in its order.
_FEATURES = """
vector, crowding, meaning, n-grams meaning, links meaning, n-grams meaning length, spelling,
n-grams spelling, links spelling, n-grams spelling length, pretrained, n-grams pretrained,
links pretrained, n-grams pretrained length, ending, n-grams ending, links ending,
n-grams ending length, context, usage, links, log links, link share, reverse link share,
stem link share, parallel tokens, target parallel tokens, alike, consonants alike, same, letters,
target letters, phrase, unseen, count, target count, target rank, count gap, share of stem,
related entry, related, all related, taken, entries, vector lag, usage lag, alike lag,
link share lag, log links lag, n-grams meaning lag, n-grams spelling lag, n-grams pretrained lag,
inflected, forms, family link share, family candidates, family vector lag, family usage lag,
family related, family related entry
"""
_BY_LEXEME = {
    "stem link share": "lexeme link share",
    "share of stem": "share of lexeme",
    "inflected": "not lemma",
    "forms": "lexeme forms",
    "family link share": "lexeme link root",
}


def _from_1(manifest: Manifest, parts: Parts) -> Manifest:
    return manifest | {"models": {}}


def _from_2(manifest: Manifest, parts: Parts) -> Manifest:
    """Format 2 had its models by names in text, and a file for each list of strings."""

    def language(entry: dict[str, Any]) -> dict[str, Any]:
        tokenizer = dict(entry["tokenizer"])
        if rule := tokenizer.get("spelling"):
            lists = {name: parts[rule[name]] for name in ("listed", "usual", "apart")}
            folds = {name: list(rule[name].items()) for name in ("same", "similar")}
            tokenizer["spelling"] = rule | lists | folds
        return entry | {
            "tokenizer": with_spelling(tokenizer, parts[entry["words"]]),
            "chain": chain(entry),
            "subwords": [table | {"chain": chain(table)} for table in entry["subwords"]],
        }

    def chain(entry: dict[str, Any]) -> list[dict[str, Any]]:
        return [{"kind": kind, "operand": operand} for kind, operand in entry["chain"]]

    def lexicon(sources: int, targets: int, *weighted: int) -> dict[str, Any]:
        columns = {"sources": parts[sources], "targets": parts[targets]}
        if weighted:
            columns |= {"weights": parts[weighted[0]].tolist(), "origins": parts[weighted[1]]}
        return columns

    models = {
        name: {key: parts[number] for key, (number, *_) in model.items()}
        for name, model in manifest["models"].items()
    }
    return manifest | {
        "languages": {code: language(entry) for code, entry in manifest["languages"].items()},
        "lexicons": [[each[:2], lexicon(*each[2:])] for each in manifest["lexicons"]],
        "radii": [[each[:2], each[2]] for each in manifest["radii"]],
        "models": typed_models(models),
    }


def _from_3(manifest: Manifest, parts: Parts) -> Manifest:
    """Its rankings grouped words by their first letters and endings. They now read lexemes."""

    def renamed(ranking: dict[str, Any]) -> dict[str, Any]:
        names = ranking["network"]["features"]
        names = [_BY_LEXEME.get(name, name.replace("family ", "lexeme ")) for name in names]
        return ranking | {"network": ranking["network"] | {"features": names}}

    models = manifest["models"]
    models = parts[models] if isinstance(models, int) else models
    rankings = list(map(renamed, models.get("rankings", ())))
    return manifest | {"models": models | {"rankings": rankings}}


MIGRATIONS = _from_1, _from_2, _from_3


def with_spelling(tokenizer: dict[str, Any], words: list[str]) -> dict[str, Any]:
    """Format 1 had no spelling rule, and wrote every apostrophe inside a word as a plain one."""
    rule = tokenizer.get("spelling") or {"usual": [word for word in words if "'" in word]}
    return tokenizer | {"spelling": rule}


def typed_models(models: dict[str, dict[str, Any]]) -> dict[str, Any]:
    def named(kind: str) -> dict[str, Any]:
        found = ((name.partition(" "), model) for name, model in models.items())
        return {rest: model for (first, _, rest), model in found if first == kind}

    features = [name.strip() for name in _FEATURES.split(",")]
    rankings = [
        {
            "pair": pair.split(":"),
            "evidence": named("evidence")[pair],
            "crowding": named("crowding")[pair]["values"],
            "network": network | {"features": features},
        }
        for pair, network in named("ranking").items()
    ]
    return {
        "widths": models["blocks"]["widths"].tolist() if "blocks" in models else None,
        "usage": named("usage"),
        "rare": named("rare"),
        "rankings": rankings,
        "sentences": _sentences(models.get("sentences", {})),
        "seen_lines": models.get("seen lines", {}),
    }


def _sentences(model: dict[str, Any]) -> dict[str, Any]:
    languages: dict[str, dict[str, Any]] = {}
    for name, part in model.items():
        kind, _, code = name.partition(":")
        languages.setdefault(code, {})[kind] = float(part[0]) if kind == "length" else part
    for own in languages.values():
        if "n-grams" in own:
            own["ngrams"] = {"keys": own["n-grams"], "rows": own["rows"], "offset": own["offset"]}
    return languages.pop("", {}) | {"languages": languages}
