"""Chains of inferences between candidates, under any rules.

rivals   candidates that can't both be right: two in one cell, or two of one value in cells that see each other
choice   candidates of which one must be right: a cell's, or the places of a value that a unit or a cage needs
node     one candidate, or a few of one value; it is right if any of them is
weak     a link from a node to one whose candidates are all its rivals: if this is right, that is not
strong   a link between two nodes that make up a choice, or lie in an almost locked set: if this is not right, that is

Both searches suppose that a candidate is right. An alternating chain then follows weak and strong links in turn, until
it comes to a rival of that candidate. A forcing chain may use all that it has found so far, until a choice is empty.

Sets of candidates and of nodes are held as the bits of an int.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import combinations, count, pairwise, product
from operator import and_, or_
from typing import Literal, NamedTuple

from pipeline.games.sudoku.play.hints import (
    CandidateGrid,
    Elimination,
    Entry,
    Hint,
    Link,
    Need,
    OutOfWorkError,
    as_eliminations,
    members,
)
from pipeline.games.sudoku.play.sums import Sum, fitting, left_over, of_cages, state_sum
from pipeline.games.sudoku.rules.candidates import Bits, bit_of, bits_of, union

_HEAVIEST_CHAIN = 12  # strong links, with the surcharge of its style
_FORCING_LENGTHS = (
    2,
    3,
    5,
    8,
    16,
    40,
)  # inferences. Short ones are sought first, so that the work is enough to find them.
_LARGEST_GROUP = 3  # candidates that a forcing chain follows as one node
_LARGEST_SUM = 4  # cells of a sum that a forcing chain uses

_Kind = Literal["cell", "unit", "group", "two cells", "three cells"]  # of a strong link
_SETS: dict[int, _Kind] = {1: "cell", 2: "two cells", 3: "three cells"}  # almost locked: with one value more than cells


class _Style(NamedTuple):
    """The links that a search may use. One that is harder to see weighs as much as a longer chain."""

    kinds: tuple[_Kind, ...]
    surcharge: int = 0
    one_value: bool = False


_STYLES = (
    _Style(("unit",), one_value=True),
    _Style(("cell",)),
    _Style(("cell", "unit")),
    _Style(("unit", "group"), surcharge=1, one_value=True),
    _Style(("cell", "two cells"), surcharge=1),
    _Style(("cell", "unit", "group"), surcharge=2),
    _Style(("cell", "unit", "group", "two cells", "three cells"), surcharge=3),
)


class _Choice(NamedTuple):
    """Why a strong link holds."""

    candidates: int
    cells: tuple[int, ...]  # one cell, an almost locked set, or a need's places
    need: Need | None = None


class _Strong(NamedTuple):
    start: int  # the candidates of a node
    end: int
    choice: _Choice


class _Web:
    """A board's candidates by number, with their rivals and choices, and the words for a link."""

    def __init__(self, board: CandidateGrid) -> None:
        self.board = board
        self.entries = board.entries(range(len(board.grid)))
        self.in_cell = [0] * len(board.grid)
        self.of_value = [0] * (board.size + 1)
        for number, (cell, value) in enumerate(self.entries):
            self.in_cell[cell] |= 1 << number
            self.of_value[value] |= 1 << number
        self.in_group = [self.in_cells(cells) for cells in board.cells_of]
        seen_from = [reduce(or_, (self.in_group[group] for group in groups)) for groups in board.rules.groups_of]
        self._rivals = [
            (self.in_cell[cell] | seen_from[cell] & self.of_value[value]) & ~(1 << number)
            for number, (cell, value) in enumerate(self.entries)
        ]
        self.choices = [_Choice(held, (cell,)) for cell, held in enumerate(self.in_cell) if held]
        for need in board.needs:
            self.choices.append(_Choice(self.in_group[need.group] & self.of_value[need.value], need.cells, need))
        self.rivals = cache(self._rivals_of_all)
        self.values = cache(self._values_of)

    def _rivals_of_all(self, node: int) -> int:
        return reduce(and_, (self._rivals[number] for number in members(node)))

    def in_cells(self, cells: Iterable[int]) -> int:
        return reduce(or_, (self.in_cell[cell] for cell in cells), 0)

    def listed(self, candidates: int) -> tuple[Entry, ...]:
        return tuple(self.entries[number] for number in members(candidates))

    def cells(self, candidates: int) -> tuple[int, ...]:
        return tuple(dict.fromkeys(cell for cell, _ in self.listed(candidates)))

    def _values_of(self, candidates: int) -> Bits:
        return bits_of(value for _, value in self.listed(candidates))

    def affirm(self, node: int) -> str:
        return f"{self.board.name_cells(self.cells(node), 'or')} is {self.board.symbols(self.values(node))}"

    def deny(self, candidates: int) -> str:
        """They are of one value, or in one cell."""
        cells = self.cells(candidates)
        verb = "is" if len(cells) == 1 else "are"
        return f"{self.board.name_cells(cells)} {verb} not {self.board.symbols(self.values(candidates), 'or')}"

    def state(self, choice: _Choice) -> str:
        """The beginning of a sentence."""
        if choice.need:
            return self.board.state_need(choice.need)
        cells = self.board.name_cells(choice.cells)
        values = self.values(choice.candidates)
        if len(choice.cells) == 1:
            return f"Cell {cells} can only be {self.board.symbols(values, 'or')}"
        here = self.board.name_group(self.board.groups_holding(choice.cells)[0])
        return f"In {here}, {cells} hold only {self.board.symbols(values)}, so at most one of those is missing there"

    def region(self, choice: _Choice) -> tuple[int, ...]:
        return self.board.cells_of[choice.need.group] if choice.need else choice.cells

    def gone(self, choice: _Choice) -> tuple[Elimination, ...]:
        return self.board.gone_from(choice.need) if choice.need else self.board.gone(choice.cells)

    def weak_link(self, start: int, end: int, opening: str) -> Link:
        board = self.board
        region = self.cells(start | end)
        why = "a cell holds one symbol"
        if len(region) > 1:
            pairs = product(self.cells(start), self.cells(end))
            groups = board.groups_holding(region)[:1] or sorted({board.groups_holding(pair)[0] for pair in pairs})
            region = tuple(dict.fromkeys(cell for group in groups for cell in board.cells_of[group]))
            why = f"no symbol repeats in {' or in '.join(board.name_group(group) for group in groups)}"
        sentence = f"{opening} {self.affirm(start)}, {self.deny(end)}: {why}."
        return Link(False, self.listed(start), self.listed(end), region, sentence)


