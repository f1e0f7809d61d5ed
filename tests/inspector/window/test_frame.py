"""The parts of the frame that features build on: icons, the toolbar, the banner and the keypad."""

from functools import partial

import pytest

from inspector.ui import icons
from inspector.ui.cells import Keypad
from inspector.ui.icons import icon
from inspector.ui.messages import Banner, Offer
from tests.inspector.mouse import LEFT, button_for, lay_out


def test_an_icon_that_does_not_exist_is_an_error(qapp):
    with pytest.raises(KeyError, match="no-such"):
        icon("no-such")


def test_where_the_system_refuses_the_icons_font_the_window_opens_with_words(open_window, monkeypatch, request):
    for cached in (icons.icon, icons._font):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)
    monkeypatch.setattr("PySide6.QtGui.QFontDatabase.addApplicationFontFromData", lambda _data: -1)
    window = open_window()
    window.features.playing.page.keypad.offer((".", "1"))
    assert window.features.playing.page.keypad.keys["."].text() == "Del"
    undo = button_for(window, "undo")
    assert (undo.icon().isNull(), undo.text()) == (True, "Undo")


def test_a_narrow_toolbar_drops_words_and_no_button(open_window):
    window = open_window()
    for width, all_have_words in ((800, False), (1340, True)):
        window.resize(width, 700)
        lay_out(window)
        buttons = [button_for(window, name) for name in ("open", "compare", "inspect")]
        has_words = [button.width() > 50 for button in buttons]
        assert window.width() == width and has_words[-1] and all(has_words) == all_have_words
        assert all(button.visibleRegion().boundingRect() == button.rect() for button in buttons)


def test_the_banner_keeps_its_height_until_it_is_unfolded_and_carries_buttons(qtbot):
    banner = Banner()
    qtbot.addWidget(banner)
    banner.setFixedWidth(380)
    banner.show()
    banner.say("ok", "Solved.")
    height = banner.height()
    assert not banner.more.isVisible()

    done = []
    for age in ("old", "new"):
        banner.say("check", "There is a great deal to say. " * 12, [Offer("Mend", partial(done.append, age))])
    qtbot.mouseClick(banner.offers.buttons["Mend"], LEFT)
    assert banner.height() == height and done == ["new"]

    qtbot.mouseClick(banner.more, LEFT)
    assert banner.height() > height


def test_the_keypad_offers_any_tokens_and_marks_only_what_it_is_told(qtbot):
    keypad = Keypad()
    qtbot.addWidget(keypad)
    keypad.offer([".", "1", "2"])
    keypad.offer(["e", "A", "&"])
    keypad.mark("A")
    pressed = []
    keypad.pressed.connect(pressed.append)
    for key in keypad.keys.values():
        qtbot.mouseClick(key, LEFT)
    assert pressed == ["A", "&", "e"]
    assert [token for token, key in keypad.keys.items() if key.isChecked()] == ["A"]
