"""The library's messages, for people who see a page and no command line."""

from isogloss.core.errors import IsoglossError, Message, Remedy
from isogloss.words.reasons import Ground, Reason

REMEDIES = {
    Remedy.PATH: "Choose it again.",
    Remedy.ENCODING: "Or choose its encoding under Options.",
    Remedy.NO_ENCODING: "Or choose UTF-8 under Options.",
    Remedy.TIERS: "Under Options, type those that you want as {tiers}{order}.",
    Remedy.NO_TIERS: "Under Options, clear the box for tiers.",
    Remedy.ORDER: "Under Options, say which language comes first.",
    Remedy.ONE_SIDE: "Put it in a box for one language.",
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


def plain(said: object) -> object:
    """Word an error or a message for the page. Anything else stays as it is."""
    if isinstance(said, OSError):
        return said.strerror or said  # Without the path of the project's copy.
    message = said.message if isinstance(said, IsoglossError) else said
    return message.worded(REMEDIES) if isinstance(message, Message) else said