def alternating_chains(board: CandidateGrid, heaviest: int = _HEAVIEST_CHAIN) -> Iterator[Hint]:
    """The lightest chain; of those that weigh the same, that of the simplest style which rules out the most."""
    web = _Web(board)
    links_of_kind = cache(lambda kind: list(_strong_links(web, kind)))
    searches = [
        _Graph(web, (link for kind in style.kinds for link in links_of_kind(kind)), style.one_value).by_length()
        for style in _STYLES
    ]
    for weight, (style, search) in product(range(1, heaviest + 1), zip(_STYLES, searches, strict=True)):
        if weight > style.surcharge and (chains := next(search)):
            yield _chain_hint(web, max(chains, key=lambda chain: _ruled_out_by(web, chain).bit_count()))


def _strong_links(web: _Web, kind: _Kind) -> Iterator[_Strong]:
    """Each in one direction."""
    board = web.board
    if kind in ("unit", "group"):
        for choice in web.choices:
            if choice.need and (len(choice.cells) == 2) == (kind == "unit"):
                yield from _halves(web, choice)
        return
    size = next(size for size in _SETS if _SETS[size] == kind)
    for group in board.cells_of:
        few = [cell for cell in group if 1 < board.candidates[cell].bit_count() <= size + 1]
        for cells in combinations(few, size):
            board.spend(1)
            values = union([board.candidates[cell] for cell in cells])
            if values.bit_count() != size + 1:
                continue
            choice = _Choice(web.in_cells(cells), cells)
            is_an_xy_chain = size > 1 and choice.candidates.bit_count() == 2 * size  # which is better told as one
            if not is_an_xy_chain:
                nodes = [choice.candidates & web.of_value[value] for value in members(values)]
                yield from (_Strong(start, end, choice) for start, end in combinations(nodes, 2))


