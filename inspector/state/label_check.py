"""How the board on screen differs from the picture's label."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from inspector.state.runs import Shown
from pipeline.core.arrays import Position
from pipeline.core.sentences import count_of
from pipeline.files.labels import UNSUPPORTED, Case
from pipeline.tuning.pairing import pair_up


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
