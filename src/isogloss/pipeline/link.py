"""From parallel text to the links between its words."""

import logging
from collections.abc import Mapping

from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.sources import Encoding
from isogloss.inputs.dictionaries import (
    Dictionaries,
    PairedSources,
    Supervision,
    dictionary_sources,
)
from isogloss.inputs.linkable import suggested, tokenizer_of
from isogloss.inputs.linked import LinkedText
from isogloss.inputs.parallel import Parallel, ParallelText, parallel_sources, read_parallel_texts
from isogloss.inputs.parallel_checks import check_order, paired, slips
from isogloss.space.space import Space, load
from isogloss.store.files import FilePath
from isogloss.text.lexicon import lexicon_between
from isogloss.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)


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
    opened = space if space is None or isinstance(space, Space) else load(space)
    tables = dictionary_sources(dictionaries, encoding)
    with limited_to(threads or 0):
        return list(linked_text(texts[0], opened, tables, pretokenized, segment).links_by_line())


def linked_text(
    text: ParallelText,
    space: Space | None,
    dictionaries: PairedSources,
    pretokenized: bool = False,
    segment: Mapping[str, str] | None = None,
) -> LinkedText:
    """Spell and check the text, and give it the dictionaries and the space as its prior."""
    segment = segment or {}
    plain = {code: Tokenizer(False, pretokenized, segment.get(code)) for code in text.pair}
    supervision = Supervision.read(dictionaries, [], text.pair)
    tokenizers = {
        code: tokenizer_of(code, text.blocks(code), plain[code], space, supervision.entries(code))
        for code in text.pair
    }
    linked = text.encoded(tokenizers)
    spellers = {code: tokenizer.words for code, tokenizer in tokenizers.items()}
    known = lexicon_between(supervision.spelled(spellers, False).merged(), *text.pair)
    check_order(linked, dict(zip(text.pair, map(set, (known.sources, known.targets)), strict=True)))
    linked = paired(linked)
    for warning in slips(linked):
        logger.warning("%s Until then, those lines have no links.", warning)
    return linked.knowing(known | suggested(space, linked) if space else known)