def _halves(web: _Web, choice: _Choice) -> Iterator[_Strong]:
    """The ways to part a value's places in two, so that each half is one cell or lies in another group."""
    assert choice.need
    others = {group for cell in choice.cells for group in web.board.rules.groups_of[cell]} - {choice.need.group}
    parts = sorted({web.in_group[group] & choice.candidates for group in others})
    web.board.spend(len(others))
    for part in parts:
        rest = choice.candidates & ~part
        if rest and any(not rest & ~other for other in parts):
            yield _Strong(part, rest, choice)


class _Graph:
    """Nodes by number, and the breadth-first search through them. The first nodes are the single candidates."""

    def __init__(self, web: _Web, links: Iterable[_Strong], one_value: bool) -> None:
        self._web = web
        self._links = links
        self._one_value = one_value
        self._nodes = [1 << number for number in range(len(web.entries))]
        self._why: dict[tuple[int, int], _Choice] = {}
        self._strong: dict[int, int] = {}  # each node's partners
        self._groups_from: dict[int, list[int]] = {}  # the nodes of several candidates, by the first of them
        self._linked = 0  # the nodes that have any partner
        self._first_of_groups = 0
        self._weak = cache(self._weak_partners)
        self._onward = cache(self._made_right_by)

    def by_length(self) -> Iterator[list[list[_Strong]]]:
        """The chains of one strong link, then of two, and so on: for each candidate, the shortest that rules it out."""
        self._build()
        layers_of = {target: [1 << target] for target in range(len(self._web.entries))}  # the nodes that are right
        reached = {target: 1 << target for target in layers_of}
        while True:
            chains = []
            for target, layers in list(layers_of.items()):
                self._web.board.spend(1 + layers[-1].bit_count())
                layer = reduce(or_, map(self._onward, members(layers[-1]))) & ~reached[target]
                layers.append(layer)
                reached[target] |= layer
                if ends := layer & self._weak(target):
                    chains.append(self._traced(layers, next(members(ends))))
                if ends or not layer:
                    del layers_of[target]
            yield chains

    def _build(self) -> None:
        number_of = {node: number for number, node in enumerate(self._nodes)}
        for link in self._links:
            self._web.board.spend(2)
            for node in (link.start, link.end):
                if node not in number_of:
                    number_of[node] = len(self._nodes)
                    self._groups_from.setdefault(next(members(node)), []).append(len(self._nodes))
                    self._nodes.append(node)
            ends = number_of[link.start], number_of[link.end]
            for one, other in (ends, ends[::-1]):
                self._why.setdefault((one, other), link.choice)
                self._strong[one] = self._strong.get(one, 0) | 1 << other
        self._linked = bits_of(self._strong)
        self._first_of_groups = bits_of(self._groups_from)

    def _weak_partners(self, number: int) -> int:
        node = self._nodes[number]
        rivals = self._web.rivals(node)
        if self._one_value:
            rivals &= self._web.of_value[self._web.listed(node)[0].value]
        groups = [group for rival in members(rivals & self._first_of_groups) for group in self._groups_from[rival]]
        self._web.board.spend(4 + len(groups))
        return rivals | bits_of(group for group in groups if not self._nodes[group] & ~rivals)

    def _made_right_by(self, number: int) -> int:
        """Through one weak and one strong link."""
        return reduce(or_, (self._strong[wrong] for wrong in members(self._weak(number) & self._linked)), 0)

    def _traced(self, layers: Sequence[int], end: int) -> list[_Strong]:
        chain = []
        for layer in reversed(layers[:-1]):
            before = next(number for number in members(layer) if self._onward(number) >> end & 1)
            start = next(members(self._weak(before) & self._strong[end]))
            chain.append(_Strong(self._nodes[start], self._nodes[end], self._why[start, end]))
            end = before
        return chain[::-1]


