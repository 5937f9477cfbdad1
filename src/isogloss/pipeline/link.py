"""From parallel text to the links between its words."""

import logging
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.sources import Encoding
from isogloss.inputs.dictionaries import Dictionaries, Supervision, dictionary_sources
from isogloss.inputs.parallel import Bitext, Parallel, parallel_sources, read_parallel_texts
from isogloss.inputs.parallel_checks import check_order, slips
from isogloss.inputs.spelling import read_rules, spell_text
from isogloss.linking.link import link_lines
from isogloss.space.space import Space, load
from isogloss.store.files import FilePath
from isogloss.text.lexicon import Lexicon, Pair, lexicon_between
from isogloss.text.tokenizer import Tokenizer, refuse_unsegmented

logger = logging.getLogger(__name__)

_SUGGESTIONS = 3
_MOST_TRANSLATED = 50_000


def link(
    parallel: Parallel,
    dictionaries: Dictionaries = None,
    *,
    space: Space | FilePath | None = None,
    pretokenized: bool = False,
    segment: Mapping[str, str] | None = None,
    encoding: Encoding = "utf-8",
    threads: int | None = None,
) -> list[list[tuple[int, int]]]:
    """Return for each pair of lines its links: a word's place in the first language and the second.

    ``parallel`` is ``{"en": lines, "hu": lines}`` or ``{"en:hu": pairs}``, as paths or in memory.
    Dictionaries and a space are priors. Places count from 0, and count punctuation only in
    ``pretokenized`` text.
    """
    texts = read_parallel_texts(parallel_sources(parallel, encoding))
    if len(texts) != 1:
        raise InputError('give parallel text of two languages, as in {"en": path, "hu": path}')
    [text], segment = texts, segment or {}
    opened = space if space is None or isinstance(space, Space) else load(space)
    tokenizers = {code: Tokenizer(False, pretokenized, segment.get(code)) for code in text.pair}
    supervision = Supervision.read(dictionary_sources(dictionaries, encoding), [], text.pair)
    for code, rule in read_rules(None, text.pair).items():
        own, name = (
            opened[code].tokenizer if opened and not pretokenized else None,
            f"the {code} side",
        )
        if not (pretokenized or (own or tokenizers[code]).segmenter):
            refuse_unsegmented(next(text.blocks(code)), name)
        given = text.blocks(code), tokenizers[code], supervision.entries(code), rule, name
        tokenizers[code] = own or spell_text(*given)[1]
    bitext = text.encoded(tokenizers)
    spellers = {code: tokenizer.words for code, tokenizer in tokenizers.items()}
    supervision = supervision.spelled(spellers, False)
    known = lexicon_between(supervision.merged(), *text.pair)
    check_order(bitext, dict(zip(text.pair, map(set, (known.sources, known.targets)), strict=True)))
    for warning in slips(bitext):
        logger.warning("%s", warning)
    with limited_to(threads or 0):
        links = link_lines(*bitext.sides, known | _suggested(opened, bitext) if opened else known)
    places = list(zip(links.left.tolist(), links.right.tolist(), strict=True))
    starts = np.searchsorted(links.line, np.arange(len(bitext.sides[0].starts)))
    return [places[start:end] for start, end in pairwise(starts.tolist())]


def _suggested(space: Space, bitext: Bitext) -> Lexicon:
    """Return the space's translations of the first side's words, weighted by their confidence."""
    side = bitext.sides[0]
    words = side.spell(side.vocabulary(1, _MOST_TRANSLATED))
    lists = space.translate_all(words, *bitext.pair, _SUGGESTIONS)
    return Lexicon.weighted(
        Pair(
            word, each.word, 0.3 / rank if each.confidence is None else each.confidence, "induction"
        )
        for word, found in zip(words, lists, strict=True)
        for rank, each in enumerate(found, 1)
    )
