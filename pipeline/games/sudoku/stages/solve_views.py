"""What the solve stage shows: the answer, the solver at work, and what stands in its way."""

from dataclasses import replace
from functools import cache, partial

from pipeline.core.reading import Reading
from pipeline.core.views import ImageView, ReplayView, Shape, View
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.solving.blame import blame
from pipeline.games.sudoku.solving.replay import record_search
from pipeline.render.overlay import overlay_view
from pipeline.vision.source import Source


def reading_views(reading: Reading, source: Source) -> list[View]:
    board, overlay = reading.board, overlay_view(reading, source)
    assert isinstance(board, SudokuBoard)
    size, outlines = len(board.cells), overlay.frame.from_source(reading.outlines)
    givens = tuple(reading.tokens.index(token) for row in board.givens for token in row)
    views: list[View] = [overlay]
    if board.verdict == "none":
        blamed = [outlines[divmod(cell, size)] for cell in blame(givens, board.box)]
        shapes = tuple(Shape(quad[None], "rejected", closed=True) for quad in blamed)
        views = [replace(overlay, shapes=shapes, legend=f"The {len(blamed)} marked givens can't all be right.")]
    if reading.looks.rivals:
        views = [_rivals_view(reading, overlay)]
    if board.verdict != "conflict" and not reading.looks.concealed:
        record = cache(partial(record_search, givens, board.box, reading.tokens[1:]))
        views.append(ReplayView("The solver at work", board.givens, board.box, record))
    return views


def _rivals_view(reading: Reading, overlay: ImageView) -> ImageView:
    outlines, few = overlay.frame.from_source(reading.outlines), len(reading.looks.rivals) <= 24
    shapes = tuple(
        Shape(
            outlines[position][None],
            "added",
            closed=True,
            label="/".join(tokens) * (few and not reading.looks.concealed),
        )
        for position, tokens in reading.looks.rivals.items()
    )
    legend = "Two of its solutions differ in the marked cells. A missed given is probably among them."
    return replace(overlay, shapes=shapes, legend=legend)