def _ruled_out_by(web: _Web, chain: Sequence[_Strong]) -> int:
    """One of its two ends is right."""
    return web.rivals(chain[0].start) & web.rivals(chain[-1].end)


def _chain_hint(web: _Web, chain: Sequence[_Strong]) -> Hint:
    board = web.board
    links = []
    for index, (start, end, choice) in enumerate(chain):
        if index:
            links.append(web.weak_link(chain[index - 1].end, start, "If"))
        sentence = f"{web.state(choice)}. If {web.deny(start)}, {web.affirm(end)}."
        links.append(Link(True, web.listed(start), web.listed(end), web.region(choice), sentence))

    first, last = chain[0].start, chain[-1].end
    eliminations = as_eliminations(web.listed(_ruled_out_by(web, chain)))
    is_placed = first == last and first.bit_count() == 1
    reason = f"The chain shows that if {web.deny(first)}, then {web.affirm(last)}"
    if first == last:
        reason += " after all. So that is true." + ("" if is_placed else f" {board.conclude(eliminations)}")
    else:
        reason += f". So {web.affirm(first)}, or {web.affirm(last)}."
        reason += f" Either way, that rules out {board.name_candidates(eliminations)}."
    nodes = reduce(or_, (link.start | link.end for link in chain))
    technique = _name_of(web, chain)
    values = web.values(nodes)
    on_value = f" on the {board.symbols(values)}" if values.bit_count() == 1 else ""
    return Hint(
        technique=technique,
        look=f"Look for the {technique}{on_value} that starts at {board.spell_out(web.cells(first)[0])}.",
        region=web.cells(first),
        reason=reason,
        cells=web.cells(reduce(or_, (link.choice.candidates for link in chain))),
        write=web.listed(first)[0] if is_placed else None,
        rule_out=() if is_placed else eliminations,
        candidates=web.listed(nodes),
        links=tuple(links),
        earlier=tuple(gone for link in chain for gone in web.gone(link.choice)),
    )


def _name_of(web: _Web, chain: Sequence[_Strong]) -> str:
    """What solvers call a chain of this shape."""
    choices = [link.choice for link in chain]
    values = web.values(reduce(or_, (choice.candidates for choice in choices)))
    if values.bit_count() == 1:
        return _name_on_one_value(web, chain)
    in_cells = [choice for choice in choices if not choice.need]
    ends_alike = web.values(chain[0].start) == web.values(chain[-1].end)
    if any(len(choice.cells) > 1 for choice in in_cells):
        cells = {cell for choice in choices for cell in choice.cells}
        are_apart = len(cells) == sum(len(choice.cells) for choice in choices)
        if len(chain) != 2 or in_cells != choices or not ends_alike or not are_apart:
            return "chain of almost locked sets"
        wings = {(3, 3): "XYZ-wing", (4, 4): "WXYZ-wing"}  # by the cells and the values
        return wings.get((len(cells), values.bit_count()), "ALS-XZ")
    if in_cells == choices and ends_alike:
        if len(chain) == 3 and values.bit_count() == 3:
            return "XY-wing"
        return "remote pair" if values.bit_count() == 2 else "XY-chain"
    if len(chain) == 3 and in_cells == choices[::2] and values.bit_count() == 2 and ends_alike:
        return "W-wing"
    return "grouped alternating chain" if any(len(choice.cells) > 2 for choice in choices) else "alternating chain"


