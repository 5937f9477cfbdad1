"""An interlinear page that needs no other file, and is fit to print."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape

import regex

from isogloss.text.interlinear import CONTINUED, Sentence, Word
from isogloss.text.lexicon import LanguagePair

_SURE = 0.9
_LABEL = regex.compile(r"(?<![\p{L}&#])\d*\p{Lu}[\p{Lu}\d]+(?!\p{Ll})")
_IS_QUOTED = regex.compile(r"\p{Quotation_Mark}").match
_STYLE = """
@page { margin: 18mm }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #111; background: #fff;
  font: 16px/1.35 "Charis SIL", "Noto Serif", Cambria, serif }
h2 { font-size: 1.2rem; break-after: avoid }
section { display: grid; grid-template-columns: 5.5em 1fr; column-gap: .8em; padding: .7em 0;
  border-top: 1px solid #ccc; break-inside: avoid }
section > small { grid-row: span 2; padding-top: .2em; overflow-wrap: anywhere }
section > div { display: flex; flex-wrap: wrap; gap: .7em 1em; min-width: 0 }
div > span { display: flex; flex-direction: column; align-items: flex-start; break-inside: avoid }
span > * { min-height: 1.35em; line-height: 1.35rem; overflow-wrap: anywhere }
b { font-weight: 600 }
p { margin: .5em 0 0 }
small, footer, sup { color: #555; font-size: .8rem }
sup { line-height: 0 }
abbr { font-variant-caps: all-small-caps }
.guessed { color: #8a4b00; font-style: italic }
footer { border-top: 1px solid #ccc; padding-top: .7em }
@media print { body { max-width: none; margin: 0; padding: 0; font-size: 10.5pt } }
"""
_KEY = (
    "A question mark follows a guess, and *** stands for what is unknown. A raised number is the "
    f"confidence in per cent, where it is under {100 * _SURE:.0f}. "
    f"{CONTINUED} goes on with a phrase."
)


def new_file(sentences: Iterable[Sentence], pair: LanguagePair) -> Iterator[bytes]:
    return (f"{line}\n".encode(errors="replace") for line in lines(sentences, pair))


def lines(sentences: Iterable[Sentence], pair: LanguagePair) -> Iterator[str]:
    source, target = map(escape, pair)
    yield '<!doctype html>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>Glosses, {source} to {target}</title>\n<style>{_STYLE}</style>"
    title = ""
    for number, each in enumerate(sentences, 1):
        if each.title != title:
            yield f'<h2 dir="auto">{escape(title := each.title)}</h2>'
        place = "<br>".join(
            map(escape, filter(None, [each.reference or str(number), each.speaker]))
        )
        yield f'<section><small>{place}</small><div dir="auto">'
        # A line is shown for all of a sentence's words or for none, so that the others stay level.
        columns = [_cells(word, source, target) for word in each.words]
        is_shown = [any(is_needed for _, is_needed in row) for row in zip(*columns, strict=True)]
        for cells in columns:
            shown = (cell for (cell, _), yes in zip(cells, is_shown, strict=True) if yes)
            yield f"<span>{''.join(shown)}</span>"
        quoted = each.translation if _IS_QUOTED(each.translation) else f"‘{each.translation}’"
        said = f'<p lang="{target}" dir="auto">{escape(quoted)}</p>'
        yield f"</div>{said if each.translation else ''}</section>"
    yield f"<footer>{_KEY}</footer>"


@lru_cache(1 << 14)
def _cells(word: Word, source: str, target: str) -> list[tuple[str, bool]]:
    """Each line's cell, and whether it says anything."""
    parse = None if word.is_punctuation else word.parse
    forms, gloss, meaning, categories = (
        (parse.forms, parse.gloss, parse.meaning, parse.categories) if parse else ("",) * 4
    )
    is_guess = word.guessed and not word.repeated and gloss != CONTINUED
    shown = _LABEL.sub(r"<abbr>\g<0></abbr>", escape(gloss))
    if parse and parse.is_glossed and gloss != CONTINUED:
        shown += "?" * is_guess
        if word.confidence is not None and word.confidence < _SURE:
            shown += f"<sup>{int(100 * word.confidence)}</sup>"
    kind = ' class="guessed"' if is_guess else ""
    meaning = "" if meaning == gloss else meaning
    return [
        (f'<b lang="{source}">{escape(word.text)}</b>', True),
        (f'<bdi lang="{source}">{escape(forms)}</bdi>', bool(parse and len(parse.morphs) > 1)),
        (f'<bdi lang="{target}"{kind}>{shown}</bdi>', True),
        (f'<bdi lang="{target}"{kind}>{escape(meaning)}</bdi>', bool(meaning)),
        (f"<small>{escape(categories)}</small>", bool(categories)),
    ]
