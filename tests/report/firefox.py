"""Real Firefox, driven by its Marionette protocol on 127.0.0.1, with no other host within its reach."""

import base64
import json
import os
import socket
import subprocess

from tests.report.browser import DESK, Page

_NAMED = {
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "Delete": "\ue017",
    "Backspace": "\ue003",
    **{f"F{n}": chr(0xE030 + n) for n in (2, 4, 8, 9)},
}
_SHIFT, _CONTROL = "\ue008", "\ue009"
_OFF = """
    app.normandy.enabled app.update.auto browser.newtabpage.enabled browser.region.update.enabled
    browser.safebrowsing.downloads.enabled browser.safebrowsing.malware.enabled browser.search.update
    browser.safebrowsing.phishing.enabled browser.download.alwaysOpenPanel browser.topsites.contile.enabled
    datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled
    datareporting.usage.uploadEnabled dom.push.connection.enabled extensions.getAddons.cache.enabled
    extensions.systemAddon.update.enabled extensions.update.enabled media.gmp-manager.updateEnabled
    network.captive-portal-service.enabled network.connectivity-service.enabled network.prefetch-next
    toolkit.telemetry.enabled toolkit.telemetry.unified
"""
_SETTINGS = dict.fromkeys(_OFF.split(), False) | {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "browser.startup.page": 0,
    "browser.download.folderList": 2,
    "marionette.port": 0,
}


class Firefox(Page):
    def __init__(self, program, folder):
        self.downloads, profile, self.sent = folder / "downloads", folder / "profile", 0
        for each in (self.downloads, profile):
            each.mkdir(parents=True)
        settings = _SETTINGS | {"browser.download.dir": str(self.downloads)}
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
        (profile / "user.js").write_text("".join(lines))
        self.process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={"PATH": os.environ["PATH"], "HOME": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.errors, self.opened, chosen = [], False, profile / "MarionetteActivePort"
        try:
            port = int(self.until(lambda: chosen.exists() and chosen.read_text()))
            self.link = socket.create_connection(("127.0.0.1", port), timeout=120)
            self.replies = self.link.makefile("rb")
            self._reply()
            self.call("WebDriver:NewSession")
        except BaseException:
            self.process.kill()
            raise

    def _reply(self):
        length = b"".join(iter(lambda: self.replies.read(1).replace(b":", b""), b""))
        assert length, "Firefox stopped"
        return json.loads(self.replies.read(int(length)))

    def call(self, command, **params):
        self.sent += 1
        message = json.dumps([0, self.sent, command, params]).encode()
        self.link.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._reply()
        assert not error, error
        return result.get("value", result) if isinstance(result, dict) else result

    def value(self, expression):
        return self.call(
            "WebDriver:ExecuteScript",
            script="return eval(arguments[0])",
            args=[expression],
            sandbox="default",
        )

    def start_afresh(self, path, size=DESK):
        """Its window is never narrower than about 500 pixels, which still gets the layout of a phone."""
        if self.opened:
            self.value("localStorage.clear()")
        self.opened = True
        self.call("WebDriver:SetWindowRect", width=size[0], height=size[1])
        self.call("WebDriver:Navigate", url=path.as_uri())
        self.until(lambda: self.value("document.getElementById('unstarted').hidden"))

    def _perform(self, source, actions):
        self.call("WebDriver:PerformActions", actions=[{"id": source["type"], **source, "actions": actions}])

    def press(self, *keys, control=False):
        def pressing(key, *within):
            return [{"type": "keyDown", "value": key}, *within, {"type": "keyUp", "value": key}]

        actions = []
        for key in keys:
            actions += (
                pressing(_SHIFT, *pressing(key))
                if key.isupper() and key not in _NAMED
                else pressing(_NAMED.get(key, key))
            )
        self._perform({"type": "key"}, pressing(_CONTROL, *actions) if control else actions)

    def click(self, selector, times=1):
        x, y = map(round, self.middle_of(selector))
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * times
        self._perform({"type": "pointer"}, [{"type": "pointerMove", "x": x, "y": y}, *presses])
        self.call("WebDriver:ReleaseActions")

    tap = click

    def resume(self, path):
        (chooser,) = self.call("WebDriver:FindElement", using="id", value="file").values()
        self.call("WebDriver:ElementSendKeys", id=chooser, text=str(path))
        self.until(lambda: f"“{path.name}”" in self.text)

    def picture(self, path):
        path.write_bytes(base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False, hash=False)))

    def close(self):
        self.replies.close()
        self.link.close()
        self.process.terminate()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
