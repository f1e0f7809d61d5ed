"""The board as the person should see it now, and what is said of it and of its cells."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from inspector.state.runs import Shown
from inspector.state.snapshot import Snapshot
from pipeline.core.arrays import Position
from pipeline.core.corrections import Correction, place_corrections
from pipeline.core.reading import Cell, Reading
from pipeline.core.sentences import count_of, join_words, name_position
from pipeline.files.labels import UNSUPPORTED, Case
from pipeline.tuning.evaluation import pair_up

_NO_BOARD = "No board"

_NOTICEABLE = 0.005  # between two chances


@dataclass(frozen=True)
class LabelCheck:
    """Both are empty if there is no label, or if it agrees."""

    sentence: str = ""
    labelled: Mapping[Position, str] = field(default_factory=dict)  # the label's token for each cell that differs


def check_label(shown: Shown, case: Case | None) -> LabelCheck:
    reading = shown.trace.reading
    if case is None or reading is None or UNSUPPORTED in case.get("tags", []):
        return LabelCheck()
    labels = case["boards"]
    if not labels:
        return LabelCheck("Its label says that there is no board.")
    boards = [trace.reading.board for trace in shown.boards if trace.reading]
    pairs = pair_up(labels, boards)
    own = next((pair for pair in pairs if boards[pair.board] is reading.board), None)
    if own and own.differences:
        sentence = f"It differs from its label in {count_of(len(own.differences), 'cell')}."
        return LabelCheck(sentence, {difference.position: difference.labelled for difference in own.differences})
    if own and not reading.board.agrees_with(labels[own.label], case.get("tags", [])):
        return LabelCheck("Its cells are as labelled, but its rules or its answer are not.")
    missing = len(labels) - len(pairs)
    if missing and own is None:
        return LabelCheck("Its label has another size.")
    if missing and not shown.visiting:  # An attempt is of one board only.
        return LabelCheck(f"Its label has {count_of(missing, 'more board')} than was read.")
    return LabelCheck()


class BoardState:
    """A reading, with the corrections on top of it that its run did not know of yet."""

    def __init__(self, reading: Reading, pending: dict[Position, Cell], labelled: Mapping[Position, str]) -> None:
        self.reading = reading
        self.pending = pending
        self.unseen = set(reading.board.unseen) - pending.keys()
        self.doubtful = set(reading.board.in_doubt) - pending.keys()
        self.labelled = {at: token for at, token in labelled.items() if at not in pending}  # where the label differs

    def cell(self, position: Position) -> Cell:
        return self.pending.get(position) or self.reading.cells[position]

    @cached_property
    def appearance(self) -> tuple[object, ...]:
        """Equal for two states that are drawn alike, as most in a drag or in live video are."""
        cells = {**self.reading.cells, **self.pending}
        drawn = [
            (at, cell.token, cell.face, cell.entry, cell.origin, cell.answer, cell.problem, cell.shaded)
            for at, cell in cells.items()
        ]
        return drawn, self.unseen, self.doubtful, self.labelled, self.reading.tokens, self.reading.style

    @cached_property
    def to_check(self) -> list[Position]:
        """The unseen cells, the doubtful ones from the least sure on, then those that break a rule or the label."""
        board = self.reading.board
        broken = [position for position, cell in self.reading.cells.items() if cell.problem]
        each_once = dict.fromkeys([*board.unseen, *board.in_doubt, *broken, *self.labelled])
        return [position for position in each_once if position not in self.pending]

    def next_to_check(self, after: Position | None) -> Position | None:
        """None if there is no other."""
        if self.to_check in ([], [after]):
            return None
        index = self.to_check.index(after) + 1 if after in self.to_check else 0
        return self.to_check[index % len(self.to_check)]


def pending_cells(shown: Shown, now: Snapshot) -> dict[Position, Cell]:
    """The cells as the person has just said they are, to be shown until the next run has judged them."""
    reading = shown.reading
    if reading is None:
        return {}
    new = [correction for correction in now.corrections if correction not in shown.snapshot.corrections]
    placed, _ = place_corrections(new, reading.outlines, reading.tokens)
    cells = {}
    for position, correction in placed.items():
        cell = reading.cells[position]
        if correction.token not in (None, cell.token):
            cell = replace(cell, token=correction.token, face=None)
        entry = cell.entry if correction.given is None else not correction.given
        cells[position] = replace(cell, entry=entry, origin="corrected", answer="", problem="")
    return cells


def describe_cell(state: BoardState, position: Position) -> str:
    place = name_position(position).capitalize()
    if position in state.unseen:
        return f"{place} could not be seen. If you know what it holds, enter it."
    cell = state.cell(position)
    sentence = f"{place}: {_content(cell, state.reading)} ({_origin(cell, state.reading)})."
    if position in state.doubtful and position in state.reading.board.given_or_entry:
        sentence = f"{place}: {cell.token} ({_origin(cell, state.reading)}). It could be a given or an entry."
    if position in state.labelled:
        sentence += f" Its label says {state.reading.name_of(state.labelled[position])}."
    return f"{sentence} It {cell.problem}." if cell.problem else sentence


def _content(cell: Cell, reading: Reading) -> str:
    if cell.entry and cell.token != reading.tokens[0]:
        return f"{cell.token}, a player's entry"
    return reading.name_of(cell.token)


def _origin(cell: Cell, reading: Reading) -> str:
    first_read = cell.scores[0][0] if cell.scores else None
    if cell.origin == "corrected":
        return "confirmed by you" if cell.token == first_read and not cell.skipped else "corrected by you"
    if cell.skipped:
        return "not read"
    sureness = f"{cell.confidence:.1%} sure"
    if cell.origin == "repaired" and first_read:
        return f"repaired by the rules from {reading.name_of(first_read)}, {sureness}"
    by_its_look = dict(cell.scores).get(cell.token, cell.confidence)
    differs_from_its_bar = abs(by_its_look - cell.confidence) > _NOTICEABLE
    return f"{sureness}, given the whole board" if differs_from_its_bar else sureness


def verdict_of(shown: Shown) -> str:
    reading = shown.reading
    if reading is None:
        return _failure_of(shown)
    sentences = [shown.verdict or reading.message]
    unused = [correction for correction in reading.set_aside if _fits_no_board(correction, shown)]
    if unused:
        sentences.append(f"Set aside, since this board has no such cell: {count_of(len(unused), 'correction')}.")
    if len(shown.boards) > 1:
        sentences.insert(0, f"Board {shown.boards.index(shown.trace) + 1} of {len(shown.boards)}:")
    return " ".join([*sentences, *_about_the_others(shown)])


def _about_the_others(shown: Shown) -> Iterator[str]:
    """One sentence for all of a kind. Each board says the rest when it is chosen."""
    numbered = enumerate(shown.boards, start=1)
    numbers = [str(number) for number, trace in numbered if trace is not shown.trace and trace.status != "ok"]
    if numbers:
        yield f"Board {numbers[0]} needs a look." if len(numbers) == 1 else f"Boards {join_words(numbers)} need a look."
    unread = shown.findings.unread if shown.findings else ()
    if len(unread) > 1:
        yield f"{len(unread)} more grids were seen but not read. Try a picture of each alone."
    elif unread and shown.findings:
        yield replace(shown.findings, traces=(shown.trace,)).warning


def _failure_of(shown: Shown) -> str:
    """A stage says what it lacked, which tells a newcomer little unless the outcome comes first."""
    failure = shown.trace.failure
    if not failure:  # The stages can be ahead of the tracker.
        return "Looking for a board…"
    verdict = shown.verdict or failure
    return verdict if _NO_BOARD in verdict or shown.trace.refused else f"{_NO_BOARD} was read. {verdict}"


def _fits_no_board(correction: Correction, shown: Shown) -> bool:
    return all(correction in trace.reading.set_aside for trace in shown.boards if trace.reading)
