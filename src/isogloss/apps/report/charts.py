"""The report's Plotly figures. Plotly reads tags in any label, so users' words are escaped."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from isogloss.apps.report.word_map import Point
from isogloss.evaluate.translation import Precision
from isogloss.formats.languages import shown_name
from isogloss.words.suggestions import Suggestion

Figure = dict[str, Any]

COLOURS = ("#0b62a4", "#c2500a", "#2a7f62", "#7b4fa0")

_FITTED = {"automargin": True, "fixedrange": True}


def accuracy_by_frequency(bands: Mapping[str, Precision]) -> Figure:
    """The bars lie on their sides, so that their labels fit on a phone."""
    kinds = ("First", "p_at_1", COLOURS[0]), ("In first 10", "p_at_10", "#a9cbe6")
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": [getattr(band, key) for band in bands.values()],
            "y": [f"{name} " for name in bands],
            "texttemplate": "%{x:.0f}%",
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
            "marker": {"color": colour},
        }
        for name, key, colour in kinds
    ]
    ranks = {"title": {"text": "Frequency rank"}, "type": "category", "autorange": "reversed"}
    return _figure(bars, xaxis={"visible": False, "range": [0, 120]}, yaxis=ranks | _FITTED)


def training_curve(losses: Mapping[str, Sequence[float]]) -> Figure:
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": _text(shown_name(name)),
            "x0": 1,
            "y": list(values),
        }
        for name, values in losses.items()
    ]
    step = 1 + max(map(len, losses.values())) // 8
    return _figure(
        lines,
        xaxis={"title": {"text": "Epoch"}, "dtick": step} | _FITTED,
        yaxis={"title": {"text": "Mean loss"}} | _FITTED,
    )


def word_map(points: Sequence[Point], names: Sequence[str]) -> Figure:
    sides = [[point for point in points if point.side == side] for side in (0, 1)]
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": _text(name),
            "x": [point.x for point in own],
            "y": [point.y for point in own],
            "hovertext": [
                f"<b>{_text(point.word)}</b> ({_text(name)}, rank {point.rank:,})"
                + "".join(f"<br>{_text(each.word)} {_chance(each)}" for each in point.suggestions)
                for point in own
            ],
            "hoverinfo": "text",
            "marker": {"symbol": symbol, "size": size, "opacity": 0.55},
        }
        for name, own, symbol, size in zip(
            names, sides, ("circle", "diamond-open"), (6, 7), strict=True
        )
    ]
    return _figure(
        dots,
        xaxis={"visible": False},
        yaxis={"visible": False},
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        hovermode="closest",
        showlegend=False,  # The page has one that can wrap.
    )


def reasons(suggestion: Suggestion) -> str:
    return " · ".join(filter(None, (_chance(suggestion), *suggestion.evidence)))


def _chance(suggestion: Suggestion) -> str:
    if suggestion.confidence is None or suggestion.in_dictionary:
        return ""
    return f"{suggestion.confidence:.0%}" if suggestion.confidence >= 0.01 else "under 1%"


def _figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    common = {
        "colorway": COLOURS,
        "font": {"family": "system-ui, sans-serif", "size": 13},
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": common | layout}


def _text(text: str) -> str:
    return escape(text, quote=False)
