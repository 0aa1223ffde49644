"""Browser tabs, and a network between them and the pages that a test can cut."""

import threading
import time

from selenium.common.exceptions import WebDriverException
from werkzeug.serving import WSGIRequestHandler


class Tab:
    def until(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        while not self.holds(condition):
            assert time.monotonic() < deadline, (condition, self.run("document.body.innerText"))
            time.sleep(0.05)

    def holds(self, condition):
        try:
            return self.run(f"document.readyState === 'complete' && Boolean({condition})")
        except self.interrupted:  # by a page that was loading
            return False

    def says(self, text, where="main"):
        self.until(f"document.querySelector({where!r})?.innerText.includes({text!r})")

    def has(self, label, text):
        self.until(f"document.getElementById('answer-{label}')?.value === {text!r}")

    def saves(self, label, text):
        self.type(f"#answer-{label}", text)
        self.says("Draft saved", "#saved")

    def asks_before_closing(self):
        return not self.run("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


class ChromiumTab(Tab):
    from playwright.sync_api import Error as interrupted

    def __init__(self, context):
        page = self.page = context.new_page()
        self.go, self.run, self.close = page.goto, page.evaluate, page.close
        self.click, self.reload, self.back = page.click, page.reload, page.go_back

    def type(self, selector, text):
        self.page.locator(selector).press_sequentially(text)


class FirefoxTab(Tab):
    interrupted = WebDriverException

    def __init__(self, driver):
        driver.switch_to.window(driver.window_handles[0])
        driver.switch_to.new_window("tab")
        self._driver, self._handle = driver, driver.current_window_handle

    @property
    def driver(self):
        self._driver.switch_to.window(self._handle)
        return self._driver

    def go(self, address):
        self.driver.get(address)

    def run(self, script):
        return self.driver.execute_script(f"return {script}")

    def find(self, selector):
        self.run(f"document.querySelector({selector!r}).scrollIntoView({{block: 'center'}})")
        return self.driver.find_element("css selector", selector)

    def type(self, selector, text):
        self.find(selector).send_keys(text)

    def click(self, selector):
        self.find(selector).click()

    def reload(self):
        self.driver.refresh()

    def back(self):
        self.driver.back()

    def close(self):
        self.driver.close()


class Network:
    """Stands between the browser and the pages. It can cut off saves, or hold back one reply."""

    def __init__(self, site):
        self.site, self.is_cut, self.hangs = site, False, False
        self.over = threading.Event()

    def __call__(self, environ, start_response):
        if self.is_cut and environ["REQUEST_METHOD"] == "POST":
            start_response("502 Bad Gateway", [("Content-Length", "0")])
            return []
        body = self.site.app(environ, start_response)
        if self.hangs and environ["REQUEST_METHOD"] == "POST":
            self.hangs = False
            self.over.wait()
        return body


class Silent(WSGIRequestHandler):
    def log(self, *_):
        pass
