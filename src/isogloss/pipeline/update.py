"""More pairs into a finished space, with no retraining."""

import logging
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.read import DictionarySource, read_contents
from isogloss.formats.sources import Encoding, by_language
from isogloss.inputs.dictionaries import Dictionaries, Supervision, dictionary_sources
from isogloss.inputs.interlinear import Interlinear, read_interlinear
from isogloss.methods.auto.updating import teach
from isogloss.methods.glossing import with_analyses
from isogloss.space.language import Language
from isogloss.space.space import Space, opened
from isogloss.space.storage import SPACE, check_languages
from isogloss.store.files import PATIENCE, FilePath, local_path, locked
from isogloss.text.lexicon import Lexicon, Pair, lexicon_between
from isogloss.text.usual import with_headwords

logger = logging.getLogger(__name__)


def update(
    space: Space | FilePath,
    dictionaries: Dictionaries = None,
    *,
    interlinear: Interlinear = None,
    lemmas: Mapping[str, DictionarySource] | None = None,
    out: FilePath | None = None,
    encoding: Encoding = "utf-8",
) -> Space:
    """Return the space with the pairs of ``{"lug:en": dictionary}`` added and learned from.

    ``interlinear`` has glossed texts. A sentence that comes again corrects its earlier analyses.
    ``lemmas`` has, by language, pairs of a form and its headword, which outrank the morphology.
    It is saved in ``out``, or else in the folder that it came from, if it was given as one. Its
    words and axes stay, so classifiers and taggers go on working.
    """
    analysed = read_interlinear(interlinear, encoding)
    sources = dictionary_sources(dictionaries, encoding)
    sources += [own for each in analysed for own in each.entries()]
    decided = {
        code: read_contents(each, ("form", "lemma")).pairs
        for code, each in by_language(lemmas, encoding, "lemmas").items()
    }
    if not (sources or decided or analysed):
        raise InputError("give the pairs to add, as in --dictionary lug:en=accepted.tsv")
    out = out or (None if isinstance(space, Space) else space)
    with ExitStack() as held:
        if out:  # Held from before the space is read, so that two updates both count.
            SPACE.check_output(out)
            held.enter_context(locked(local_path(out), PATIENCE))
        if not isinstance(space, Space):
            # Windows could not remove the earlier files while they are mapped.
            space = opened(SPACE.load(space, mapped=False))
        if out:
            check_languages(out, space.languages)
        supervision = Supervision.read(sources, [], space.languages)
        space = _with_pairs(_with_lemmas(space, decided), supervision)
        space = _relearned(space, {*decided, *(code for pair, _ in sources for code in pair)})
        space.models = with_analyses(space, analysed)
        if out:
            space.save(out)
    return space


def _with_lemmas(space: Space, decided: Mapping[str, list[tuple[str, str]]]) -> Space:
    lemmas = dict(space.models.lemmas)
    for code, pairs in decided.items():
        spell = space[code].spell
        lemmas[code] = lemmas.get(code, {}) | {spell(form): spell(lemma) for form, lemma in pairs}
    models = replace(space.models, lemmas=lemmas)
    return Space(space.languages, space.metadata, space.lexicons, None, models)


def _relearned(space: Space, codes: set[str]) -> Space:
    """New headwords draw their forms to them. A language that only glosses stays as it was."""
    stored = space.models.morphologies
    stale = [code for code in codes if code in stored and not _knows(space, code)]
    space.models = replace(space.models, morphologies={c: stored[c] for c in stored.keys() - stale})
    fresh = {code: space.morphology(code) for code in stale}
    space.models = replace(space.models, morphologies=stored | fresh)
    return space


def _knows(space: Space, code: str) -> bool:
    morphology, listed = space.morphology(code), space.models.listed.get(code, ())
    headwords = (word for word in space.headwords(code) if " " not in word)
    return not (listed or code in space.models.lemmas) and morphology.headwords.issuperset(
        headwords
    )


def _with_headwords(space: Space, code: str, supervision: Supervision) -> Language:
    """Keep the new headwords' own letters, so that they are entries as they were given."""
    language, tokenizer = space[code], space[code].tokenizer
    rule = tokenizer.spelling
    if not (rule.same or rule.similar):
        return language
    words = {w for to in space.languages for w in lexicon_between(space.lexicons, code, to).sources}
    words = words.difference(map(language.spell, rule.headwords)).union(rule.headwords)
    words.update(" ".join(tokenizer.split(word)) for word in supervision.entries(code))
    rule = with_headwords(rule, words, language.spell)
    return replace(language, tokenizer=replace(tokenizer, spelling=rule))


def _with_pairs(space: Space, supervision: Supervision) -> Space:
    spellers = {code: partial(map, each.spell) for code, each in space.languages.items()}
    languages = {code: _with_headwords(space, code, supervision) for code in space.languages}
    supervision = supervision.spelled(spellers, False)
    indexes = {code: each.index for code, each in space.languages.items()}
    models = replace(space.models, listed=supervision.listed(space.models.listed))
    space = Space(languages, space.metadata, space.lexicons, None, models)
    for pair, given in supervision.checked(indexes, lenient=True).items():
        listed = lexicon_between(space.lexicons, *pair).translations()
        new = Lexicon.weighted(
            Pair(word, each, origin="decision")
            for word, each in given
            if each not in listed.get(word, ())
        )
        logger.info("%s: %s new pairs of %s", ":".join(pair), f"{len(new):,}", f"{len(given):,}")
        if not new:
            continue
        directions = {pair: new, (pair[1], pair[0]): new.reversed()}
        kept = next((key for key in directions if key in space.lexicons), pair)
        space.lexicons[kept] = lexicon_between(space.lexicons, *kept) | directions[kept]
        space = teach(space, directions)
    return space