def _name_on_one_value(web: _Web, chain: Sequence[_Strong]) -> str:
    board = web.board
    grouped = [link for link in chain if len(link.choice.cells) > 2]
    joints = [one.end | other.start for one, other in pairwise(chain)]
    if len(chain) != 2:
        strong_joints = {choice.candidates for choice in web.choices}.issuperset(joints)
        return "grouped X-chain" if grouped else "simple colouring" if strong_joints else "X-chain"

    def kinds(candidates: int) -> set[str]:
        units = board.rules.units
        return {units[group].kind for group in board.groups_holding(web.cells(candidates)) if group < len(units)}

    one, other = (kinds(link.choice.candidates) for link in chain)
    joint = kinds(joints[0])
    for line, across in (("row", "column"), ("column", "row")):
        if line in one & other and across in joint:
            return "finned X-wing" if grouped else "skyscraper"
        if line in one and across in other and "box" in joint:
            return "two-string kite"
    if not grouped:
        return "turbot fish"
    return "empty rectangle" if [kinds(link.choice.candidates) for link in grouped] == [{"box"}] else "grouped X-chain"


class _Inference(NamedTuple):
    """One of a forcing chain. The shorter its proof, the sooner it is drawn."""

    length: int
    serial: int
    source: _Choice | Sum | None  # None for the supposition
    left: int  # the candidates that the source still had
    removes: int  # none at the contradiction
    proof: int = 0  # the earlier inferences that it needs, by their order


class _Forcing:
    """The search for a short contradiction. It works as Dijkstra's does, with the size of a proof for the distance."""

    def __init__(self, web: _Web) -> None:
        self._web = web
        sums = [*of_cages(web.board), *left_over(web.board, _LARGEST_SUM)]
        self._sources: list[_Choice | Sum] = [*web.choices, *(one for one in sums if len(one.cells) <= _LARGEST_SUM)]
        self._held = [self.candidates_of(source) for source in self._sources]
        self._sources_with = [0] * len(web.entries)
        for index, held in enumerate(self._held):
            for number in members(held):
                self._sources_with[number] |= 1 << index
        self._sources_touched_by = cache(self._find_sources_touched_by)
        self._consequence = cache(self._find_consequence)

    def candidates_of(self, source: _Choice | Sum) -> int:
        return source.candidates if isinstance(source, _Choice) else self._web.in_cells(source.cells)

    def refute(self, target: int, longest: int) -> list[_Inference] | None:
        """The inferences from a candidate to a contradiction. Each removes only what none before it has."""
        web = self._web
        alive = (1 << len(web.entries)) - 1
        drawn: list[_Inference] = []
        proofs = [0] * len(self._sources)  # the inferences that took each one's candidates, with all that those need
        serials = count()
        waiting = [_Inference(0, next(serials), None, 1 << target, web.rivals(1 << target))]
        while waiting:
            inference = heapq.heappop(waiting)
            if inference.source and not inference.removes:
                return [*(drawn[index] for index in members(inference.proof)), inference]
            removed = inference.removes & alive
            if not removed:
                continue
            alive ^= removed
            proof = inference.proof | 1 << len(drawn)
            drawn.append(inference._replace(removes=removed))
            touched = self._sources_touched_by(removed)
            web.board.spend(4 + len(touched))
            for index in touched:
                proofs[index] |= proof
                length = proofs[index].bit_count()
                if length > longest:
                    continue
                left = self._held[index] & alive
                removes = self._consequence(index, left)
                if removes is None or (removes & alive and length < longest):
                    found = _Inference(length, next(serials), self._sources[index], left, removes or 0, proofs[index])
                    heapq.heappush(waiting, found)
        return None

    def _find_sources_touched_by(self, removed: int) -> list[int]:
        return list(members(reduce(or_, (self._sources_with[number] for number in members(removed)))))

    def _find_consequence(self, index: int, left: int) -> int | None:
        """What is ruled out if a source has only these candidates left; None if they can't meet it."""
        web = self._web
        source = self._sources[index]
        if isinstance(source, _Choice):
            if not left:
                return None
            return web.rivals(left) if left.bit_count() <= (_LARGEST_GROUP if source.need else 1) else 0
        web.board.spend(8)
        offered = tuple(web.values(left & web.in_cell[cell]) for cell in source.cells)
        if not all(offered):
            return 0  # The empty cell is the simpler contradiction.
        kept = fitting(web.board, source, offered)
        if not all(kept):
            return None
        lost = [(cell, had & ~has) for cell, had, has in zip(source.cells, offered, kept, strict=True) if had != has]
        return sum(web.in_cell[cell] & web.of_value[value] for cell, values in lost for value in members(values))


