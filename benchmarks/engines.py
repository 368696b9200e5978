"""WebKit and Firefox as the system installs them, driven by WebDriver's commands.

Playwright drives only its own patched builds of these two. WebKit's driver takes the commands over
HTTP; Firefox takes the same ones on a socket of its own (Marionette), so it needs no geckodriver.
Nothing is timed in them, so their optimising compilers are off, as in tests/browser/conftest.py.
"""

import base64
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.harness import DIRECT, IDLE, UNFINISHED, free_port, wait_for

PATIENCE = 90  # seconds
FIND = Path(__file__).with_name("find.js").read_text("utf-8")
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}


class Command(NamedTuple):
    method: str
    path: str
    in_marionette: str


NAVIGATE = Command("POST", "/url", "WebDriver:Navigate")
EXECUTE = Command("POST", "/execute/sync", "WebDriver:ExecuteScript")
ACT = Command("POST", "/actions", "WebDriver:PerformActions")
RESIZE = Command("POST", "/window/rect", "WebDriver:SetWindowRect")
SCREENSHOT = Command("GET", "/screenshot", "WebDriver:TakeScreenshot")


@dataclass
class Window:
    """A browser's one window. Clicks and keys are real input, not events made by a script."""

    send: Callable[[Command, Mapping[str, Any]], Any]

    def open(self, url: str) -> None:
        self.send(NAVIGATE, {"url": url})
        self.evaluate("noteErrors()")

    def evaluate(self, expression: str, *arguments: Any) -> Any:
        """The value of JavaScript that may use `arguments` and the functions of find.js."""
        return self.send(EXECUTE, {"script": f"{FIND}\nreturn {expression};", "args": arguments})

    def until(self, expression: str, *arguments: Any) -> Any:
        """Wait for a true value, and return it. Give up at once if the page shows an error."""
        deadline = time.monotonic() + PATIENCE
        while True:
            errors, value = self.evaluate(f"[errors(), {expression}]", *arguments)
            if value and not errors:
                return value
            if errors or time.monotonic() > deadline:
                cause = errors or f"The page reads: {self.evaluate('text()')}"
                raise RuntimeError(f"Waited in vain for {expression} with {arguments}. {cause}")
            time.sleep(0.1)

    def settle(self) -> None:
        """Wait until the page has been drawn once and no script is running."""
        drawn = "all('h1').length && all(arguments[0]).length && !all(arguments[1]).length"
        self.until(drawn, IDLE, UNFINISHED)

    def click(self, role: str, name: str) -> None:
        x, y = self.until("aim(...arguments)", role, name)
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press])

    def type(self, role: str, name: str, text: str) -> None:
        """Type over what a control holds. `text` may be the name of a key instead."""
        self.until("focusOn(...arguments)", role, name)
        keys = KEYS.get(text, text.replace("\t", KEYS["Tab"]))
        self._act("key", [{"type": way, "value": k} for k in keys for way in ("keyDown", "keyUp")])

    def resize(self, width: int, height: int) -> None:
        """Give the page, not the window around it, this size."""
        frame = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self.send(RESIZE, {"width": width + frame[0], "height": height + frame[1]})

    def screenshot(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self.send(SCREENSHOT, {"full": False})))

    def _act(self, device: str, actions: Sequence[Mapping[str, Any]]) -> None:
        self.send(ACT, {"actions": [{"type": device, "id": device, "actions": actions}]})


@contextmanager
def webkit(*, dark: bool = False) -> Iterator[Window]:
    """WebKitGTK on a virtual screen or, on a Mac, Safari in the system's theme."""
    port = free_port()
    root = f"http://127.0.0.1:{port}"

    def call(method: str, path: str, body: Mapping[str, Any]) -> Any:
        data = json.dumps(body).encode() if method == "POST" else None
        request = urllib.request.Request(root + path, data, method=method)
        try:
            with DIRECT.open(request, timeout=PATIENCE) as answer:
                return json.load(answer)["value"]
        except urllib.error.HTTPError as refusal:
            raise RuntimeError(f"WebKit: {refusal.read().decode()}") from None

    with ExitStack() as stack:
        if sys.platform == "darwin":
            driver = stack.enter_context(_running([_program("safaridriver"), "--port", str(port)]))
        else:
            settings = {
                "DISPLAY": stack.enter_context(_virtual_screen()),
                "GDK_BACKEND": "x11",
                "GTK_THEME": "Adwaita:dark" if dark else "Adwaita",
                "JSC_useFTLJIT": "0",
                "JSC_useOMGJIT": "0",
            }
            command = [_program("WebKitWebDriver"), f"--port={port}"]
            driver = stack.enter_context(_running(command, settings))
        if not wait_for(f"{root}/status", driver):
            raise RuntimeError("WebKit's driver did not start.")
        session = "/session/" + call("POST", "/session", {"capabilities": {}})["sessionId"]
        stack.callback(call, "DELETE", session, {})
        yield Window(lambda command, body: call(command.method, session + command.path, body))


@contextmanager
def firefox(*, dark: bool = False) -> Iterator[Window]:
    """Headless Firefox, with a new profile."""
    program = _program("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")
    port = free_port()
    settings = {
        "marionette.port": port,
        "network.proxy.type": 0,
        "javascript.options.wasm_optimizingjit": "false",
        "layout.css.prefers-color-scheme.content-override": 0 if dark else 1,
    }
    # In the home folder, since Ubuntu's Firefox is a snap, which cannot see /tmp.
    with tempfile.TemporaryDirectory(dir=Path.home(), prefix="elbo-lab-firefox-") as profile:
        lines = (f'user_pref("{name}", {value});\n' for name, value in settings.items())
        Path(profile, "user.js").write_text("".join(lines), "utf-8")
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
        with _running(command) as process, _connect(port, process) as line:
            stream = line.makefile("rb")

            def receive() -> Any:
                """A message is its length, a colon, and JSON."""
                length = b""
                while (digit := stream.read(1)).isdigit():
                    length += digit
                return json.loads(stream.read(int(length)))

            def call(name: str, body: Mapping[str, Any]) -> Any:
                message = json.dumps([0, 0, name, body]).encode()
                line.sendall(b"%d:%b" % (len(message), message))
                _, _, error, answer = receive()
                if error:
                    raise RuntimeError(f"Firefox: {error}")
                return (answer or {}).get("value")

            receive()  # its greeting
            call("WebDriver:NewSession", {})
            yield Window(lambda command, body: call(command.in_marionette, body))


ENGINES = {"webkit": webkit, "firefox": firefox}


def _program(*names: str) -> str:
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise RuntimeError(f"{names[0]} is missing. scripts/install_test_programs.sh installs it.")


@contextmanager
def _running(
    command: Sequence[str], env: Mapping[str, str] | None = None, output: int = subprocess.DEVNULL
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a program, and afterwards end it with all that it started."""
    with subprocess.Popen(
        command, env={**os.environ, **(env or {})}, stdout=output, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process(process.pid).children(recursive=True)
                for child in children:
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
            process.terminate()


@contextmanager
def _virtual_screen() -> Iterator[str]:
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x2200x24"]
    with _running(command, output=subprocess.PIPE) as screen:
        assert screen.stdout
        yield f":{int(screen.stdout.readline())}"


def _connect(port: int, process: subprocess.Popen[bytes]) -> socket.socket:
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), PATIENCE)
        time.sleep(0.1)
    raise RuntimeError("Firefox did not start.")
