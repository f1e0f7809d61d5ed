"""A run to take away: as pictures, as plain text, or as one HTML file that needs nothing else."""

import base64
import platform
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import numpy as np

from pipeline.core.account import Entry, Section, account_of
from pipeline.core.arrays import Rgb
from pipeline.core.findings import Findings
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace
from pipeline.core.sentences import name_position
from pipeline.core.stage import Step
from pipeline.core.version import VERSION
from pipeline.core.views import ProjectionView, TableView, View
from pipeline.files.atomic import write_atomically
from pipeline.files.pictures import encode_picture, save_picture
from pipeline.render.raster import rasterize
from pipeline.render.sheets import flatten

_WIDTH = 100  # characters
_INDENT = "  "
_MOST_ROWS = 8  # of a table. The best rivals and the closest calls come first.

_PACKAGES = ("opencv-python-headless", "numpy", "onnxruntime", "Pillow")
_LONGEST_FIGURE = 1600  # pixels
_SCORES_LISTED = 3
_MOST_LEVELS_IN_A_DRAWING = 64  # An image with more is a photo.
_SAMPLING_STEP = 7  # pixels; enough to count the levels by
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark } body { font: 15px/1.4 system-ui, sans-serif; max-width: 76em; margin: 2em auto }
figure { display: inline-block; vertical-align: top; margin: 0 1em 1em 0; width: 24em } img { width: 100% }
h3 { font-size: 1em; margin: 1em 0 0 } p { margin: .2em 0 } table { border-collapse: collapse }
td, th { border-bottom: 1px solid #8884; padding: .2em 1em .2em 0; text-align: left }
</style>"""


def save_stages(folder: Path, trace: Trace) -> None:
    """A picture for each view, with names that sort in the order of the stages."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, step in enumerate(trace.steps, start=1):
        for view in step.views():
            title = re.sub(r"\W+", "-", view.title.lower())
            save_picture(folder / f"{number:02}-{step.stage.name}-{title}.png", rasterize(flatten(view)))


def explain_findings(findings: Findings) -> str:
    """The main board and the search, and then any other board."""
    texts = [_as_text(account_of(findings, findings.main, findings.main.reading))]
    for number, trace in enumerate(findings.traces[1:], start=2):
        without_attempts = Findings((trace,))
        texts.append(f"Board {number}\n{_as_text(account_of(without_attempts, trace, trace.reading))}")
    return "\n".join(texts)


def _as_text(account: Sequence[Section]) -> str:
    lines = []
    for section in account:
        lines.append(section.title)
        for entry in section.entries:
            lines += _entry(entry)
    return "\n".join(lines) + "\n"


def _entry(entry: Entry) -> Iterator[str]:
    yield from _wrapped(entry.heading, depth=1)
    for line in entry.detail.splitlines():
        yield from _wrapped(line, depth=2 if entry.heading else 1)
    if entry.choice:
        table = entry.choice.table()
        yield from (2 * _INDENT + line for line in _text_table(table))
        yield from _wrapped(table.legend, depth=2)


def _wrapped(text: str, depth: int) -> list[str]:
    indent = depth * _INDENT
    return textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=indent)


def _text_table(table: TableView) -> Iterator[str]:
    headings, *rows = table.as_lines()
    shown = [texts for index, texts in enumerate(rows) if index < _MOST_ROWS or table.rows[index].chosen]
    widths = [max(map(len, column)) for column in zip(headings, *shown, strict=True)]
    for texts in (headings, *shown):
        yield "  ".join(text.ljust(width) for text, width in zip(texts, widths, strict=True)).rstrip()
    if len(shown) < len(rows):
        yield f"and {len(rows) - len(shown)} more"


def save_report(path: Path, name: str, trace: Trace, account: Sequence[Section]) -> None:
    write_atomically(path, "\n".join(_page(name, trace, account)) + "\n")


def _page(name: str, trace: Trace, account: Sequence[Section]) -> Iterator[str]:
    """The report's HTML, piece by piece."""
    yield _HEAD
    yield _tag("title", name)
    yield _tag("h1", name)
    yield _tag("p", f"{trace.game.name.capitalize()}: {trace.message}")
    if trace.reading:
        yield _tag("pre", trace.reading.board)
    for section in account:
        yield from _section(section)
    for step in trace.steps:
        yield from _stage(step, trace)
    if trace.reading:
        yield _tag("h2", "Cells")
        yield _table(("Cell", "Read as", "Confidence", "Origin", "Best scores"), _cells(trace.reading))
    yield _tag("h2", "Versions")
    yield _table(("Package", "Version"), _versions())
    yield "</html>"


def _tag(tag: str, text: object) -> str:
    return f"<{tag}>{escape(str(text))}</{tag}>"


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    body = "".join(_table_row("td", row) for row in rows)
    return f"<table>{_table_row('th', headings)}{body}</table>"


def _table_row(tag: str, texts: Iterable[object]) -> str:
    cells = "".join(_tag(tag, text) for text in texts)
    return f"<tr>{cells}</tr>"


def _section(section: Section) -> Iterator[str]:
    yield _tag("h2", section.title)
    for entry in section.entries:
        if entry.heading:
            yield _tag("h3", entry.heading)
        for line in entry.detail.splitlines():
            yield _tag("p", line)
        if entry.choice:
            table = entry.choice.table()
            headings, *rows = table.as_lines()
            yield _table(headings, rows)
            yield _tag("p", table.legend)


def _stage(step: Step, trace: Trace) -> Iterator[str]:
    yield _tag("h2", f"{step.stage.name.capitalize()}, {step.ms:.1f} ms")
    yield _tag("p", f"{step.stage.help} {step.outcome.failure}")
    for view in step.views():
        if not isinstance(view, TableView):  # The account has those.
            yield _figure(view)
    if step.stage.parameters:
        yield _table(("Setting", "Value", "Default", "Meaning"), _settings(step, trace))


def _figure(view: View) -> str:
    image = rasterize(flatten(view), _LONGEST_FIGURE)
    kind = "jpeg" if _is_photo(image) else "png"  # JPEG is far smaller, but would smear a mask.
    data = base64.b64encode(encode_picture(image, f".{kind}")).decode()
    summary = f"{view.summary} " if isinstance(view, ProjectionView) else ""
    caption = _tag("figcaption", f"{view.title}. {summary}{view.legend}")
    return f'<figure><img alt="{escape(view.title)}" src="data:image/{kind};base64,{data}">{caption}</figure>'


def _is_photo(image: Rgb) -> bool:
    green = image[::_SAMPLING_STEP, ::_SAMPLING_STEP, 1]
    return len(np.unique(green)) > _MOST_LEVELS_IN_A_DRAWING


def _settings(step: Step, trace: Trace) -> Iterator[tuple[object, ...]]:
    for key, parameter in step.stage.parameters.items():
        default = "auto" if parameter.default is None else parameter.default
        yield key, trace.value(key), default, parameter.help


def _cells(reading: Reading) -> Iterator[tuple[str, ...]]:
    """The least sure first."""
    for position in sorted(reading.cells, key=lambda position: reading.cells[position].confidence):
        cell = reading.cells[position]
        scores = ", ".join(f"{token} {score:.1%}" for token, score in cell.scores[:_SCORES_LISTED])
        yield name_position(position), cell.token, f"{cell.confidence:.1%}", cell.origin, scores


def _versions() -> Iterator[tuple[str, str]]:
    yield "Gridlens", VERSION
    yield "Python", f"{platform.python_version()} on {platform.system()}"
    for package in _PACKAGES:
        try:
            yield package, version(package)
        except PackageNotFoundError:
            yield package, "not installed under this name"
