"""The verdict's buttons, and what stands in the board's place when none was found.

All that the window makes of the pipeline's advice is in `Rescue._advice`.
"""

from collections.abc import Iterator
from functools import cached_property, partial

from inspector.features.rescue.fixing import FixDialog
from inspector.features.rescue.placing import PlacingDialog, corners_setting
from inspector.features.rescue.verdict import OverridesBar, Verdict
from inspector.state.runs import Shown
from inspector.ui.desk import Desk, Feature
from inspector.ui.messages import Offer, OfferButtons
from inspector.ui.widgets import configured, follow, hbox, holding, set_bold, vbox
from pipeline.core.concerns import Advice
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.core.trust import assess
from pipeline.registry import GAMES
from pipeline.tuning.fixes import is_mended

_TEACH = "Teach It as a Form or Diagram"
_MOST_OFFERS = 3  # More would not fit in the banner.
_MOST_OTHER_GAMES = 2  # The toolbar lists them all.


class Rescue(Feature):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.banner = Verdict(self.session, self._offers)
        self.overrides = OverridesBar(self.session)
        self.remedies = configured(OfferButtons(vbox()), objectName="remedies", accessibleName="What to try")
        self.no_board = holding(vbox(None, hbox(None, self.remedies, None), None))
        follow(self.no_board, self._offer_remedies, self.session.ran)

    @cached_property
    def dialog(self) -> PlacingDialog:
        return PlacingDialog(self.desk)

    @cached_property
    def fixes(self) -> FixDialog:
        return FixDialog(self.desk)

    @property
    def can_fix(self) -> bool:
        """A player's mistake, or a wrong correction, is nothing that a setting could mend."""
        shown = self.session.picture
        return shown is not None and not shown.visiting and not is_mended(shown.trace)

    def find_a_fix(self) -> None:
        self.session.when_read(lambda: self.fixes.search(self.session.picture) if self.session.picture else None)

    @property
    def has_failed(self) -> bool:
        return self.session.picture is not None and self.session.reading is None

    @property
    def can_place(self) -> bool:
        return self.session.picture is not None and bool(corners_setting(self.session.picture.trace.game))

    def place(self) -> None:
        if self.can_place:
            self.dialog.begin()

    def _advice(self, shown: Shown) -> list[Offer]:
        """Placing the board has a button of its own."""
        corners = corners_setting(shown.trace.game)
        return [Offer(one.title, partial(self._follow, one)) for one in shown.trace.advice if one.show != corners]

    def _follow(self, advice: Advice) -> None:
        if advice.settings or advice.game:
            now = self.editor.now
            self.editor.change(game=advice.game or now.game, settings={**now.settings, **advice.settings})
        elif "." in advice.show:
            self.selection.show_setting(advice.show)
        else:
            self.selection.show_stage(advice.show)

    def _offers(self) -> list[Offer]:
        shown = self.session.still  # A frame's message would change faster than one could click.
        if shown and shown.advice:
            return [Offer(shown.advice.title, partial(self._follow, shown.advice))]
        if shown is None or shown.trace.refused:  # The remedies have that advice.
            return []
        offers = self._advice(shown)
        if self.can_fix and shown.reading and not assess(shown.reading).allows_answer:
            offers.insert(0, Offer("Find a Fix", self.find_a_fix))
        if _needs_teaching(shown):
            offers.insert(0, Offer(_TEACH, self.desk.actions["teach"].trigger))
        if self.can_place and _may_be_misplaced(shown):
            offers.insert(_MOST_OFFERS - 1, Offer("Place Board", self.place))
        return offers[:_MOST_OFFERS]

    def _offer_remedies(self) -> None:
        shown = self.session.picture
        self.remedies.offer(list(self._remedies(shown)) if shown else [])
        for index, made in enumerate(self.remedies.buttons.values()):
            set_bold(made, index == 0)

    def _remedies(self, shown: Shown) -> Iterator[Offer]:
        """The likeliest first."""
        failed = shown.trace.steps[-1].stage.name
        for advice in shown.trace.advice if shown.trace.refused else ():
            yield Offer(advice.title, partial(self._follow, advice), "check")
        if self.can_fix:
            yield Offer("Find a Fix", self.find_a_fix, "wrench-outline")
        if self.can_place:
            yield Offer("Place Board", self.place, "vector-square")
        yield Offer(_TEACH, self.desk.actions["teach"].trigger, "school-outline")
        yield Offer(
            f"See Where It Failed: {failed.capitalize()}", partial(self.selection.show_stage, failed), "magnify"
        )
        if shown.snapshot.settings:
            yield Offer("Reset All Settings", partial(self.editor.change, settings={}), "restore")
        others = [name for name in GAMES if name != shown.trace.game.name]
        for name in others[:_MOST_OTHER_GAMES]:
            yield Offer(f"Read It as {name.capitalize()}", partial(self.editor.change, game=name), "swap-horizontal")


def _needs_teaching(shown: Shown) -> bool:
    """Whether a grid that was read untaught is in doubt, as a form's boxes are when they are taken for letters."""
    teaching = shown.trace.game.teaching
    is_untaught = teaching is not None and teaching.is_of_any_grid and EXAMPLES_SETTING not in shown.snapshot.settings
    return is_untaught and shown.reading is not None and bool(shown.reading.board.doubtful)


def _may_be_misplaced(shown: Shown) -> bool:
    """A wrong outline often shows only as a board that has no answer. With no board at all, the remedies offer it."""
    if shown.reading is None:
        return False
    board = shown.reading.board
    kinds = {concern.kind for concern in board.concerns} - {"wrong_correction"}  # The board had one until then.
    return "layout" in kinds or (bool(kinds) and not board.has_answer() and not board.is_finished())
