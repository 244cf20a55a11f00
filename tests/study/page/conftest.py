"""A browser tab, driven by Selenium: Chromium, and in a thorough run Firefox too."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests import depth

DEFAULT_VIEWPORT = (1280, 720)


def find_program(*names):
    """Return the path of the first program that is installed. A thorough run requires one."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if depth.is_thorough else pytest.skip)(f"{names[0]} is not on the PATH")


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium", "chromium-browser")
    options.enable_bidi = True
    for flag in ("--headless", "--disable-background-networking", "--disable-component-update"):
        options.add_argument(flag)
    options.add_argument("--blink-settings=preferredColorScheme=0")  # dark
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it
    return webdriver.Chrome(options, webdriver.ChromeService(find_program("chromedriver")))


def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox", "firefox-esr")
    options.enable_bidi = True
    options.add_argument("--headless")
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0)  # dark
    return webdriver.Firefox(options, webdriver.FirefoxService(find_program("geckodriver")))


@pytest.fixture(
    scope="module",
    params=[start_chromium, pytest.param(start_firefox, marks=depth.thorough_only)],
    ids=["chromium", "firefox"],
)
def driver(request):
    with request.param() as started_driver:
        yield started_driver


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def find_element(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def get_texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)"
        return self.driver.execute_script(script, selector)

    def evaluate_script(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def click(self, selector):
        self.find_element(selector).click()

    def press_keys(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def get_slider_value(self):
        return int(self.find_element("#slider").get_property("value"))

    def set_slider_value(self, value):
        """Move the slider to `value`, or to its end if `value` is larger."""
        script = """const slider = document.querySelector("#slider");
            slider.value = arguments[0];
            slider.dispatchEvent(new Event("input", { bubbles: true }));"""
        self.driver.execute_script(script, value)

    def set_viewport(self, width, height):
        viewport = {"width": width, "height": height}
        context = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=context, viewport=viewport)


@pytest.fixture
def open_page(driver, tmp_path):
    """Open a page, and fail if its script raises an error or it requests anything but itself."""
    errors, request_urls = [], []
    file = tmp_path / "page.html"
    error_handler = driver.script.add_javascript_error_handler(errors.append)
    request_handler = driver.network.add_event_handler(
        "before_request_sent", lambda event: request_urls.append(event["request"]["url"])
    )

    def open_in_tab(page):
        page.save(file)
        tab = Tab(driver)
        tab.set_viewport(*DEFAULT_VIEWPORT)
        driver.get(file.as_uri())
        return tab

    yield open_in_tab
    driver.script.remove_javascript_error_handler(error_handler)
    driver.network.remove_event_handler("before_request_sent", request_handler)
    assert errors == []
    assert set(request_urls) <= {file.as_uri()}
