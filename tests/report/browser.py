"""Real Chromium, driven over a pipe, with every host name and address made unreachable.

`Page` is what it shares with Firefox.
"""

import base64
import json
import os
import select
import subprocess
import time

_NAMED = {
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Enter": 13,
    "Escape": 27,
    "Delete": 46,
    "Backspace": 8,
    **{f"F{n}": 111 + n for n in (2, 4, 8, 9)},
}
_FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"),
)


DESK, PHONE = (1366, 768), (390, 664)


class Page:
    def until(self, condition):
        deadline = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < deadline, self.errors
            time.sleep(0.05)
        return found

    @property
    def text(self):
        return self.value("document.body.innerText")

    def middle_of(self, selector):
        """Once it has come to rest: a box that takes the focus is scrolled to a moment later."""
        earlier = None
        while (now := self._middle(selector)) != earlier:
            earlier = now
            time.sleep(0.1)
        return now

    def _middle(self, selector):
        return self.value(
            f"{{ const it = document.querySelector({json.dumps(selector)});"
            "it.scrollIntoView({block: 'nearest'});"
            "const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }"
        )

    def shows(self, selector):
        """Whether its middle is on the screen, with nothing over it."""
        return self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].some((it) => {{"
            "const box = it.getBoundingClientRect();"
            "return it.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)) })"
        )

    def save(self):
        for earlier in self.downloads.glob("*.json"):
            earlier.unlink()
        self.click("#save")
        return self.until(lambda: [p for p in self.downloads.glob("*.json") if p.stat().st_size])[0]


class Browser(Page):
    def __init__(self, program, folder, *flags):
        self.downloads = folder / "downloads"
        self.downloads.mkdir(parents=True, exist_ok=True)
        # Chromium wants the pipe as descriptors 3 and 4.
        moved = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        command = [*moved, program, *_FLAGS, *flags, f"--user-data-dir={folder / 'profile'}"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.events, self.sent, self.session = b"", [], 0, None
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))

    def call(self, method, **params):
        self.sent += 1
        to_page = self.session and not method.startswith(("Browser.", "Target."))
        message = {"id": self.sent, "method": method, "params": params}
        self.process.stdin.write(
            json.dumps(message | ({"sessionId": self.session} if to_page else {})).encode() + b"\0"
        )
        while True:
            while b"\0" not in self.unread:
                assert select.select([self.process.stdout], [], [], 120)[0], f"no answer to {method}"
                more = os.read(self.process.stdout.fileno(), 1 << 20)
                assert more, "Chromium stopped"
                self.unread += more
            line, self.unread = self.unread.split(b"\0", 1)
            reply = json.loads(line)
            if reply.get("id") == self.sent:
                assert "error" not in reply, reply
                return reply["result"]
            self.events.append(reply)

    def open(self, path, size=DESK):
        """In a new tab."""
        self.target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        for domain in ("Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        touch = size == PHONE
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": touch}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch)
        self.call("Page.navigate", url=path.as_uri())
        self.until(lambda: self.value("document.getElementById('unstarted')?.hidden"))

    def start_afresh(self, path, size=DESK):
        """In the only tab, with nothing remembered."""
        if self.session:
            self.value("localStorage.clear()")
            self.call("Target.closeTarget", targetId=self.target)
        self.open(path, size)

    @property
    def errors(self):
        return self.heard("Runtime.exceptionThrown")

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def press(self, *keys, control=False, **more):
        for key in keys:
            code = (
                {"windowsVirtualKeyCode": _NAMED[key]} if key in _NAMED else {} if control else {"text": key}
            )
            for kind in ("keyDown", "keyUp"):
                self.call(
                    "Input.dispatchKeyEvent",
                    type=kind,
                    key=key,
                    modifiers=2 * control + 8 * (key.isupper() and key not in _NAMED),
                    **code,
                    **more,
                )

    def click(self, selector, times=1):
        x, y = self.middle_of(selector)
        for count in range(1, times + 1):
            for kind in ("mousePressed", "mouseReleased"):
                self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=count)

    def tap(self, selector):
        x, y = self.middle_of(selector)
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def resume(self, path):
        chooser = self.call("Runtime.evaluate", expression="document.getElementById('file')")["result"]
        self.call("DOM.setFileInputFiles", files=[str(path)], objectId=chooser["objectId"])
        self.until(lambda: f"“{path.name}”" in self.text)

    def picture(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def close(self):
        if self.process.poll() is None:
            self.process.stdin.write(b'{"id": 0, "method": "Browser.close"}\0')
            try:
                self.process.communicate(timeout=30)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.communicate()
