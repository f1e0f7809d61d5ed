"""Play mode: the solution is hidden everywhere, and the puzzle is the user's to solve."""

import hashlib
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from inspector.games.sudoku.play_page import PlayPage
from inspector.session.selection import LIVE
from inspector.state.document import Document
from inspector.state.store import Saved, data_folder
from inspector.window.workbench import Workbench
from pipeline.core.sentences import count_of
from pipeline.files.versioned import Format
from pipeline.games.sudoku.play.encoding import decode_play, encode_play
from pipeline.games.sudoku.play.state import Play, start_play
from pipeline.games.sudoku.rules.units import clashes

GAME = Format("gridlens-game", 1)


def saved_game(path: Path) -> Saved[Play]:
    return Saved(path, GAME, encode_play, decode_play)


class Playing(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session = bench, bench.session
        self.page = PlayPage()
        self.game: Document[Play] | None = None
        self._saved: Saved[Play] | None = None
        self._start_when_read = False
        self._before_number: tuple[Hashable, Play] | None = None  # so that 1 then 2 is 12, and never was 1
        bench.pages.addWidget(self.page)
        self._add_actions()
        self.page.board.typed.connect(self._enter)
        self._session.opened.connect(self._opened)
        self._session.ran.connect(self._ran)
        self._session.selection.stage_changed.connect(self._make_way_for_live_video)
        self._session.conceal(self._by_default.isChecked())

    def _add_actions(self) -> None:
        menus, preferences = self._bench.menus, self._bench.preferences

        def playing() -> bool:
            return self.game is not None

        self._play = menus.add(
            "Play", "&Play", self._toggle, "Ctrl+P", when=lambda: self.game or self._playable(), checkable=True
        )
        menus.add("Play", "Resume &Last Game", self._resume, when=lambda: preferences.value("play/last"))
        self._by_default = menus.add("Play", "Start in Play &Mode", self._store_options, checkable=True)
        self._warn = menus.add("Play", "&Warn of Clashes", self._store_options, checkable=True)
        menus["Play"].addSeparator()
        self._pencil = menus.add("Play", "P&encil Marks", self._refresh, "Ctrl+L", when=playing, checkable=True)
        tools = [
            self._pencil,
            menus.add("Play", "&Fill In Marks", lambda: self._move(self.now.pencil_all()), when=playing),
            menus.add("Play", "&Hint", self._hint, "Ctrl+I", when=playing),
            menus.add("Play", "&Check", self._check, "F5", when=playing),
            menus.add("Play", "&Reveal Cell", self._reveal, when=playing),
            menus.add(
                "Play", "Reveal &All", lambda: self._move(replace(self.now, grid=self.now.solution)), when=playing
            ),
            self._warn,
            menus.add("Play", "&Start Again", self._restart, when=playing),
        ]
        self.page.add_tools(tools)
        self._by_default.setChecked(bool(preferences.value("play/default", False, bool)))
        self._warn.setChecked(bool(preferences.value("play/warn", True, bool)))

    @property
    def now(self) -> Play:
        assert self.game
        return self.game.now

    def _playable(self) -> Play | None:
        shown = self._session.shown
        return start_play(shown.reading) if shown and not shown.subject.live else None

    def _store_options(self) -> None:
        self._bench.preferences.setValue("play/default", self._by_default.isChecked())
        self._bench.preferences.setValue("play/warn", self._warn.isChecked())
        self._session.conceal(self._by_default.isChecked() or self.game is not None)
        self._refresh()

    def _opened(self) -> None:
        self._start_when_read = self._by_default.isChecked()
        self.leave()

    def _ran(self) -> None:
        # A reading with a doubt is left in the inspector, to be looked at first.
        wanted, self._start_when_read = self._start_when_read, False
        if wanted and self._session.reading and not self._session.reading.board.doubtful:
            self._toggle()

    def _toggle(self) -> None:
        if self.game:
            self.leave()
        elif play := self._playable():
            name = hashlib.sha256(repr((play.box, play.alphabet, play.givens, play.grid)).encode()).hexdigest()[:32]
            self._begin(data_folder() / "games" / f"{name}.json", play)

    def _resume(self) -> None:
        self._begin(Path(str(self._bench.preferences.value("play/last"))), None)

    def _begin(self, path: Path, fresh: Play | None) -> None:
        saved = saved_game(path)
        kept, notice = saved.load()
        if (play := kept or fresh) is None:
            self._bench.notice.say(notice or "The last game's file is gone.")
            return
        self._saved, self.game = saved, Document(play, self._changed)
        self._bench.preferences.setValue("play/last", str(path))
        self._bench.preferences.sync()
        self._session.conceal(True)
        self._session.selection.select(None)
        self.page.offer(play.alphabet)
        self._bench.pages.take_over(self.page, self.game)
        self.page.board.setFocus()
        self._play.setChecked(True)
        self._changed()
        if notice:
            self._bench.notice.say(notice)

    def _make_way_for_live_video(self) -> None:
        if self._session.selection.stage == LIVE:
            self.leave()

    def leave(self) -> None:
        if self.game:
            self.game = None
            self._play.setChecked(False)
            self._session.conceal(self._by_default.isChecked())
            self._bench.pages.return_to_inspector()
            self._bench.menus.refresh()

    def _move(self, play: Play, gesture: Hashable = None) -> None:
        assert self.game
        self.game.edit(play, gesture)

    def _enter(self, value: int, gesture: Hashable) -> None:
        if (cell := self.page.board.cell) is None or self.game is None:
            return
        if gesture is None or self._before_number is None or self._before_number[0] != gesture:
            self._before_number = gesture, self.now
        play = self._before_number[1]
        self._move(play.pencil(cell, value) if value and self._pencil.isChecked() else play.write(cell, value), gesture)
        if play.givens[cell]:
            self.page.message.setText("That is a given, so it can't be changed.")

    def _changed(self) -> None:
        if self._saved and (notice := self._saved.save(self.now)):
            self._bench.notice.say(notice)
        self._refresh()
        self._bench.menus.refresh()

    def _refresh(self) -> None:
        if self.game:
            play, board = self.now, self.page.board
            board.hint = None
            board.display(play, clashes(play.grid, play.box) if self._warn.isChecked() else ())
            left = (
                f"{count_of(play.grid.count(0), 'cell')} to go."
                if 0 in play.grid
                else "It is full, but not right. Try Check."
            )
            self.page.message.setText("✓ Finished: every cell is right." if play.finished else left)

    def _hint(self) -> None:
        """The first press says where to look, the second explains, the third takes the step."""
        board = self.page.board
        if board.hint and board.explained:
            self._move(self.now.follow(board.hint))
        elif board.hint:
            board.explained = True
            technique = f"{board.hint.technique.capitalize()}: " * (board.hint.technique not in ("none", "wrong entry"))
            self.page.message.setText(f"{technique}{board.hint.reason}\n\nPress Hint again to take this step.")
        elif hint := self.now.hint():
            board.hint, board.explained = hint, False
            self.page.message.setText(f"{hint.look}\n\nPress Hint again for more.")
        board.update()

    def _check(self) -> None:
        self._refresh()
        if wrong := self.now.mistakes:
            self.page.board.display(self.now, wrong)
            self.page.message.setText(f"{count_of(len(wrong), 'wrong entry', 'wrong entries')}, marked with !")
        elif not self.now.finished:
            self.page.message.setText("Everything so far is right.")

    def _reveal(self) -> None:
        if (cell := self.page.board.cell) is not None:
            self._move(self.now.write(cell, self.now.solution[cell]))

    def _restart(self) -> None:
        blank = (0,) * len(self.now.grid)
        self._move(replace(self.now, grid=self.now.givens, marks=blank, ruled_out=blank))
