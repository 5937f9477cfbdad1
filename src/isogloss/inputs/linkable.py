"""What parallel text needs before it is linked outside a training run: spelling, and a prior."""

from collections.abc import Iterator
from itertools import chain

from isogloss.inputs.linked import LinkedText
from isogloss.inputs.spelling import Entries, read_rules, spell_text
from isogloss.space.space import Space
from isogloss.text.lexicon import Lexicon, Pair
from isogloss.text.tokenizer import Tokenizer, refuse_unsegmented

_SUGGESTIONS = 3
_MOST_TRANSLATED = 50_000


def tokenizer_of(
    code: str, blocks: Iterator[str], plain: Tokenizer, space: Space | None, entries: Entries
) -> Tokenizer:
    """Return the space's tokeniser, or else the ``plain`` one with the rule that a side shows."""
    own = space[code].tokenizer if space and not plain.pretokenized else None
    opening, name = next(blocks), f"the {code} side"
    if not (plain.pretokenized or (own or plain).segmenter):
        refuse_unsegmented(opening, name)
    rule = read_rules(None, [code])[code]
    return own or spell_text(chain([opening], blocks), plain.for_code(code), entries, rule, name)[1]


def suggested(space: Space, text: LinkedText) -> Lexicon:
    """Return the space's translations of the first side's words, weighted by their confidence."""
    side = text.sides[0]
    words = side.spell(side.vocabulary(1, _MOST_TRANSLATED))
    lists = space.translate_all(words, *text.pair, _SUGGESTIONS)
    return Lexicon.weighted(
        Pair(
            word, each.word, 0.3 / rank if each.confidence is None else each.confidence, "induction"
        )
        for word, found in zip(words, lists, strict=True)
        for rank, each in enumerate(found, 1)
    )
