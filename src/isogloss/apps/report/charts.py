"""The report's Plotly figures. Plotly reads tags in any label, so users' words are escaped."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from isogloss.apps.report.word_map import Point
from isogloss.evaluate.translation import Precision

Figure = dict[str, Any]

COLOURS = ("#0b62a4", "#c2500a", "#2a7f62", "#7b4fa0")


def accuracy_by_frequency(bands: Mapping[str, Precision]) -> Figure:
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": [name.replace("–", "–<br>") for name in bands],
            "y": [getattr(band, key) for band in bands.values()],
            "customdata": [band.words for band in bands.values()],
            "hovertemplate": "%{y:.1f}% of %{customdata} words",
            "marker": {"color": colour},
        }
        for name, key, colour in (("P@1", "p_at_1", COLOURS[0]), ("P@10", "p_at_10", "#a9cbe6"))
    ]
    return _figure(
        bars,
        xaxis={"title": {"text": "Frequency rank of the word"}, "type": "category", "tickangle": 0},
        yaxis={"title": {"text": "Per cent right"}, "range": [0, 100]},
    )


def training_curve(losses: Mapping[str, Sequence[float]]) -> Figure:
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": _text(name),
            "x0": 1,
            "y": list(values),
        }
        for name, values in losses.items()
    ]
    step = 1 + max(map(len, losses.values())) // 12
    return _figure(
        lines,
        xaxis={"title": {"text": "Epoch"}, "dtick": step},
        yaxis={"title": {"text": "Mean loss"}},
    )


def word_map(points: Sequence[Point], codes: tuple[str, str]) -> Figure:
    sides = [[point for point in points if point.side == side] for side in (0, 1)]
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": _text(code),
            "x": [point.x for point in own],
            "y": [point.y for point in own],
            "hovertext": [
                f"<b>{_text(point.word)}</b> ({_text(code)}, rank {point.rank:,})<br>"
                + _text(", ".join(point.nearest))
                for point in own
            ],
            "hoverinfo": "text",
            "marker": {"symbol": symbol, "size": size, "opacity": 0.55},
        }
        for code, own, symbol, size in zip(
            codes, sides, ("circle", "diamond-open"), (6, 7), strict=True
        )
    ]
    return _figure(
        dots,
        xaxis={"visible": False},
        yaxis={"visible": False},
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        hovermode="closest",
    )


def _figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    common = {
        "colorway": COLOURS,
        "font": {"family": "system-ui, sans-serif", "size": 13},
        "margin": {"l": 55, "r": 10, "t": 30, "b": 70},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": common | layout}


def _text(text: str) -> str:
    return escape(text, quote=False)
