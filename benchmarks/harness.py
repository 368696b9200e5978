"""A real server and a real browser, for benchmarks, browser tests and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import timeit
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from elbo_lab.site import ROOT

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # past any proxy
IDLE = "[data-testid=stApp][data-test-script-state=notRunning], body[data-version]"
UNFINISHED = """[data-testid=stSkeleton], .lab-plot:empty, .lab-view[data-busy],
    #text, #view:empty, body[aria-busy=true],
    [class*=st-key-view-]:not(:has(.lab-view))"""
"""What a page has while it is being drawn."""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(url: str, process: subprocess.Popen[bytes], seconds: float = 120) -> bool:
    """Wait until the process answers at the URL, and say whether it did."""
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), DIRECT.open(url, timeout=5):
            return True
        time.sleep(0.1)
    return False


@dataclass
class Server:
    url: str
    port: int
    process: subprocess.Popen[bytes]
    log_file: Path
    files: Path | None = None
    """Those of an exported site."""

    def page(self, name: str) -> str:
        """A page's address, as this host writes it."""
        return f"{self.url}/{name}/" if self.files else f"{self.url}/{name}"

    def log(self) -> str:
        return self.log_file.read_text("utf-8")

    def processes(self) -> list[psutil.Process]:
        main = psutil.Process(self.process.pid)
        return [main, *main.children(recursive=True)]

    def megabytes(self) -> float:
        """Memory of the server and its workers, shared pages counted once (PSS; Linux)."""
        return float(sum(process.memory_full_info().pss for process in self.processes())) / 1e6

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


@contextmanager
def serve(
    *flags: str,
    env: Mapping[str, str] | None = None,
    port: int | None = None,
    base: str = "",
    command: Sequence[str] = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")),
) -> Iterator[Server]:
    """Serve the app on loopback, from an empty folder, under the sub-path `base`."""
    port = port or free_port()
    command = [*command, f"--server.port={port}", f"--server.baseUrlPath={base}", *flags]
    with _running(command, env, port, base, "_stcore/health") as server:
        yield server


@contextmanager
def serve_exported(
    *flags: str, env: Mapping[str, str] | None = None, base: str = "~ada/course"
) -> Iterator[Server]:
    """Export the course, and serve it from a sub-path of the plainest of file servers."""
    port = free_port()
    with tempfile.TemporaryDirectory() as root:
        export = [sys.executable, "-m", "elbo_lab", "export", f"{root}/{base}", *flags]
        subprocess.run(export, env={**os.environ, **(env or {})}, cwd=root, check=True)
        command = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", root, str(port)]
        with _running(command, env, port, base, "") as server:
            server.files = Path(root, base)
            yield server


def serve_course(host: str, file: Path) -> AbstractContextManager[Server]:
    """Serve a course under /lab, as the "app" or as the "static" site."""
    start = serve if host == "app" else serve_exported
    return start(env={"ELBO_LAB_COURSE": str(file)}, base="lab")


@contextmanager
def _running(
    command: Sequence[str], env: Mapping[str, str] | None, port: int, base: str, health: str
) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        process = subprocess.Popen(
            command, env={**os.environ, **(env or {})}, cwd=folder, stdout=log, stderr=log
        )
        url = f"http://localhost:{port}/{base}".rstrip("/")
        server = Server(url, port, process, Path(log.name))
        try:
            if not wait_for(f"{url}/{health}", process):
                raise RuntimeError(f"The server did not start:\n{server.log()}")
            yield server
        finally:
            server.stop()


def chromium_path() -> str | None:
    """The Chromium on PATH. None stands for the one that Playwright installed."""
    names = ("chromium-headless-shell", "chromium", "google-chrome")  # the lightest first
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*more_flags: str) -> Iterator[Browser]:
    # A whole Chromium downloads outside the page, where Playwright's `ignore_https_errors` ends.
    flags = ["--disable-gpu", "--ignore-certificate-errors", *more_flags]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=flags)


def settle(page: Page) -> None:
    """Wait until the page has been drawn once and no script is running."""
    page.locator("h1").first.wait_for()
    page.locator(IDLE).wait_for()
    page.wait_for_function("unfinished => !document.querySelector(unfinished)", arg=UNFINISHED)


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median processor time of one call."""
    return median(timeit.repeat(work, "gc.enable()", time.process_time, repeats, number=1))


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[round(share * (len(values) - 1))]


def report(
    what: str,
    value: float,
    unit: str = "",
    *,
    least: float | None = None,
    most: float | None = None,
) -> None:
    """Print a figure and, if it has a target, whether that was met."""
    line = f"{what:64} {value:10,.{0 if abs(value) >= 1000 else 2}f} {unit:10}"
    if least is not None:
        line += f" at least {least:g}: {'met' if value >= least else 'MISSED'}"
    if most is not None:
        line += f" at most {most:g}: {'met' if value <= most else 'MISSED'}"
    print(line.rstrip(), flush=True)
