"""Puzzles as text: opening one, typing one in, and copying one in the form that another program takes."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from inspector.state.subject import Subject, fingerprint
from inspector.ui.desk import Feature
from inspector.ui.messages import Offer
from pipeline.files.errors import InputError
from pipeline.files.pictures import SUFFIXES, is_picture
from pipeline.files.text import MOST_TEXT_BYTES, is_text, load_text
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.rules.fields import encode_rules
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import SIZES, Alphabet, Box, box_name, boxes_of, usual_alphabets
from pipeline.games.sudoku.text.links import COPY_FORMS
from pipeline.games.sudoku.text.parse import Puzzle, holds_puzzle, parse
from pipeline.games.sudoku.text.typed import typed_game

TEXT_SUFFIXES = (".txt", ".sdk", ".sdm", ".ss", ".csv", ".tsv", ".line", ".sdx", ".opensudoku", ".sav")
_LONGEST_QUICK_TEXT = 20_000  # characters that can be parsed while the window waits
_KEY_DIGITS = 32
_CANDIDATES_UNUSED = "Only the cells with one candidate are shown. The command gridlens solve also uses the others."
_MOST_FOR_DIGITS = 9  # Up to this size, only 1, 2, 3... is offered.
_LARGE_ALPHABETS = 4  # Above it, this many of the commonest alphabets are.


class Texts(Feature):
    suffixes: tuple[str, ...] = TEXT_SUFFIXES

    def takes(self, path: Path) -> bool:
        """Whether a file is text, whatever its name. One that is named as a picture gets a picture's message."""
        suffix = path.suffix.lower()
        if suffix in SUFFIXES or (path.is_file() and is_picture(path)):
            return False
        return suffix in TEXT_SUFFIXES or is_text(path)

    def holds_puzzle(self, text: str) -> bool:
        return len(text) <= _LONGEST_QUICK_TEXT and holds_puzzle(text)

    def open_file(self, path: Path) -> None:
        self._open(lambda: parse(load_text(path)), path.name, path)

    def paste(self, text: str) -> None:
        self._open(partial(_parse_pasted, text), "the pasted text")

    def blank_boards(self) -> list[Offer]:
        return [Offer(f"{size}x{size}", more=list(self._blank_boards_of(size))) for size in SIZES]

    def forms(self) -> list[Offer]:
        """A form is offered only if it can hold the puzzle with all its rules."""
        board = self.session.reading.board if self.session.reading else None
        offers = []
        for name, write in COPY_FORMS.items():
            line = write(board.givens, board.rules) if isinstance(board, SudokuBoard) else None
            offers.append(Offer(name, partial(self._copy, line) if line else None))
        return offers

    def _copy(self, line: str) -> None:
        QApplication.clipboard().setText(line + "\n")
        self.desk.tell("Copied the puzzle.")

    def _blank_boards_of(self, size: int) -> Iterator[Offer]:
        for box in boxes_of(size):
            for alphabet in _alphabets_offered(size):
                text = f"Boxes of {box_name(box)}, symbols {alphabet[0]} to {alphabet[-1]}"
                yield Offer(text, partial(self._open_blank, box, alphabet))

    def _open_blank(self, box: Box, alphabet: Alphabet) -> None:
        size = len(alphabet)
        self._open(lambda: [Puzzle((0,) * (size * size), Rules.of_box(box), alphabet)], f"Blank {size}x{size}")

    def _open(self, load: Callable[[], Sequence[Puzzle]], name: str, path: Path | None = None) -> None:
        self.session.load(lambda: _subject(load(), name, path, page=1), name)


def _alphabets_offered(size: int) -> list[Alphabet]:
    commonest_first = list(usual_alphabets(size).values())
    return commonest_first[: _LARGE_ALPHABETS if size > _MOST_FOR_DIGITS else 1]


def _parse_pasted(text: str) -> list[Puzzle]:
    if len(text) > MOST_TEXT_BYTES:
        raise InputError(f"It is longer than the limit of {MOST_TEXT_BYTES // 10**6} MB.")
    return parse(text)


def _subject(puzzles: Sequence[Puzzle], name: str, path: Path | None, page: int) -> Subject:
    """One puzzle of a text, as a subject. The text's puzzles are its pages."""
    puzzle = puzzles[page - 1]
    game, image = typed_game(puzzle)
    return Subject(
        name=f"{name}, puzzle {page} of {len(puzzles)}" if len(puzzles) > 1 else name,
        image=image,
        key=_key_of(puzzle),
        former_key=f"{fingerprint(image)}-{puzzle.alphabet[0]}-{puzzle.alphabet[-1]}",
        warning=_CANDIDATES_UNUSED if puzzle.allowed else "",
        path=path,
        game=game,
        page=page,
        pages=len(puzzles),
        turn_to=partial(_subject, puzzles, name, path),
    )


def _key_of(puzzle: Puzzle) -> str:
    """Saved work is filed under it, so it can never change. The drawing does, with OpenCV's fonts."""
    described = json.dumps([encode_rules(puzzle.rules), puzzle.alphabet, puzzle.grid])
    return hashlib.sha256(described.encode()).hexdigest()[:_KEY_DIGITS]
