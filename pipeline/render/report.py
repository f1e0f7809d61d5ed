"""A run as one HTML file that needs nothing else."""

import base64
import platform
from collections.abc import Iterable, Iterator
from html import escape
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from pipeline.core.reading import Reading
from pipeline.core.runner import Step, Trace
from pipeline.core.sentences import name_position
from pipeline.core.version import VERSION
from pipeline.files.atomic import write_atomically
from pipeline.files.pictures import encode_picture
from pipeline.render.sheets import flatten, rasterize

_PACKAGES = ("opencv-python-headless", "numpy", "onnxruntime", "Pillow")
_LONGEST = 1600
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark } body { font: 15px/1.4 system-ui, sans-serif; max-width: 76em; margin: 2em auto }
figure { display: inline-block; vertical-align: top; margin: 0 1em 1em 0; width: 24em } img { width: 100% }
table { border-collapse: collapse }
td, th { border-bottom: 1px solid #8884; padding: .2em 1em .2em 0; text-align: left }
</style>"""


def save_report(path: Path, name: str, trace: Trace) -> None:
    parts = [
        _HEAD,
        _tag("title", name),
        _tag("h1", name),
        _tag("p", f"{trace.game.name.capitalize()}: {trace.message}"),
    ]
    if trace.reading:
        parts.append(_tag("pre", str(trace.reading.board)))
    for step in trace.steps:
        parts += _stage(step, trace)
    if trace.reading:
        parts += [
            _tag("h2", "Cells"),
            _table(("Cell", "Read as", "Confidence", "Origin", "Best scores"), _cells(trace.reading)),
        ]
    parts += [_tag("h2", "Versions"), _table(("Package", "Version"), _versions())]
    write_atomically(path, "\n".join(parts) + "\n</html>\n")


def _tag(tag: str, text: object) -> str:
    return f"<{tag}>{escape(str(text))}</{tag}>"


def _table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    lines = ["".join(_tag("th", h) for h in headings), *("".join(_tag("td", cell) for cell in row) for row in rows)]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _stage(step: Step, trace: Trace) -> Iterator[str]:
    yield _tag("h2", f"{step.stage.name.capitalize()}, {step.ms:.1f} ms")
    yield _tag("p", f"{step.stage.help} {step.outcome.failure}")
    for view in step.views():
        image = rasterize(flatten(view), _LONGEST)
        kind = "jpeg" if len(set(image[::7, ::7, 1].ravel().tolist())) > 64 else "png"  # JPEG would smear a mask.
        data = base64.b64encode(encode_picture(image, f".{kind}")).decode()
        caption = _tag("figcaption", f"{view.title}. {view.legend}")
        yield f'<figure><img alt="{escape(view.title)}" src="data:image/{kind};base64,{data}">{caption}</figure>'
    if parameters := step.stage.parameters:
        rows = ((k, trace.value(k), "auto" if p.default is None else p.default, p.help) for k, p in parameters.items())
        yield _table(("Setting", "Value", "Default", "Meaning"), rows)


def _cells(reading: Reading) -> Iterator[tuple[str, ...]]:
    for position, cell in sorted(reading.cells.items(), key=lambda pair: pair[1].confidence):
        scores = ", ".join(f"{token} {score:.1%}" for token, score in cell.scores[:3])
        yield name_position(position), cell.token, f"{cell.confidence:.1%}", cell.origin, scores


def _versions() -> Iterator[tuple[str, str]]:
    yield "Gridlens", VERSION
    yield "Python", f"{platform.python_version()} on {platform.system()}"
    for package in _PACKAGES:
        try:
            yield package, version(package)
        except PackageNotFoundError:
            yield package, "not installed under this name"
