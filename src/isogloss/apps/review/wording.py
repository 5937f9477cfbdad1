"""The library's messages, for people who see a page and no command line."""

import re
from collections.abc import Sequence

from isogloss.core.errors import IsoglossError, Message, Remedy
from isogloss.formats.languages import shown_name
from isogloss.words.reasons import Ground, Reason

REMEDIES = {
    Remedy.PATH: "Choose it again.",
    Remedy.ENCODING: "Or, under “Correct this”, say which letters look right.",
    Remedy.NO_ENCODING: "Or, under “Correct this”, say which letters look right.",
    Remedy.TIERS: "Under “Correct this”, say which is which.",
    Remedy.NO_TIERS: "Under “Correct this”, say again what it is.",
    Remedy.ORDER: "Under “Correct this”, say which language comes first.",
    Remedy.ONE_SIDE: "Under “Correct this”, say that it is text in one language.",
    Remedy.MORE_TEXT: "Add text.",
    Remedy.SUPERVISION: "Add a dictionary, or a translated text.",
    Remedy.DEVICE: "Check its name, and your connection.",
    # The page has no such option, or its box needs no pointing out.
    Remedy.TEXT: None,
    **dict.fromkeys([Remedy.VECTOR_ENCODING, Remedy.PREFIXED, Remedy.SEGMENT, Remedy.PARALLEL]),
    Remedy.SEGMENT_ICU: None,
    **dict.fromkeys([Remedy.PRETRAINED, Remedy.MIN_COUNT, Remedy.EPOCHS, Remedy.RATE, Remedy.SIZE]),
}
_REASONS = {
    Ground.DICTIONARY: "in your dictionary",
    Ground.LINKED: "matched in {detail:,} sentence{s}",
    Ground.RELATED: "related to \u2068{detail}\u2069",
    Ground.SPELLING: "spelled alike",
    Ground.USE: "used alike",
    Ground.NEAR: "little evidence",
}


def isolated(word: str) -> str:
    """Keep a word's direction from reordering the text around it."""
    return f"\u2068{word}\u2069"


def in_quotes(text: str) -> str:
    return f"“{isolated(text)}”"


def plain_reason(reason: Reason) -> str:
    words = _REASONS.get(reason.ground, reason.ground.value)
    return words.format(detail=reason.detail, s="s" * (reason.detail != 1))


def with_names(text: str, codes: Sequence[str]) -> str:
    """Messages call a text or a dictionary by the codes of its languages."""
    if not codes:
        return text
    either = "|".join(map(re.escape, codes))
    pair = re.compile(rf"(?<![\w./-])({either}):({either})(?![\w-])")
    text = pair.sub(lambda found: "–".join(map(shown_name, found.groups())), text)
    alone = rf"(?<![\w./'“-])({either})(?= (?:text|side|words|one|and (?:{either}))\b)"
    return re.sub(alone, lambda found: shown_name(found[1]), text)


def plain(said: object) -> object:
    """Word an error or a message for the page. Anything else stays as it is."""
    if isinstance(said, OSError):
        return said.strerror or said  # Without the path of the project's copy.
    message = said.message if isinstance(said, IsoglossError) else said
    return message.worded(REMEDIES) if isinstance(message, Message) else said
