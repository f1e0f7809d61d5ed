"""The account of a reading as plain text."""

import textwrap
from collections.abc import Iterator, Sequence

from pipeline.core.account import Entry, Section, account_of
from pipeline.core.findings import Findings
from pipeline.core.views import TableView

_WIDTH = 100  # characters
_INDENT = "  "
_MOST_ROWS = 8  # of a table. The best rivals and the closest calls come first.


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
        yield from (2 * _INDENT + line for line in _table(table))
        yield from _wrapped(table.legend, depth=2)


def _wrapped(text: str, depth: int) -> list[str]:
    indent = depth * _INDENT
    return textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=indent)


def _table(table: TableView) -> Iterator[str]:
    headings, *rows = table.as_lines()
    shown = [texts for index, texts in enumerate(rows) if index < _MOST_ROWS or table.rows[index].chosen]
    widths = [max(map(len, column)) for column in zip(headings, *shown, strict=True)]
    for texts in (headings, *shown):
        yield "  ".join(text.ljust(width) for text, width in zip(texts, widths, strict=True)).rstrip()
    if len(shown) < len(rows):
        yield f"and {len(rows) - len(shown)} more"
