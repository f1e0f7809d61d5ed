"""Why a reading came out as it did, in sentences. The Why tab, `read --explain` and the report all show this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.core.arrays import Position
from pipeline.core.concerns import Defect
from pipeline.core.findings import Attempt, Findings
from pipeline.core.game import Game
from pipeline.core.parameters import Settings, name_setting, name_values, title_of
from pipeline.core.reading import Cause, Reading, overruled_in
from pipeline.core.runner import Trace
from pipeline.core.sentences import count_of, name_position
from pipeline.core.stage import Contest, Step
from pipeline.core.views import TableView

_REPAIRS = "Repairs"
_LIKE_REPAIRS_LISTED = 3  # A screenshot can have hundreds of cells with one look, all repaired together.
_UNEXPLAINED = Cause("The game's rules favour it.")


class Decided(NamedTuple):
    """A contest, as one run decided it."""

    step: Step
    contest: Contest

    def table(self) -> TableView:
        return self.contest.table(self.step, self.contest.title)


@dataclass(frozen=True, eq=False)
class Entry:
    """One point of the account, and what it is about."""

    heading: str
    detail: str = ""
    cells: tuple[Position, ...] = ()  # the one most concerned first
    attempt: Attempt | None = None
    choice: Decided | None = None


class Section(NamedTuple):
    """A part of the account, such as the repairs."""

    title: str
    entries: Sequence[Entry]


def account_of(findings: Findings, trace: Trace, reading: Reading | None) -> list[Section]:
    """Of one run, and of the search that it was part of. `reading` is the run's, as it is shown."""
    sections = [
        Section("Concerns", _concerns(trace, reading)),
        Section("The picture", [Entry("", defect.message) for defect in defects_behind(findings, trace)]),
        Section(_REPAIRS, _repairs(trace.game, reading) if reading else []),
        Section("Changed to read it", _guesses_kept(findings, trace)),
        Section(f"{count_of(len(findings.attempts), 'attempt')}, {findings.ms:.0f} ms", _attempts(findings)),
        Section("Choices", _choices(trace)),
    ]
    return [section for section in sections if section.entries]


def defects_behind(findings: Findings, trace: Trace) -> Sequence[Defect]:
    """The picture's defects, if it is in trouble or took a retry to read."""
    if trace.game.diagnose is None:
        return ()
    kept = findings.attempt_behind(trace)
    return trace.defects if kept and kept.guesses else trace.diagnosis


def cause_of_repair(account: Sequence[Section], position: Position) -> str:
    """Empty if the cell was not repaired."""
    repairs = [entry for section in account if section.title == _REPAIRS for entry in section.entries]
    return next((entry.detail for entry in repairs if entry.cells[0] == position), "")


def _concerns(trace: Trace, reading: Reading | None) -> list[Entry]:
    if reading is None:
        return [Entry(f"The {trace.steps[-1].stage.name} stage failed", trace.failure)]
    entries = [
        Entry(concern.kind.replace("_", " ").capitalize(), concern.message, concern.cells)
        for concern in reading.board.concerns
    ]
    return entries or [Entry("", "None.")]


def _repairs(game: Game, reading: Reading) -> list[Entry]:
    alike: dict[tuple[str, str], list[Position]] = {}  # by the token, and the one that it overruled
    for position in reading.board.repaired:
        cell = reading.cells[position]
        if overruled := overruled_in(cell):
            alike.setdefault((cell.token, overruled), []).append(position)
    entries = []
    for (token, overruled), positions in alike.items():
        entries += [_repair(game, reading, position) for position in positions[:_LIKE_REPAIRS_LISTED]]
        if rest := positions[_LIKE_REPAIRS_LISTED:]:
            heading = f"{count_of(len(rest), 'more cell')}: {_spelt(token)} in place of {_spelt(overruled)}"
            entries.append(Entry(heading, cells=tuple(rest)))
    return entries


def _repair(game: Game, reading: Reading, position: Position) -> Entry:
    """Its heading is like "Row 1, col 2: 8 (30.0%) in place of 3 (70.0%)", with the classifier's scores."""
    cell = reading.cells[position]
    scores = dict(cell.scores)

    def scored(token: str) -> str:
        return f"{_spelt(token)} ({scores[token]:.1%})" if token in scores else _spelt(token)

    heading = f"{name_position(position).capitalize()}: {scored(cell.token)} in place of {scored(overruled_in(cell))}"
    cause = game.explain_repair(reading, position) if game.explain_repair else _UNEXPLAINED
    return Entry(heading, cause.sentence, (position, *cause.cells))