def forcing_chains(board: CandidateGrid) -> Iterator[Hint]:
    """The shortest that is found within the work."""
    web = _Web(board)
    search = _Forcing(web)
    likeliest_first = sorted(
        range(len(web.entries)), key=lambda number: web.in_cell[web.entries[number].cell].bit_count()
    )
    shortest = None
    with suppress(OutOfWorkError):
        for longest in _FORCING_LENGTHS:
            for target in likeliest_first:
                shortest = search.refute(target, len(shortest) - 2 if shortest else longest) or shortest
            if shortest:
                break
    if shortest:
        yield _forcing_hint(web, search, shortest)


def _forcing_hint(web: _Web, search: _Forcing, inferences: Sequence[_Inference]) -> Hint:
    """Each candidate is ruled out just before that is needed."""
    board = web.board
    sources = [(inference, inference.source) for inference in inferences if inference.source]
    needed = reduce(or_, (search.candidates_of(source) & ~inference.left for inference, source in sources))
    links = []
    told = 0
    earlier: list[Elimination] = []
    for inference, source in sources:
        lost = search.candidates_of(source) & ~inference.left
        for cause in inferences:
            if not isinstance(cause.source, Sum):
                links += _weak_links(web, cause.left, cause.removes & lost & ~told)
        told |= lost
        if isinstance(source, Sum):
            links.append(_link_by_sum(web, source, inference.left, inference.removes & needed))
            earlier += board.gone(source.cells)
        else:
            outcome = (
                f"As {web.deny(lost)}, {web.affirm(inference.left)}" if inference.left else "None of those is left"
            )
            sentence = f"{web.state(source)}. {outcome}."
            links.append(Link(True, web.listed(lost), web.listed(inference.left), web.region(source), sentence))
            earlier += web.gone(source)

    supposed = inferences[0].left
    ((cell, value),) = web.listed(supposed)
    concerned = tuple(dict.fromkeys(entry for link in links for entry in link.start + link.end))
    return Hint(
        technique="forcing chain",
        look=f"Try out {board.symbol(value)} at {board.spell_out(cell)}, and see what follows.",
        region=(cell,),
        reason=f"Suppose that {web.affirm(supposed)}. The chain then ends in a contradiction, so {web.deny(supposed)}.",
        cells=tuple(sorted({entry.cell for entry in concerned})),
        rule_out=(Elimination(cell, bit_of(value)),),
        candidates=concerned,
        links=tuple(links),
        earlier=tuple(earlier),
    )


def _weak_links(web: _Web, right: int, wrong: int) -> list[Link]:
    """One within the node's own cell, and one to other cells."""
    own = wrong & web.in_cells(web.cells(right))
    return [web.weak_link(right, part, "As") for part in (own, wrong ^ own) if part]


def _link_by_sum(web: _Web, known: Sum, left: int, removed: int) -> Link:
    """A sum rules candidates out, as a weak link does, unless it is the contradiction."""
    offered = [web.values(left & web.in_cell[cell]) for cell in known.cells]
    outcome = "There is no way to do so"
    if removed:
        outcome = (
            f"Trying each way to do so rules out {web.board.name_candidates(as_eliminations(web.listed(removed)))}"
        )
    sentence = f"{state_sum(web.board, known, offered)} {outcome}."
    return Link(not removed, web.listed(left & ~removed), web.listed(removed), known.region, sentence)
