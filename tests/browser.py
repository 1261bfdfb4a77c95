"""Headless Chromium, driven through ChromeDriver's WebDriver protocol."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from system_tools import require_tools

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1440,900",
]


class Browser:
    def __init__(self, port, profile):
        self._port, self._session = port, ""
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses root.
        flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * is_root]
        options = {"binary": shutil.which("chromium"), "args": flags}
        capabilities = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}}
        self._session = "/" + self.send("", {"capabilities": {"alwaysMatch": capabilities}})["sessionId"]

    def send(self, path, body=None, method="POST"):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=120)
        try:
            connection.request(method, f"/session{self._session}{path}", None if body is None else json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    def open(self, path):
        self.send("/url", {"url": path.as_uri()})

    def evaluate(self, expression, *arguments):
        return self.send("/execute/sync", {"script": f"return {expression}", "args": arguments})

    def wait_for(self, expression):
        deadline = time.monotonic() + 30
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, f"{expression} never became true: {self.errors()}"
            time.sleep(0.01)

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector)

    def _element(self, selector):
        (reference,) = self.send("/element", {"using": "css selector", "value": selector}).values()
        return reference

    def click(self, selector):
        self.send(f"/element/{self._element(selector)}/click", {})

    def type(self, selector, text):
        self.send(f"/element/{self._element(selector)}/value", {"text": text})

    def click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.send("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]})

    def press(self, key):
        """Sends a key to whatever has the focus."""
        steps = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.send("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": steps}]})

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("/goog/cdp/execute", {"cmd": "Emulation.setDeviceMetricsOverride", "params": metrics})

    def box(self, selector):
        return self.evaluate("document.querySelector(arguments[0]).getBoundingClientRect()", selector)

    def screenshot(self):
        return base64.b64decode(self.send("/screenshot", method="GET"))

    def errors(self):
        """What the console has logged since the last call."""
        return [entry["message"] for entry in self.send("/se/log", {"type": "browser"})]


@contextmanager
def chromium(profile):
    require_tools("chromium", "chromedriver")
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            started = (re.search(r"started successfully on port (\d+)", line) for line in driver.stdout)
            browser = Browser(int(next(filter(None, started))[1]), profile)
            try:
                yield browser
            finally:
                browser.send("", method="DELETE")
        finally:
            driver.terminate()
