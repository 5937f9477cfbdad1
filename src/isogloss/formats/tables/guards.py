"""The apostrophe that keeps a spreadsheet from running a cell's text as a formula."""

import re

# Text that only looks guarded is guarded again, so that it too is read back as it was.
_FORMULA = re.compile(r"'*[-=+@\t\r]")
_GUARD = re.compile(r"'[-=+@\t\r]")


def guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:].lstrip() if cell.startswith("'") and _FORMULA.match(cell) else cell


def may_have_guards(text: str) -> bool:
    return bool(_GUARD.search(text))
