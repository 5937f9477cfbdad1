"""The library's messages, for people who see a page and no command line."""

import os
import re
from pathlib import Path

from isogloss.apps.review.files import KINDS
from isogloss.words.reasons import Ground, Reason

_REWORDED = {
    r'Name what you want after the path, as in ".*#([A-Z:]+)"': (
        r"Under Options, type those that you want as \1"
    ),
    r"name its encoding with --encoding": "choose its encoding under Options",
    r"Leave out --encoding": "Choose UTF-8 under Options",
    r"Give it as \S+:\S+, or swap the columns": "Under Options, say which language comes first",
    r"Add --dictionary": "Add a dictionary",
    r",? or lower --min-count": "",
    r"Check the path(, or the command that wrote it)?": "Choose it again",
    r"the parallel text \S+: some lines are not linked": "Some translated sentences are left out",
    r"empty on a side": "are in one language only",
    r" tokens\b": " words",
    r" corpus ": " text ",
    r" corpora ": " texts ",
    r"poor vectors": "poor suggestions",
    r" \(--(parallel|pretrained)\)": "",
    r"^The space ": "The model ",
    r"Check its name or folder, and --device": "Check its name, and your connection",
}
PLAIN_STEPS = {"Linking": "Matching words", "Encoding": "Asking the pretrained model"}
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


def plain_reason(reason: Reason) -> str:
    words = _REASONS.get(reason.ground, reason.ground.value)
    return words.format(detail=reason.detail, s="s" * (reason.detail != 1))


def plain(message: str, files: Path) -> str:
    """A file goes by its name, not by the place of the project's copy."""
    for kind in KINDS:
        message = message.replace(f"{files / kind}{os.sep}", "")
        message = message.replace(str(files / kind), f"the {kind.replace('_', ' ')}")
    for pattern, words in _REWORDED.items():
        message = re.sub(pattern, words, message)
    return message
