"""Teaches a finished space more pairs: n-gram rows for what it gets wrong about their words."""

from dataclasses import replace

import numpy as np

from isogloss.methods.auto.parts import Own, Translated, blocks, phrase_vectors, scales
from isogloss.methods.auto.teaching import lessons, with_cores
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.space.storage import Model
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import unit
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.text.ngrams import SOUND
from isogloss.words.blocks import Widths
from isogloss.words.evidence import Evidence, LinkCounts

_HELD_STILL, _HELD_STILL_PER_NEW = 2000, 5


def teach(space: Space, pair: LanguagePair, new: Lexicon) -> tuple[Language, dict[str, Model]]:
    """Return the source language and the models that change. ``space`` lists the pairs already."""
    source, target = space[pair[0]], space[pair[1]]
    listed = with_cores(lexicon_between(space.lexicons, *pair), source.words, target.words)
    name, models = f"evidence {':'.join(pair)}", {}
    links = LinkCounts.none()
    if name in space.models:
        links = Evidence(**space.models[name]).link_counts_to(target)
        models[name] = Evidence.gather(listed, links, target).parts()
    if pair[0] in space.metadata.get("inputs", {}).get("pretrained", ()):
        return source, models

    changed, taught = set(with_cores(new, source.words, []).sources), lessons(listed, links)
    settled = [word for word in dict.fromkeys(taught.sources) if word not in changed]
    settled = settled[:: 1 + len(settled) // (_HELD_STILL + _HELD_STILL_PER_NEW * len(changed))]
    taught = taught.where(word in changed for word in taught.sources)
    if "blocks" not in space.models:
        return _pulled(source, target, taught, settled), models

    widths, usage = (
        Widths(*space.models["blocks"]["widths"].tolist()),
        space.models[f"usage {pair[0]}"],
    )
    head, own = slice(widths.translated), _own(space, pair[1], widths)
    wanted = Translated.of([(taught, own.of, target)], widths.translated)
    predicted = sum(
        t.vectors(wanted.words)[:, head] for t in source.subwords if t.pooling == "root"
    )
    table = _errors(wanted, predicted / scales("n-grams", widths), settled).ngram_table(widths)
    sums = source.vectors * usage["lengths"][:, None]
    _add(table, source, sums)
    known = [word for word in wanted.words if word in source.index]
    sums[[source.index[w] for w in known], head] += wanted.entries(known) * scales(
        "entries", widths
    )
    models[f"usage {pair[0]}"] = usage | {"lengths": np.sqrt(np.einsum("ij,ij->i", sums, sums))}
    return replace(source, vectors=unit(sums), subwords=(*source.subwords, table)), models


def _errors(wanted: Translated, predicted: np.ndarray, settled: list[str]) -> Translated:
    """Words that were taught before should stay where they are."""
    errors = np.pad(wanted.vectors - predicted, [(0, len(settled)), (0, 0)])
    return Translated(wanted.words + settled, errors, np.r_[wanted.sure, np.ones(len(settled))])


def _add(table: SubwordTable, language: Language, vectors: np.ndarray) -> None:
    for block in blocks(len(vectors)):
        vectors[block] += table.vectors(language.words[block])


def _own(space: Space, code: str, widths: Widths) -> Own:
    language, hub_only = space[code], None
    [table] = (table for table in language.subwords if table.scheme == SOUND)
    spelling = Language([], table.rows[:0], subwords=(replace(table, chain=table.chain[:1]),))
    if code == space.metadata["hub"]:
        columns = slice(widths.meaning + widths.spelling, widths.translated)
        hub_only = replace(language, vectors=language.vectors[:, columns], subwords=())
    meaning = replace(language, vectors=space.models[f"usage {code}"]["vectors"], subwords=())
    return Own(meaning, spelling, hub_only, widths)


def _pulled(source: Language, target: Language, taught: Lexicon, settled: list[str]) -> Language:
    """In a space of another method, a word and its translation each go about half the way."""
    counted = replace(target, counts=np.ones(len(target.words)))
    wanted = Translated.of(
        [(taught, lambda each: phrase_vectors(target, each), counted)], target.dim
    )
    wanted = replace(wanted, vectors=unit(wanted.vectors.astype(np.float32)))
    translated = wanted.vectors.any(axis=1, keepdims=True)
    errors = _errors(wanted, unit(source.lookup(wanted.words)) * translated, settled)
    length = float(np.median(np.linalg.norm(source.vectors, axis=1)))
    table, vectors = replace(errors.fitted(), weight=length), np.array(source.vectors)
    _add(table, source, vectors)
    return replace(source, vectors=vectors, subwords=(*source.subwords, table))
