"""Headless Chromium, driven through its debugging pipe: no port, no driver and no download."""

import base64
import itertools
import json
import subprocess
from contextlib import contextmanager

# Chromium reads commands from descriptor 3 and answers on 4.
_PIPED = 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1 </dev/null'
_FLAGS = "--headless --no-sandbox --disable-gpu --disable-background-networking --remote-debugging-pipe"
_SHOWN = """new Promise((done) => {
  const root = document.documentElement;
  const look = () => root.dataset.showing === location.hash ? done() : setTimeout(look, 5);
  look();
})"""


class Tab:
    def __init__(self, process):
        self._process, self._ids, self._buffer, self._session = process, itertools.count(1), b"", {}
        self.events = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.send("Page.setLifecycleEventsEnabled", enabled=True)

    def _next(self):
        while b"\0" not in self._buffer:
            read = self._process.stdout.read1()
            assert read, "Chromium has gone"
            self._buffer += read
        message, _, self._buffer = self._buffer.partition(b"\0")
        message = json.loads(message)
        self.events += [message] * ("method" in message)
        return message

    def send(self, method, **params):
        request = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._next()).get("id") != request["id"]:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def run(self, script):
        reply = self.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def open(self, path, width=1280, height=800, scheme="light"):
        self.events.clear()
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        self.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        loaded = {"loaderId": self.send("Page.navigate", url=path.as_uri())["loaderId"], "name": "load"}
        while not any(loaded.items() <= each.items() for each in self.heard("Page.lifecycleEvent")):
            self._next()
        self.run(_SHOWN)

    def heard(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def go(self, address):
        self.run(f"location.hash = {json.dumps(address)}; {_SHOWN}")

    def follow(self, selector, text=""):
        """Click the first such link on the page that holds the text."""
        links = f"[...document.querySelectorAll({json.dumps('.page:not([hidden]) ' + selector)})]"
        self.run(f"{links}.find((a) => a.textContent.includes({json.dumps(text)})).click(); {_SHOWN}")

    def press(self, key, code):
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)
        self.run(_SHOWN)

    def texts(self, selector=""):
        found = f"document.querySelectorAll({json.dumps('.page:not([hidden]) ' + selector)})"
        return self.run(f"[...{found}].map((each) => each.innerText)")

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))

    @property
    def complaints(self):
        """Exceptions, breaches of the page's policy, dialogs, and requests that leave the file."""
        requests = [each["request"]["url"] for each in self.heard("Network.requestWillBeSent")]
        kinds = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        outward = [url for url in requests if not url.startswith(("file:", "data:"))]
        return outward + [event for kind in kinds for event in self.heard(kind)]


@contextmanager
def chromium(program, profile):
    command = ["sh", "-c", _PIPED, "sh", program, *_FLAGS.split(), f"--user-data-dir={profile}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()
