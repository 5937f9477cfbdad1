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
    r" tokens\b": " words",
    r" corpus ": " text ",
    r" corpora ": " texts ",
    r"poor vectors": "poor suggestions",
}


def plain(message: str, files: Path) -> str:
    """A file goes by its name, not by the place of the project's copy."""
    for kind in KINDS:
        message = message.replace(f"{files / kind}{os.sep}", "")
        message = message.replace(str(files / kind), f"the {kind.replace('_', ' ')}")
    for pattern, words in _REWORDED.items():
        message = re.sub(pattern, words, message)
    return message
