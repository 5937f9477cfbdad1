"""Tables as Markdown, LaTeX and CSV. Whatever the user named stays text in each."""

import re
from collections.abc import Mapping, Sequence

from isogloss.formats.tables.write import delimited
from isogloss.research.experiments.results import Figure, Table

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
    | {"[": "{[}", "*": "{*}"}  # After the end of a row, either would be read as its option.
)
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def markdown(tables: Sequence[Table], notes: Mapping[str, Sequence[str]]) -> str:
    lines = []
    for table in tables:
        rows = [[_plain(cell) for cell in row] for row in _grid(table)]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * widths[0], *(":".rjust(width, "-") for width in widths[1:])])
        lines += [f"## {_plain(table.title)}", ""]
        for first, *others in rows:
            cells = [first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]
            lines.append(f"| {' | '.join(cells)} |")
        lines.append("")
    for title, items in notes.items():
        lines += [f"## {title}", "", *(f"- {_plain(item)}" for item in items), ""] if items else []
    return "\n".join(lines)


def latex(tables: Sequence[Table]) -> str:
    lines = [r"% Needs \usepackage{booktabs}."]
    for table in tables:
        header, *rows = (" & ".join(map(_typeset, row)) + r" \\" for row in _grid(table))
        lines += [
            *("", r"\begin{table}", r"\centering", rf"\caption{{{_typeset(table.title)}}}"),
            rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            *(r"\end{tabular}", r"\end{table}"),
        ]
    return "\n".join(lines) + "\n"


def csv(tables: Sequence[Table]) -> str:
    rows = [
        [table.title, *place, figure.mean, figure.sd, len(figure.values), figure.failed]
        for table in tables
        for place, figure in table.figures.items()
    ]
    return delimited([["table", "row", "column", "mean", "sd", "seeds", "failed"], *rows], ",")


def _grid(table: Table) -> list[list[str]]:
    body = [
        [row, *(_figure(table.figures.get((row, column))) for column in table.columns)]
        for row in table.rows
    ]
    return [["", *table.columns], *body]


def _figure(figure: Figure | None) -> str:
    if figure is None:
        return ""
    if figure.mean is None:
        return "failed" if figure.failed else "-"
    form = ".2g" if figure.is_probability else ",d" if isinstance(figure.mean, int) else ",.1f"
    spread = "" if figure.sd is None else f" ± {figure.sd:.1f}"
    return f"{figure.mean:{form}}{spread}" + (f" ({figure.failed} failed)" if figure.failed else "")


def _plain(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def _typeset(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
