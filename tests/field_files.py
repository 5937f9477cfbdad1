"""Small generated files in the field formats."""


def form(tag, text, element="form"):
    return f'<{element} lang="{tag}"><text>{text}</text></{element}>'


def sense(*glosses, more="", key="", element="sense"):
    inner = "".join(form("en", gloss, "gloss") for gloss in glosses)
    return f'<{element} id="{key}">{inner}{more}</{element}>'


def entry(word, *parts, attributes="", tag="lg"):
    headword = f"<lexical-unit>{form(tag, word)}</lexical-unit>" if word else ""
    return f"<entry {attributes}>{headword}{''.join(parts)}</entry>\n"


def lift(*entries):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<lift version="0.13">\n{"".join(entries)}</lift>'
    )


def book(code, *chapters):
    lines = [f"\\id {code}"]
    for number, verses in enumerate(chapters, 1):
        lines += [f"\\c {number}", "\\p", *(f"\\v {key} {text}" for key, text in verses.items())]
    return "\n".join(lines) + "\n"


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path
