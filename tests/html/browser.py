"""Headless Chromium, driven over the DevTools pipe, which needs no driver, no port and no Python package."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--remote-debugging-pipe"]


class Browser:
    def __init__(self) -> None:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser") or "chromium"
        self.profile = tempfile.mkdtemp()
        flags = [*FLAGS, f"--user-data-dir={self.profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # Chromium reads descriptor 3 and writes descriptor 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", chromium,
                                         *flags, "about:blank"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread = b""
        self.last_id = 0
        self.session: dict[str, str] = {}
        self.events: list[Any] = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.process.communicate(timeout=60)  # It leaves when its pipe closes.
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            if not more:
                raise RuntimeError("Chromium did not start, or has died")
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: object) -> Any:
        assert self.process.stdin
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: Path, width: int = 1280, scheme: str = "light") -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=1400, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()
        self.settle()

    def value(self, script: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def settle(self) -> None:
        self.value("(async () => { for (let i = 0; i < 3; ++i) await new Promise(requestAnimationFrame); })()")

    def each(self, selector: str, expression: str = "e.textContent") -> list[Any]:
        return list(self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})"))

    def text(self, selector: str) -> str:
        return "\n".join(self.each(selector))

    def click(self, selector: str, x: float = 0.5, y: float = 0.5) -> None:
        """With the mouse, at these shares of the width and the height."""
        box = self.value(f"{{ const e = document.querySelector({json.dumps(selector)});"
                         "e.scrollIntoView({block: 'center'}); e.getBoundingClientRect().toJSON() }")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + x * box["width"], y=box["y"] + y * box["height"])
        self.settle()

    def enter(self, selector: str, value: object) -> None:
        self.each(selector, f"(e.value = {json.dumps(value)}, "
                            "['input', 'change'].map(name => e.dispatchEvent(new Event(name))))")
        self.settle()

    def download(self, selector: str, folder: Path) -> str:
        self.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        self.click(selector)
        while not any(progress["state"] != "inProgress" for progress in self.seen("Page.downloadProgress")):
            self.receive()
        return (folder / str(self.seen("Page.downloadWillBegin")[0]["suggestedFilename"])).read_text("utf-8-sig")

    def complaints(self) -> list[Any]:
        return [*self.seen("Runtime.exceptionThrown"), *self.seen("Runtime.consoleAPICalled"),
                *self.seen("Log.entryAdded")]

    def requests(self) -> list[str]:
        urls = [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith("data:")]
