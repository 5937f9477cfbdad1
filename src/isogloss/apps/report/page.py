"""Puts the findings, the figures and Plotly itself into one HTML file."""

from importlib.resources import files
from itertools import permutations
from typing import Any

from isogloss.apps.report import charts
from isogloss.apps.report.advice import advise
from isogloss.apps.report.findings import examine
from isogloss.apps.report.verdict import judge
from isogloss.apps.report.word_map import Point, folds, lay_out
from isogloss.core.errors import InputError, import_extra
from isogloss.evaluate.translation import evaluate_translation
from isogloss.formats.dictionaries.read import DictionarySource
from isogloss.formats.languages import shown_name
from isogloss.formats.sources import Encoding
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.store.outputs import Output, begins_with, refuse_changed, writing
from isogloss.text.lexicon import LanguagePair
from isogloss.version import __version__

MAX_MAP_WORDS = 10_000

_MARK = b'.{0,300}<meta name="generator" content="isogloss'
_REPORT = Output("a report", lambda path: begins_with(path, _MARK) and refuse_changed(path))


def write_report(
    space: Space,
    path: FilePath,
    test: DictionarySource | None = None,
    source: str | None = None,
    target: str | None = None,
    *,
    map_words: int = 600,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a page about two languages of a space, scored on the dictionary ``test`` if given.

    The languages default to those of the space's first dictionary. The page needs no network.
    """
    jinja, plotly = import_extra("jinja2", "plots"), import_extra("plotly.offline", "plots")
    if not 1 <= map_words <= MAX_MAP_WORDS:
        raise InputError(f"--map-words must be from 1 to {MAX_MAP_WORDS:,}, not {map_words}")
    _REPORT.check(path, [test])
    pair = _choose_pair(space, source, target)
    score = None if test is None else evaluate_translation(space, test, *pair, encoding=encoding)
    found, points = examine(space, *pair, score), lay_out(space, *pair, map_words)

    names = list(map(shown_name, pair))
    figures = {"map": charts.word_map(points, names)}
    if found.bands:
        figures["frequency"] = charts.accuracy_by_frequency(found.bands)
    if losses := space.metadata.get("losses"):
        figures["curve"] = charts.training_curve(losses)

    templates = jinja.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.filters.update(number=_number, name=shown_name, reasons=charts.reasons)
    contents = {
        "figures": figures,
        "points": list(map(_for_script, points)),
        "names": names,
        "folds": [folds(space[code].tokenizer) for code in pair],
    }
    page = templates.from_string(_asset("page.html")).render(
        space=space,
        made=space.metadata,
        found=found,
        advice=advise(space, found),
        verdict=judge(space, found),
        contents=contents,
        version=__version__,
        style=_asset("page.css"),
        scripts=[plotly.get_plotlyjs(), _asset("page.js")],
    )
    with writing(path) as file:
        file.write(page.encode())


def _choose_pair(space: Space, source: str | None, target: str | None) -> LanguagePair:
    for code in filter(None, (source, target)):
        space[code]  # Refuses a language that the space lacks.
    for pair in (*space.lexicons, *permutations(space.languages, 2)):
        if (source or pair[0], target or pair[1]) == pair:
            return pair
    raise InputError(
        f"a report needs two different languages. The space has {', '.join(space.languages)}."
    )


def _for_script(point: Point) -> dict[str, Any]:
    found = [{"word": each.word, "reasons": charts.reasons(each)} for each in point.suggestions]
    return vars(point) | {"suggestions": found}


def _asset(name: str) -> str:
    return files("isogloss.apps.report").joinpath(name).read_text("utf-8")


def _number(value: Any) -> str:
    """Every fraction on the page is a score in per cent."""
    if isinstance(value, float):
        return f"{value:.1f}%"
    return f"{value:,}" if isinstance(value, int) else "–"
