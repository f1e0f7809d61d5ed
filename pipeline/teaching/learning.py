"""Making examples of labelled pictures, and checking on pictures that were left out whether they help."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar, cast

import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.core.sentences import count_of
from pipeline.core.teaching import EXAMPLES_SETTING, Example, Template
from pipeline.files.errors import InputError
from pipeline.files.examples import MOST_EXAMPLES, save_examples
from pipeline.teaching.gathering import Gathered, gather
from pipeline.teaching.template import describe_template, learn_template
from pipeline.tuning.evaluation import Judgement
from pipeline.tuning.processes import Mapper
from pipeline.tuning.trials import Trial, try_out
from pipeline.vision.likeness import TWINS, describe, distances

Item = TypeVar("Item")

_MOST_PER_TOKEN = 40  # More add little, and each is compared with every cell that is read.
_MOST_CONSIDERED = 600  # for each token. It bounds the time that a large folder takes.
_OUTVOTED_BY = 3  # A label is taken for a slip if this many twins have another, and none has the same.
_COPY = 1e-4  # Crops this near are the same pixels, as on a screen.
_COPIES_KEPT = 3  # as many as a token's distance is taken from

_MOST_CHECKED = 20  # pictures; each is read a second time
_MOST_LESSONS = 5  # pictures that decide how grids lie
_FOLDS = 4  # The checked pictures are left out in this many groups, each in its turn.


@dataclass(frozen=True, eq=False)
class Pool:
    """One game's labelled cells, with their descriptors."""

    examples: tuple[Example, ...]
    descriptors: Floats

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        by_token = defaultdict(list)
        for example in examples:
            by_token[example.token].append(example)
        considered = [example for same in by_token.values() for example in spread_over(same, _MOST_CONSIDERED)]
        return cls(tuple(considered), describe(np.stack([example.crop for example in considered])))

    @property
    def tokens(self) -> np.ndarray:
        return np.array([example.token for example in self.examples])

    def where(self, kept: Bools) -> "Pool":
        return Pool(tuple(self.examples[index] for index in np.flatnonzero(kept)), self.descriptors[kept])

    def mislabelled(self) -> Bools:
        """The cells whose twins have another token. Kept, they would be favoured for being unusual."""
        tokens = self.tokens
        outvoted = np.zeros(len(tokens), bool)
        for token in np.unique(tokens):
            own = tokens == token
            is_twin = distances(self.descriptors[own], self.descriptors) < TWINS
            agreeing = is_twin[:, own].sum(axis=1) - 1  # without itself
            differing = is_twin[:, ~own].sum(axis=1)
            outvoted[own] = (differing >= _OUTVOTED_BY) & (agreeing == 0)
        return outvoted

    def chosen(self, games: int) -> list[Example]:
        """The examples to keep, in a file that is shared by so many games."""
        tokens = self.tokens
        kinds = np.unique(tokens)
        most = min(_MOST_PER_TOKEN, MOST_EXAMPLES // (games * max(len(kinds), 1)))
        kept = []
        for token in kinds:
            members = np.flatnonzero(tokens == token)
            kept += [self.examples[members[index]] for index in _varied(self.descriptors[members], most)]
        return kept


def spread_over(items: Sequence[Item], most: int) -> list[Item]:
    """No more than so many, evenly spaced."""
    count = min(len(items), most)
    return [items[index * len(items) // count] for index in range(count)]


def _varied(descriptors: Floats, most: int) -> list[int]:
    """Each next one is that which brings all the cells nearest to an example. So the most typical comes first."""
    apart = distances(descriptors, descriptors)
    to_nearest = np.full(len(apart), apart.max())
    chosen: list[int] = []
    while len(chosen) < min(most, len(apart)):
        if len(chosen) >= _COPIES_KEPT and to_nearest.max() < _COPY:
            break
        left_apart = np.minimum(apart, to_nearest).sum(axis=1)
        left_apart[chosen] = np.inf
        chosen.append(int(left_apart.argmin()))
        to_nearest = np.minimum(to_nearest, apart[chosen[-1]])
    return chosen


class Score(NamedTuple):
    """How some pictures were read."""

    pictures: int
    right: int
    silent: int  # not right, yet "ok"
    wrong_cells: int

    def __str__(self) -> str:
        wrong_cells = count_of(self.wrong_cells, "wrong cell")
        return f"{self.right} of {self.pictures} right, {self.silent} wrong without saying so, {wrong_cells}"


@dataclass(frozen=True, eq=False)
class Learned:
    """The examples, and what a person should know of them."""

    examples: tuple[Example, ...]
    pictures: int  # that gave cells
    before: Score | None  # of the pictures that were left out; None if there were too few
    after: Score | None
    problems: tuple[str, ...]
    template: Template | None = None

    def save(self, path: Path) -> None:
        save_examples(self.examples, path, self.template)

    @property
    def warning(self) -> str:
        """Empty unless the score fell."""
        before, after = self.before, self.after
        if before is None or after is None:
            return ""
        fell = after.right < before.right or after.silent > before.silent or after.wrong_cells > before.wrong_cells
        return "The score fell with these examples. Check the labels, or do without them." if fell else ""

    def __str__(self) -> str:
        kept = f"Kept {count_of(len(self.examples), 'example')} from {count_of(self.pictures, 'picture')}."
        if self.template:
            kept = f"{kept} {describe_template(self.template)}"
        if self.before is None:
            return f"{kept} It takes two pictures to check that they help."
        return f"{kept} On pictures that were left out in turn, before: {self.before}. After: {self.after}."


def readings_for(pictures: int) -> int:
    """How often `learn` reports progress, at most."""
    return pictures + min(pictures, _MOST_CHECKED)


def gather_all(trials: Sequence[Trial], each: Mapper[Any], progress: Callable[[], object]) -> list[Gathered]:
    """Raises InputError if no picture gives a cell. Examples that the trials name are not used."""
    gathered = []
    for picture in each(gather, [_with_examples(trial, None) for trial in trials]):
        gathered.append(picture)
        progress()
    if not any(picture.cells for picture in gathered):
        problems = [problem for picture in gathered for problem in picture.problems]
        raise InputError(f"No labelled cell could be cut. {problems[0] if problems else 'No label has a board.'}")
    return gathered


def learn(trials: Sequence[Trial], each: Mapper[Any] = map, progress: Callable[[], object] = lambda: None) -> Learned:
    """`each` runs the work, perhaps in other processes. `progress` is called after each reading."""
    gathered = gather_all(trials, each, progress)
    problems = [problem for picture in gathered for problem in picture.problems]
    teaching = [picture for picture in gathered if picture.cells]

    pools = []
    for pool in each(Pool.of, _by_game(teaching)):
        mislabelled = pool.mislabelled()
        for example in pool.where(mislabelled).examples:
            problems.append(f"{example.source}: It is labelled {example.token}, unlike the cells that it looks like.")
        pools.append(pool.where(~mislabelled))

    before = None
    after = None
    if len(teaching) > 1:
        checked = spread_over(teaching, _MOST_CHECKED)
        unread = [picture.trial for picture in checked if picture.judgement is None]
        judgements = [
            *(picture.judgement for picture in checked),
            *(tried.judgement for tried in each(try_out, unread)),
        ]
        before = _score([judgement for judgement in judgements if judgement])
        after = _score(list(_judged_when_left_out(checked, pools, each, progress)))
    return Learned(tuple(_chosen(pools)), len(teaching), before, after, tuple(problems), _template(teaching, each))


def _template(pictures: Sequence[Gathered], each: Mapper[Any]) -> Template | None:
    lessons = [picture.lesson for picture in spread_over(pictures, _MOST_LESSONS) if picture.lesson]
    if not lessons:
        return None
    [template] = each(partial(learn_template, pictures[0].cells[0].example.game), [lessons])
    return cast("Template", template)


def _by_game(pictures: Sequence[Gathered]) -> list[list[Example]]:
    by_game = defaultdict(list)
    for picture in pictures:
        for cell in picture.cells:
            by_game[cell.example.game].append(cell.example)
    return list(by_game.values())


def _chosen(pools: Sequence[Pool]) -> list[Example]:
    return [example for pool in pools for example in pool.chosen(games=len(pools))]


def _judged_when_left_out(
    checked: Sequence[Gathered], pools: Sequence[Pool], each: Mapper[Any], progress: Callable[[], object]
) -> Iterator[Judgement]:
    """Read each picture as a user would, with a file of examples that has none of its cells."""
    with tempfile.TemporaryDirectory(prefix="gridlens-") as folder:
        trials = []
        for fold in range(min(_FOLDS, len(checked))):
            left_out = checked[fold::_FOLDS]
            sources = {cell.example.source for picture in left_out for cell in picture.cells}
            rest = [pool.where(np.array([one.source not in sources for one in pool.examples], bool)) for pool in pools]
            file = Path(folder, f"{fold}.json")
            save_examples(_chosen(rest), file, _template([one for one in checked if one not in left_out], each))
            trials += [_with_examples(picture.trial, file) for picture in left_out]
        for tried in each(try_out, trials):
            yield tried.judgement
            progress()


def _with_examples(trial: Trial, file: Path | None) -> Trial:
    settings = {key: value for key, value in trial.settings.items() if key != EXAMPLES_SETTING}
    if file:
        settings[EXAMPLES_SETTING] = str(file)
    return replace(trial, settings=settings)


def _score(judgements: Sequence[Judgement]) -> Score:
    return Score(
        pictures=len(judgements),
        right=sum(judgement.right for judgement in judgements),
        silent=sum(not judgement.right and judgement.status == "ok" for judgement in judgements),
        wrong_cells=sum(judgement.wrong_cells for judgement in judgements),
    )