def _spelt(token: str) -> str:
    return "empty" if token == "." else token


def _guesses_kept(findings: Findings, trace: Trace) -> list[Entry]:
    """The outcome of the search in short: each guess behind a reported board, and how it went without that guess."""
    kept = findings.attempt_behind(trace)
    if kept is None or not kept.kept:
        return []
    decided_by = {
        key: Decided(step, contest) for step in trace.steps for contest in step.contests for key in contest.settings
    }
    entries: list[Entry] = []
    for key, value in kept.guesses.items():
        heading = f"{name_setting(key)}: {value} {trace.game.parameters[key].unit}".replace(" °", "°").strip()
        rival = _nearest_without(key, kept, findings.attempts)
        sentences = [_name_retry(trace.game, key, kept.guesses), _how_it_went(rival) if rival else ""]
        detail = " ".join(filter(None, sentences))
        if entries and sentences[0] and entries[-1].detail == detail:  # One retry has set both.
            heading = f"{entries.pop().heading}; {heading}"
        entries.append(Entry(heading, detail, choice=decided_by.get(key)))
    return entries


def _name_retry(game: Game, key: str, guesses: Settings) -> str:
    """The row of the game's table that explains most of the guesses. One whose values a stage names needs no name."""
    rows = [(retry.title, retry.settings) for retry in game.retries if not isinstance(retry.settings, str)]
    made = {title: len(settings) for title, settings in rows if key in settings and settings.items() <= guesses.items()}
    return f'From the retry "{max(made, key=made.__getitem__)}".' if made else ""


def _nearest_without(key: str, kept: Attempt, attempts: Sequence[Attempt]) -> Attempt | None:
    """Of the lost attempts that did not guess at a setting, the first that differs least from the kept one."""
    lost = [attempt for attempt in attempts if attempt.game == kept.game and not attempt.kept]
    without = [attempt for attempt in lost if key not in attempt.guesses]
    return min(without, key=lambda attempt: len(attempt.guesses.items() ^ kept.guesses.items()), default=None)


def _how_it_went(lost: Attempt) -> str:
    """Only its message's first sentence, since the rest is advice that is no longer needed."""
    outcome = lost.message.partition(". ")[0].removesuffix(".")
    has_board = lost.status in ("ok", "check")
    sentence = f"Without it, in attempt {lost.number}: {outcome}." if outcome else ""
    return f"{sentence} {lost.fate}".strip() if has_board or not outcome else sentence


def _attempts(findings: Findings) -> list[Entry]:
    """Those of the game that was found come first."""
    entries = []
    for attempt in sorted(findings.attempts, key=lambda attempt: attempt.game != findings.main.game.name):
        heading = f"{name_attempt(attempt, findings)}: {name_values(attempt.guesses) or 'the first look'}"
        lines = [attempt.origin, f"{attempt.ms:.0f} ms. {attempt.message}".strip(), attempt.fate]
        entries.append(Entry(heading, "\n".join(filter(None, lines)), attempt=attempt))
    return [*entries, Entry("", findings.ending)] if findings.ending else entries


def name_attempt(attempt: Attempt, findings: Findings) -> str:
    """Its game is named only if others were tried too."""
    is_only_game = all(other.game == attempt.game for other in findings.attempts)
    return f"Attempt {attempt.number}" if is_only_game else f"{attempt.game.capitalize()}, attempt {attempt.number}"


def _choices(trace: Trace) -> list[Entry]:
    entries = []
    for step in trace.steps:
        for contest in step.contests:
            values = {key: trace.value(key) for key in contest.settings if key in trace.game.parameters}
            chosen = _name_choice({key: value for key, value in values.items() if value is not None})
            heading = f"{contest.title}: {chosen}" if chosen else contest.title
            entries.append(Entry(heading, choice=Decided(step, contest)))
    return entries


def _name_choice(settings: Settings) -> str:
    """After a contest's title, one value needs no name: "3x3", but "turn 90, mirror no"."""
    if len(settings) == 1:
        return str(*settings.values())
    return ", ".join(f"{title_of(key).lower()} {value}" for key, value in settings.items())
