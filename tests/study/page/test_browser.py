"""The page, driven in a real browser."""

import time

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from cpsolve import digit, magic
from cpsolve.magic.watching import propagation

SLIDER_END = 10**9
TIMEOUT_SECONDS = 30  # only a failing test reaches it


def test_the_three_searches_step_skip_and_end_on_the_answer(open_page):
    tab = open_page(magic.watch(range(1, 10)))
    assert tab.get_texts(".total") == ["of 187,768 nodes", "of 2,605 nodes", "of 4 nodes"]
    tab.press_keys(*[Keys.RIGHT] * 4, Keys.LEFT)
    assert "row 1 is 1 + 2 + 3 = 6, not 15" in tab.get_texts(".sentence")[1]
    assert tab.get_texts("section:nth-child(3) s") == ["2", "3", "4"] * 2

    tab.set_slider_value(1)
    tab.click("#skip")
    assert tab.get_texts(".guess") == ["2", "2", "2"]
    assert tab.get_texts(".nodes") == ["109,602", "1,410", "2"]

    tab.set_slider_value(SLIDER_END)
    assert tab.get_texts(".answer") == list("276951438") * 3
    assert tab.get_texts(".nodes") == ["187,768", "2,605", "4"]


def test_the_others_can_be_brought_to_the_same_first_cells(open_page):
    tab = open_page(magic.watch(range(1, 17)))
    assert tab.get_texts(".total")[:2] == ["of 219,821,703,751 nodes", "of 7,279,527 nodes"]
    tab.driver.execute_script("""
        while (!document.querySelectorAll(".sentence")[2].textContent.startsWith("Guess x21"))
            document.querySelectorAll(".buttons .step")[2].click();
    """)
    tab.click("section:nth-child(3) .line-up")
    assert tab.get_texts("section:nth-child(2) .cell:not(.sum, .empty)")[:4] == [
        "1",
        "2",
        "15",
        "16",
    ]


def test_a_line_up_goes_to_the_same_guess_and_the_slider_keeps_the_distances(open_page):
    tab = open_page(magic.watch(range(1, 10)))
    tab.set_slider_value(3)
    tab.click("section:nth-child(2) .line-up")
    assert tab.get_texts(".sentence")[2] == "Guess x11 = 1."
    tab.set_slider_value(2)
    assert tab.get_texts(".nodes") == ["2", "2", "0"]


def test_the_keys_do_what_the_footer_says(open_page):
    tab = open_page(magic.watch(range(1, 10)))
    tab.evaluate_script(
        "window.setInterval = window.setTimeout = () => 1"
    )  # so that Play takes no step
    tab.press_keys(Keys.DOWN)
    assert tab.get_slider_value() == 0
    tab.press_keys("s")
    assert tab.get_texts(".guess") == ["1", "1", "1"]
    tab.click("#step")
    tab.press_keys(" ")
    assert (tab.get_slider_value(), tab.get_texts("#play")) == (2, ["Pause"])
    tab.press_keys(" ")
    tab.press_keys(Keys.HOME)
    assert tab.get_texts(".nodes") == ["0", "0", "0"]


def test_after_the_browsers_back_the_slider_and_the_panels_agree(open_page):
    tab = open_page(magic.watch(range(1, 10)))
    tab.set_slider_value(5)
    tab.driver.get("about:blank")
    tab.driver.back()
    assert str(tab.get_slider_value()) == tab.get_texts(".nodes")[0]


SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("body *:not(script, title)")]
    .filter(each => each.checkVisibility() && !each.children.length && each.textContent.trim())
    .map(each => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)))"""
OVERFLOWS = """[...document.querySelectorAll(".cell")]
    .some(cell => cell.scrollWidth > cell.clientWidth + 2)"""


@pytest.mark.parametrize("numbers", [range(10**8, 10**8 + 9), range(1, 17), range(1, 26)])
def test_no_text_is_under_10_px_and_no_button_moves(open_page, monkeypatch, numbers):
    monkeypatch.setattr(propagation, "MOST_GUESSES", 3)
    tab = open_page(magic.watch(numbers))
    button = tab.find_element("section:nth-child(3) .step")
    for width in (390, 1280):
        tab.set_viewport(width, 3000)
        tab.press_keys(Keys.HOME)
        expected_rectangle = button.rect
        for _ in range(4):
            button.click()
            assert tab.evaluate_script(SMALLEST_TEXT) >= 10
            assert not tab.evaluate_script(OVERFLOWS)
            assert button.rect == expected_rectangle


def test_play_goes_on_until_it_is_paused(open_page):
    tab = open_page(magic.watch(range(1, 10)))
    tab.click("#play")
    WebDriverWait(tab.driver, TIMEOUT_SECONDS).until(lambda _: tab.get_slider_value() >= 2)
    tab.click("#play")
    paused_value = tab.get_slider_value()
    time.sleep(1.5)  # longer than two steps
    assert tab.get_slider_value() == paused_value


def test_a_phone_needs_no_sideways_scrolling_and_dark_is_dark(open_page):
    page = magic.watch([10**8 + i for i in range(16)])
    tab = open_page(page)
    tab.set_viewport(360, 700)
    tab.press_keys(Keys.RIGHT)
    root = tab.find_element("html")
    assert root.get_property("scrollWidth") == root.get_property("clientWidth") <= 360
    assert (
        tab.evaluate_script("getComputedStyle(document.body).backgroundColor") == "rgb(13, 17, 23)"
    )


def test_a_users_name_stays_text(open_page):
    name = "</script><img src=x onerror=alert(1)>"

    def rules(model, x):
        model.add(x[0][0] > 7).with_name(name)

    tab = open_page(magic.watch(range(1, 10), rules=rules))
    tab.press_keys(Keys.RIGHT)
    assert tab.get_texts(".sentence")[2].startswith(name)
    assert tab.get_texts("img") == []
    assert "cannot take your rules" in tab.get_texts(".note")[0]


def test_the_repair_loop_ends_on_the_marked_answer(open_page):
    tab = open_page(digit.watch("** ** ***"))
    tab.set_slider_value(SLIDER_END)
    assert "** ** 1*1 has exactly one solution:\n11 × 11 = 121" in tab.get_texts(".sentence")[0]
    assert (tab.get_texts(".edited"), tab.get_texts(".nodes")) == (["1", "1"], ["193"])
