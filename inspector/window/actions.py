"""The table of actions. The menus, the toolbar, the list of shortcuts, and what is enabled or ticked all come from it.

To add an action, add a row. In each lambda, `f` is the `Features`. A panel gets a button with `desk.buttons(id)`.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, Literal, get_args

from PySide6.QtGui import QKeySequence

from inspector.features.stages.pane import StripPage
from inspector.games.sudoku.playing import LAST_GAME, Greeting
from inspector.session.session import Mode
from inspector.ui.messages import Offer
from inspector.ui.theme import THEMES
from inspector.window.features import Features
from pipeline.files.labels import TRUTH

Key = str | QKeySequence.StandardKey
Ask = Callable[[Features], Any]
# The toolbar's groups, from left to right. The two that are named after a mode show only in that.
Group = Literal["open", "history", "solve", "inspect", "game", "modes"]

ALL: tuple[Mode, ...] = get_args(Mode)
READING: tuple[Mode, ...] = ("solve", "inspect")
INSPECT: tuple[Mode, ...] = ("inspect",)
PLAY: tuple[Mode, ...] = ("play",)

_KEYS = QKeySequence.StandardKey
_ZOOM_STEP = 1.5
_RIGHT = (0, 1)
_BELOW = (1, 0)


@dataclass(frozen=True)
class Action:
    id: str
    title: str  # in its menu
    run: Ask | None = None
    keys: Key | tuple[Key, ...] = ()
    icon: str = ""  # a name, as in `inspector.ui.icons`
    _: KW_ONLY
    modes: tuple[Mode, ...] = READING  # In any other, it is hidden.
    when: Ask | None = None  # it is enabled
    checked: Ask | None = None
    toolbar: Group | None = None
    short: str | Callable[[Features], str] | None = None  # its text on a button, if that differs; "" for only the icon
    tip: str = ""
    children: tuple["Action", ...] = ()  # of a submenu
    items: Callable[[Features], Sequence[Offer]] | None = None  # of a submenu that is filled each time that it opens


def _mode(mode: Mode, title: str, keys: str, icon: str, tip: str) -> Action:
    return Action(mode, title, lambda f: f.session.set_mode(mode), keys, icon, modes=ALL, toolbar="modes", tip=tip,
                  checked=lambda f: f.session.mode == mode)  # fmt: skip


def _strip_page(page: StripPage, title: str, short: str, tip: str) -> Action:
    return Action(page, title, lambda f: f.stages.pane.strip.toggle(page), modes=INSPECT, short=short, tip=tip,
                  checked=lambda f: f.stages.pane.strip.chosen == page)  # fmt: skip


def _theme(name: str) -> Action:
    return Action(f"{name}_theme", f"&{name.capitalize()}", lambda f: f.theme.choose(name), modes=ALL,
                  checked=lambda f: f.theme.name == name)  # fmt: skip


def _greeting(name: Greeting, title: str) -> Action:
    return Action(f"greet_{name}", title, lambda f: f.playing.choose_greeting(name), modes=ALL,
                  checked=lambda f: f.playing.greeting == name)  # fmt: skip


_while_live = partial(Action, when=lambda f: f.live.running)
_in_folder = partial(Action, when=lambda f: f.session.folder.path, short="")
_on_canvas = partial(Action, when=lambda f: f.canvas)
_move = partial(Action, modes=PLAY, when=lambda f: not f.playing.on_a_break)

# Each menu has groups of actions, with a line between two groups.
# fmt: off
MENUS: dict[str, list[list[Action]]] = {
    "&File": [[
        Action("open", "&Open…", lambda f: f.opening.ask(), _KEYS.Open, "folder-open-outline",
               modes=ALL, toolbar="open"),
        Action("recent", "Open &Recent", items=lambda f: f.opening.recent_files(),
               modes=ALL, when=lambda f: f.opening.recent.has_any),
        Action("samples", "&Samples", items=lambda f: f.opening.samples(), modes=ALL),
        Action("blank", "New &Blank Sudoku", items=lambda f: f.texts.blank_boards(), modes=ALL),
        Action("paste", "&Paste", lambda f: f.opening.paste(), _KEYS.Paste, "content-paste", modes=ALL, toolbar="open"),
        Action("versions", "O&ther Versions", items=lambda f: f.keeping.versions(), modes=ALL),
        Action("run_game", "Run a &Game's Python File…", lambda f: f.games.ask_for_file(), icon="language-python"),
    ], [
        Action("open_folder", "Open &Folder…", lambda f: f.folder.ask(), "Ctrl+Shift+O", modes=ALL),
        _in_folder("next_picture", "&Next Picture", lambda f: f.folder.bar.strip.step(1), "Ctrl+PgDown",
                   "chevron-right"),
        _in_folder("previous_picture", "Pr&evious Picture", lambda f: f.folder.bar.strip.step(-1), "Ctrl+PgUp",
                   "chevron-left"),
        _in_folder("close_folder", "&Close Folder", lambda f: f.session.folder.close(), icon="close"),
    ], [
        Action("print", "Pr&int…", lambda f: f.exporting.print(), _KEYS.Print, "printer-outline",
               when=lambda f: f.exporting.can_print, toolbar="solve",
               tip="Print the answer, or the puzzle alone while its solution is hidden"),
        Action("save_solved", "Save Sol&ved Picture…", lambda f: f.exporting.save_solved(), _KEYS.Save,
               "content-save-outline", when=lambda f: f.exporting.has_answers, toolbar="solve", short="Save"),
        Action("save_view", "Save This Vie&w…", lambda f: f.exporting.save_view(f.view), "Ctrl+Shift+S",
               when=lambda f: f.view),
        Action("report", "Export Report…", lambda f: f.exporting.save_report(), when=lambda f: f.exporting.can_report),
        Action("export", "E&xport", items=lambda f: [*f.exporting.exports(), *f.sheets.exports()]),
        Action("export_table", "Export Tab&le…", lambda f: f.sheets.export(), icon="table-arrow-right",
               when=lambda f: f.sheets.files, tip="Save a line for each picture or page as CSV, with your corrections"),
    ], [
        Action("quit", "&Quit", lambda f: f.desk.window.close(), "Ctrl+Q", modes=ALL),
    ]],
    "&Edit": [[
        Action("undo", "&Undo", lambda f: f.session.history.undo(), _KEYS.Undo, "undo",
               modes=ALL, when=lambda f: f.session.history.can_undo, toolbar="history", short=""),
        Action("redo", "&Redo", lambda f: f.session.history.redo(), (_KEYS.Redo, "Ctrl+Y"), "redo",
               modes=ALL, when=lambda f: f.session.history.can_redo, toolbar="history", short=""),
    ], [
        Action("next_cell", "&Next Cell to Check", lambda f: f.correcting.go_on(), "F8", "arrow-right",
               when=lambda f: f.correcting.following, short="Next", tip="Go to the next cell to check (Tab)"),
        Action("next_to_check", "Next to Check in the Fol&der", lambda f: f.sheets.go_on(), "F9", "skip-next-outline",
               when=lambda f: f.sheets.files, short="Next to Check",
               tip="Go to the next doubtful cell, on whichever board, page or picture it is"),
        Action("accept", "Acce&pt This Cell\tEnter", lambda f: f.correcting.accept(), icon="check",
               when=lambda f: f.correcting.is_doubtful, short="Accept",
               tip="It was read right. Go to the next one (Enter)"),
        Action("switch_given", "It Is a Player's &Entry", lambda f: f.correcting.switch_given(), "Ctrl+G",
               "pencil-outline", when=lambda f: f.correcting.is_given is not None,
               checked=lambda f: f.correcting.is_given is False, short="Player's entry",
               tip="On if a player wrote it, and off if it is printed as part of the puzzle"),
        Action("forget", "&Forget This Correction", lambda f: f.correcting.forget(), "Ctrl+Backspace", "restore",
               when=lambda f: f.correcting.cell and f.correcting.cell.origin == "corrected", short="Forget"),
        Action("forget_all", "Forget &All Corrections", lambda f: f.session.editor.change(corrections=()),
               when=lambda f: f.session.editor.now.corrections),
        Action("look_alikes", "Correct the &Look-Alikes Too", lambda f: f.correcting.look_alikes.accept(),
               "Ctrl+Shift+L", when=lambda f: f.correcting.look_alikes.twins),
    ], [
        Action("border_right", "Switch the Border to the R&ight", lambda f: f.correcting.markings.switch_beside(_RIGHT),
               "Ctrl+Shift+Right", when=lambda f: f.correcting.markings.beside(_RIGHT)),
        Action("border_below", "Switch the Border Belo&w", lambda f: f.correcting.markings.switch_beside(_BELOW),
               "Ctrl+Shift+Down", when=lambda f: f.correcting.markings.beside(_BELOW)),
        Action("sum", "Type the Sum", lambda f: f.correcting.markings.open_selected(), "F2",
               when=lambda f: f.correcting.markings.selected_clue),
    ], [
        Action("find_fix", "Find a Fi&x…", lambda f: f.rescue.find_a_fix(), "Ctrl+Shift+F", "wrench-outline",
               when=lambda f: f.rescue.can_fix),
        Action("place", "Place &Board…", lambda f: f.rescue.place(), "Ctrl+Shift+B", "vector-square",
               when=lambda f: f.rescue.can_place),
        Action("turn", "&Turn the Board", lambda f: f.correcting.turn(), "Ctrl+R", "rotate-right",
               when=lambda f: f.session.current and f.session.current.trace.game.turn),
        Action("game", "Ga&me", items=lambda f: f.games.choices(), toolbar="game", short=lambda f: f.games.caption()),
        Action("cancel_search", "Cancel Searc&h", lambda f: f.session.runner.cancel_search(), "Shift+Esc", "close",
               modes=ALL, when=lambda f: f.session.runner.is_searching, short="Cancel"),
    ], [
        Action("copy_puzzle", "&Copy Puzzle", lambda f: f.exporting.copy_text("puzzle"), _KEYS.Copy, "content-copy",
               modes=ALL, when=lambda f: f.exporting.text("puzzle")),
        Action("copy_as", "Copy Pu&zzle As", items=lambda f: f.texts.forms(), modes=ALL),
        Action("copy_solution", "Copy &Solution", lambda f: f.exporting.copy_text("solution"), "Ctrl+Shift+C",
               "content-copy", when=lambda f: f.exporting.text("solution"), toolbar="solve"),
        Action("copy_picture", "C&opy Picture", lambda f: f.exporting.copy_picture(), icon="image-outline",
               when=lambda f: f.exporting.has_answers, toolbar="solve", tip="Copy the picture with its answer"),
    ]],
    "&View": [[
        _mode("solve", "&Solve", "Ctrl+1", "check-circle-outline", "Only the picture and its answer"),
        replace(_mode("play", "Pla&y", "Ctrl+Shift+P", "puzzle-outline", "Solve this Sudoku yourself, with hints"),
                run=lambda f: f.playing.start(), when=lambda f: f.playing.can_start),
        _mode("inspect", "Inspe&ct", "Ctrl+2", "layers-search-outline", "Every stage, with its settings"),
    ], [
        Action("next_page", "Next Pa&ge", lambda f: f.pages.turn(1), "PgDown", "chevron-right",
               modes=ALL, when=lambda f: f.pages.has_page(1), short=""),
        Action("previous_page", "Previous Pag&e", lambda f: f.pages.turn(-1), "PgUp", "chevron-left",
               modes=ALL, when=lambda f: f.pages.has_page(-1), short=""),
        Action("next_board", "Next &Board", lambda f: f.pages.next_board(), "Ctrl+B",
               when=lambda f: f.pages.has_several_boards),
        Action("go_to_board", "Go to the Boar&d", lambda f: f.correcting.board.setFocus(), "F6"),
    ], [
        Action("overview", "&Overview", lambda f: f.stages.show_overview(), "Ctrl+Home", "view-grid-outline"),
        Action("next_stage", "&Next Stage", lambda f: f.stages.step(1), "Ctrl+Down", modes=INSPECT),
        Action("previous_stage", "&Previous Stage", lambda f: f.stages.step(-1), "Ctrl+Up", modes=INSPECT),
        Action("why", "&Why", lambda f: f.why.open(), "F4", "comment-question-outline"),
        Action("back_to_result", "Back to the Result", lambda f: f.why.go_back(), icon="arrow-left",
               modes=INSPECT, when=lambda f: f.why.is_visiting),
        Action("pin_attempt", "Pin This Attempt's Settings", lambda f: f.why.pin_attempt(), icon="pin",
               modes=INSPECT, when=lambda f: f.why.can_pin),
    ], [
        _on_canvas("zoom_in", "Zoom &In", lambda f: f.zoom.magnify(_ZOOM_STEP),
                   (_KEYS.ZoomIn, "Ctrl+="), "plus"),
        _on_canvas("zoom_out", "Zoom O&ut", lambda f: f.zoom.magnify(1 / _ZOOM_STEP),
                   _KEYS.ZoomOut, "minus"),
        _on_canvas("fit", "&Fit", lambda f: f.zoom.fit(), "Ctrl+0", "fit-to-screen-outline"),
    ], [
        _strip_page("trace", "Cell Tr&ace", "Trace", "The selected cell at every stage"),
        _strip_page("histogram", "&Histogram", "Histogram", "How often each value occurs, with the stage's threshold"),
        _strip_page("profile", "&Line Profile", "Profile", "The values along a line that you draw"),
        _strip_page("contrast", "Display Contrast", "Contrast", "Which levels are drawn black and white"),
    ], [
        Action("theme", "&Theme", icon="theme-light-dark", children=tuple(map(_theme, THEMES)), modes=ALL),
        Action("reset_layout", "&Reset Layout", lambda f: f.reset_layout(), modes=ALL),
    ]],
    "&Live": [[
        Action("camera", "&Camera", lambda f: f.live.start_camera(), "Ctrl+K", "camera-outline",
               modes=ALL, toolbar="open"),
        Action("cameras", "C&hoose Camera", items=lambda f: f.live.cameras(), modes=ALL),
        Action("screen", "Scr&een", lambda f: f.live.screen.choose(), "Ctrl+Shift+K", "monitor-screenshot",
               modes=ALL, toolbar="open"),
        Action("open_video", "Open &Video…", lambda f: f.live.ask_for_video(), modes=ALL),
    ], [
        _while_live("freeze", "&Freeze", lambda f: f.live.freeze(), "Space", "camera-iris"),
        Action("resume", "Res&ume", lambda f: f.live.resume(), "Ctrl+Shift+R", "motion-play",
               when=lambda f: f.live.frozen),
        _while_live("pause", "&Pause", lambda f: f.live.pause(not f.live.is_paused), "Shift+Space", "pause",
                    checked=lambda f: f.live.is_paused),
        _while_live("step_back", "Step &Back", lambda f: f.live.step(-1), "Ctrl+,", "step-backward", short=""),
        _while_live("step", "&Step", lambda f: f.live.step(1), "Ctrl+.", "step-forward", short=""),
        Action("next_in_view", "&Next Board in View", lambda f: f.live.next_board(),
               when=lambda f: f.live.has_several_boards),
        _while_live("mirror", "&Mirror", lambda f: f.live.view.toggle_mirror(), "Ctrl+M", "flip-horizontal",
                    checked=lambda f: f.live.view.mirrored, short=""),
        _while_live("record", "&Record…", lambda f: f.live.toggle_recording(), icon="record",
                    checked=lambda f: f.live.is_recording, short=""),
        Action("save_last_seconds", "Save the &Last Seconds…", lambda f: f.live.save_last_seconds(), icon="history",
               when=lambda f: f.live.feed and not f.live.feed.capture.is_a_file, short=""),
        _while_live("stop", "S&top", lambda f: f.live.stop(), "Esc", "stop"),
    ]],
    "&Tune": [[
        Action("teach", "Teach a &Grid or Form…", lambda f: f.learning.teach(), icon="school-outline",
               when=lambda f: f.session.picture, toolbar="game", short="Teach",
               tip="Teach it a form or a diagram from this picture, to read more like it"),
        Action("confirm", "&Confirm", lambda f: f.confirming.confirm(), "Ctrl+Return", "check-decagram-outline",
               modes=INSPECT, when=lambda f: f.confirming.file, toolbar="inspect",
               tip=f"Say that this reading is right. It becomes the picture's label, in the {TRUTH} beside it."),
        Action("remove_label", "Re&move Label", lambda f: f.confirming.remove(), icon="tag-remove-outline",
               modes=INSPECT, when=lambda f: f.session.labels.case_of(f.confirming.file),
               tip=f"Take back Confirm: the picture's label is removed from {TRUTH}."),
        Action("learn", "L&earn from Confirmed Pictures…", lambda f: f.learning.start(),
               modes=INSPECT, when=lambda f: f.learning.can_start,
               tip="Keep their cells as examples, by which cells that look like them are read"),
    ], [
        Action("retries", "Retr&ies", lambda f: f.tuning.switch_retries(), "Ctrl+Shift+T", "replay",
               modes=INSPECT, checked=lambda f: f.tuning.retries_are_on,
               short=lambda f: "Retries on" if f.tuning.retries_are_on else "Retries off",
               tip="While this is off, a picture is read once, with just your settings. That suits tuning by eye."),
        Action("sweep", "S&weep the Focused Setting", lambda f: f.tuning.sweep_focused(), "Ctrl+E",
               modes=INSPECT, when=lambda f: f.session.picture and not f.session.concealed),
        Action("compare", "&Pin to Compare", lambda f: f.stages.toggle_pin(), "Ctrl+D", "compare",
               modes=INSPECT, when=lambda f: f.session.still, checked=lambda f: f.session.selection.pinned,
               toolbar="inspect", short="Compare"),
    ], [
        Action("tune_picture", "&Auto-Tune This Picture", lambda f: f.tuning.tune_picture(), "Ctrl+T", "auto-fix",
               modes=INSPECT, when=lambda f: f.session.picture, toolbar="inspect", short="Auto-Tune"),
        Action("tune_folder", "Auto-Tune the Confirmed Pic&tures", lambda f: f.tuning.tune_folder(),
               modes=INSPECT, when=lambda f: f.session.labelled_folder),
        Action("preset", "P&reset", icon="tune-variant", modes=INSPECT, toolbar="inspect", children=(
            Action("load_preset", "&Load Preset…", lambda f: f.tuning.load_preset(), modes=INSPECT),
            Action("save_preset", "&Save Preset…", lambda f: f.tuning.save_preset(), modes=INSPECT),
            Action("reset_settings", "&Reset All Settings", lambda f: f.session.editor.change(settings={}),
                   modes=INSPECT, when=lambda f: f.session.editor.now.settings),
        )),
    ]],
    "&Play": [[
        Action("resume_game", "Resume &Last Game", lambda f: f.playing.resume(),
               modes=ALL, when=lambda f: f.desk.preferences.value(LAST_GAME)),
        Action("show_solution", "Show the Sol&ution", lambda f: f.playing.reveal_solution(), icon="eye-outline",
               when=lambda f: f.playing.can_reveal),
    ], [
        _move("pencil", "P&encil Marks", lambda f: f.playing.toggle_pencil(), "Ctrl+L", "pencil-outline",
              checked=lambda f: f.playing.in_pencil),
        _move("fill_marks", "&Fill In Marks", lambda f: f.playing.moves.fill_in_marks(), icon="dots-grid"),
        _move("hint", "&Hint", lambda f: f.playing.hint(), "Ctrl+I", "lightbulb-outline"),
        Action("previous_link", "&Previous Link", lambda f: f.playing.page.turn_link(-1), "Ctrl+[", "chevron-left",
               modes=PLAY, when=lambda f: f.playing.page.has_link(-1)),
        Action("next_link", "&Next Link", lambda f: f.playing.page.turn_link(1), "Ctrl+]", "chevron-right",
               modes=PLAY, when=lambda f: f.playing.page.has_link(1)),
        _move("check", "&Check", lambda f: f.playing.check(), "F5", "check-all"),
        _move("reveal_cell", "&Reveal Cell", lambda f: f.playing.reveal_cell(), icon="eye-outline"),
        _move("reveal_all", "Reveal &All", lambda f: f.playing.moves.reveal_all(), icon="eye-check-outline"),
        _move("start_again", "&Start Again", lambda f: f.playing.start_again(), icon="restart"),
        Action("break", "&Take a Break", lambda f: f.playing.toggle_break(), icon="pause",
               modes=PLAY, checked=lambda f: f.playing.on_a_break),
    ], [
        Action("warn", "&Warn of Clashes", lambda f: f.playing.toggle_warning(), modes=ALL,
               checked=lambda f: f.playing.warns),
        Action("greeting", "When a Puzzle &Opens", modes=ALL, children=(
            _greeting("solution", "&Always Show the Solution"),
            _greeting("unless_begun", "Show It &Unless the Puzzle Is Begun"),
            _greeting("hidden", "&Hide the Solution"),
            _greeting("play", "Start to &Play"),
        )),
    ]],
    "&Help": [[
        Action("manual", "&Manual", lambda f: f.help.manual.show(), "F1", "book-open-variant", modes=ALL),
        Action("shortcuts", "&Shortcuts", lambda f: f.help.list_shortcuts(), "Shift+F1", "keyboard-outline", modes=ALL),
        Action("add_to_menu", "Add Gridlens to the &Desktop's Menu", lambda f: f.help.add_to_menu(), modes=ALL),
        Action("about", "&About", lambda f: f.help.about(), modes=ALL),
    ]],
}
# fmt: on
