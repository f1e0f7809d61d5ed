"""Puzzles as text: pasted, opened, or typed into a blank board."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from inspector.state.subject import Subject, fingerprint
from inspector.window.workbench import Workbench
from pipeline.files.errors import InputError
from pipeline.files.text import MOST_TEXT_BYTES, load_text
from pipeline.games.sudoku.rules.alphabets import usual_alphabets
from pipeline.games.sudoku.rules.units import SIZES, Box, box_name, boxes_of
from pipeline.games.sudoku.text.parse import Puzzle, parse
from pipeline.games.sudoku.text.typed import typed_game

TEXT_SUFFIXES = (".txt", ".sdk", ".sdm", ".ss", ".csv", ".tsv", ".line")


class TypingIn:
    def __init__(self, bench: Workbench) -> None:
        self._session = bench.session
        self.menu = bench.menus["File"].addMenu("New &Blank Sudoku")
        for size in SIZES:
            sized = self.menu.addMenu(f"{size}x{size}")
            for box in boxes_of(size):
                for alphabet in dict.fromkeys(list(usual_alphabets(size).values())[: 4 if size > 9 else 1]):
                    text = f"Boxes of {box_name(box)}, symbols {alphabet[0]} to {alphabet[-1]}"
                    sized.addAction(text, partial(self.blank, box, alphabet))

    def blank(self, box: Box, alphabet: tuple[str, ...]) -> None:
        self._open(lambda: [Puzzle((0,) * len(alphabet) ** 2, box, alphabet)], f"Blank {len(alphabet)}x{len(alphabet)}")

    def open_file(self, path: Path) -> None:
        self._open(lambda: parse(load_text(path)), path.name, path)

    def paste(self, text: str) -> None:
        def puzzles() -> list[Puzzle]:
            if len(text) > MOST_TEXT_BYTES:
                raise InputError(f"It is longer than the limit of {MOST_TEXT_BYTES // 10**6} MB.")
            return parse(text)

        self._open(puzzles, "the pasted text")

    def _open(self, load: Callable[[], list[Puzzle]], name: str, path: Path | None = None) -> None:
        def subject(puzzles: list[Puzzle], page: int) -> Subject:
            puzzle, title = puzzles[page - 1], name + f", puzzle {page} of {len(puzzles)}" * (len(puzzles) > 1)
            game, image = typed_game(puzzle)
            key = f"{fingerprint(image)}-{puzzle.alphabet[0]}-{puzzle.alphabet[-1]}"
            return Subject(
                title, image, key, path, game=game, page=page, pages=len(puzzles), turn_to=partial(subject, puzzles)
            )

        self._session.loader.open(lambda: subject(load(), 1), name)
