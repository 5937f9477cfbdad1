"""The library's messages, for people who see a page and no command line."""

import os
import re
from pathlib import Path

from isogloss.apps.review.files import KINDS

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
_STEPS = {
    r"^Linking$": "Matching words",
    r"^Encoding$": "Asking the pretrained model",
}
_REASONS = {
    r"^dictionary$": "in your dictionary",
    r"^linked in (\S+) line": r"matched in \1 sentence",
    r"^related form: (.*)": "related to \u2068\\1\u2069",
    r"^similar spelling$": "spelled alike",
    r"^similar use$": "used alike",
    r"^near in the space$": "little evidence",
}


def isolated(word: str) -> str:
    """Keep a word's direction from reordering the text around it."""
    return f"\u2068{word}\u2069"


def plain_step(name: str) -> str:
    return _reworded(name, _STEPS)


def plain_reason(reason: str) -> str:
    return _reworded(reason, _REASONS)


def plain(message: str, files: Path) -> str:
    """A file goes by its name, not by the place of the project's copy."""
    for kind in KINDS:
        message = message.replace(f"{files / kind}{os.sep}", "")
        message = message.replace(str(files / kind), f"the {kind.replace('_', ' ')}")
    return _reworded(message, _REWORDED)


def _reworded(message: str, rules: dict[str, str]) -> str:
    for pattern, words in rules.items():
        message = re.sub(pattern, words, message)
    return message
