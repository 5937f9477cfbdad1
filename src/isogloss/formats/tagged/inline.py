"""A sentence on each line, with every tag joined to its token: ``Amina|B-PER``, ``dog/NN``."""

from isogloss.formats.tagged.words import Words, filled

_JOINERS = "|/_"
_SAMPLE_CHARACTERS = 20_000


def find_joiner(text: str) -> str:
    """The mark that joins tokens to tags, or "" if the text has another layout."""
    sentences = [items for _, items in _sentences(text[:_SAMPLE_CHARACTERS])]
    items = [item for sentence in sentences for item in sentence]
    for mark in _JOINERS:
        joined = sum(mark in item[1:-1] for item in items)
        # With one on each line, they are the rows of a table.
        if joined > 0.8 * len(items) and joined > 1.2 * len(sentences):
            return mark
    return ""


def read_lines(text: str, joiner: str, name: str) -> Words:
    """Of several tags, as in spaCy's ``London|NNP|B-GPE``, the last is read."""
    lines, opens, items = [], [], []
    for line, sentence in _sentences(text):
        lines += [line] * len(sentence)
        opens += [True] + [False] * (len(sentence) - 1)
        items += sentence
    fields = max(1, min(item.count(joiner) for item in items))  # A token may hold the mark too.
    parts = [item.rsplit(joiner, fields) if joiner in item else [item, ""] for item in items]
    tokens, tags = ([each[at] for each in parts] for at in (0, -1))
    return filled(Words(lines, opens, tokens, tags), "", name)


def _sentences(text: str) -> list[tuple[int, list[str]]]:
    return [
        (number, [item for item in line.replace("\t", " ").split(" ") if item])
        for number, line in enumerate(map(str.strip, text.split("\n")), 1)
        if line and not line.startswith(("# ", "-DOCSTART-", "```"))
    ]
