"""Small, cut off or overlapping text on the lecture's slides, and how soon notes open."""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, ViewportSize

from benchmarks.first_visit import LINE, VISITS
from benchmarks.harness import chromium, report, serve, serve_course, settle
from benchmarks.slow_host import serve_slowly

MEASURE = Path(__file__).with_suffix(".js").read_text("utf-8")
LEAST = 24  # px
WIDE: ViewportSize = {"width": 1280, "height": 720}
NARROW: ViewportSize = {"width": 1024, "height": 768}
COUNTS = (2, 20)
FIGURES = ("/graph?g=A->C;B->C&a=A&b=B", "/kl", "/elbo", "/monte-carlo", "/independence")
# The first frames with text and with the first figure, in seconds since the visit began.
STOPWATCH = """{
  const look = () => {
    const shown = (selector) => [...document.querySelectorAll(selector)].some(
      (each) => each.checkVisibility({ opacityProperty: true })
    ) && performance.now() / 1000;
    window.text ||= shown(".notes-text p");
    window.figure ||= shown(".nested [data-node]");
    if (!(text && figure)) requestAnimationFrame(look);
  };
  look();
}"""
STILL = """async () => {
    const look = () => document.querySelector(".slide[data-current]").innerHTML;
    const frame = () => new Promise(requestAnimationFrame);
    const before = look();
    for (let count = 0; count < 6; count++) await frame();
    return look() === before;
}"""

FORWARD = """() => {
    document.querySelector("[data-current] .starter")?.classList.remove("starter");
    document.querySelector(".deck-bar [aria-label=Forward]").click();
}"""


@dataclass(frozen=True)
class Slide:
    name: str
    sizes: list[tuple[float, str]]
    """Each piece of text, with its size on the screen. Sub- and superscripts are left out."""
    cut_off: list[str]
    overlapping: list[str]
    filled: float | None
    """The share of the screen that its figure takes."""

    def faults(self) -> list[str]:
        return [
            *(f"{size} px: {words}" for size, words in self.sizes if size < LEAST),
            *(f"cut off: {words}" for words in self.cut_off),
            *(f"overlapping: {words}" for words in self.overlapping),
        ]


def measure(page: Page) -> Slide:
    """The slide on show, once it has come to rest."""
    page.wait_for_function("""() => !document.querySelector(
        "[data-current] .nested-room:not(:has(.lab-view.filled))"
    )""")
    settle(page)
    while not page.evaluate(STILL):
        settle(page)
    return Slide(**page.evaluate(f"() => {{ {MEASURE}; return measure(); }}"))


def click_through(page: Page) -> Iterator[Slide]:
    """Every step that a clicker takes, from the slide on show to the last. No run is started."""
    while True:
        yield measure(page)
        place, _, last = page.locator(".deck-bar [role=status]").inner_text().partition(" / ")
        if place == last:
            return
        page.evaluate(FORWARD)


def lecture(browser: Browser, url: str, screen: ViewportSize, pictures: Path | None) -> None:
    size, slides = f"{screen['width']}×{screen['height']}", []
    with browser.new_page(viewport=screen) as page:
        page.goto(f"{url}/lecture?slide=title")
        for slide in click_through(page):
            slides.append(slide)
            print(*(f"{slide.name}: {fault}\n" for fault in slide.faults()), sep="", end="")
            if pictures:
                page.screenshot(path=pictures / size / f"{slide.name}.png")
    report(f"{size}: smallest text", min(min(s.sizes)[0] for s in slides), "px", least=LEAST)
    filled = min(slide.filled for slide in slides if slide.filled)
    report(f"{size}: least share of the screen for a figure", filled)


def write_course(folder: Path) -> Path:
    """Notes of a few figures and of many, which begin alike."""
    passages = [f"{'A sentence to read. ' * 20}\n\n![A figure]({each})\n\n" for each in FIGURES]
    toml = f"pages = {[f'of-{count}' for count in COUNTS]}\n"
    for count in COUNTS:
        text = "".join(islice(cycle(passages), count))
        (folder / f"{count}.md").write_text(f"# Notes\n{text}", "utf-8")
        toml += f'[[notes]]\nname = "of-{count}"\nfile = "{count}.md"\n'
    (folder / "course.toml").write_text(toml, "utf-8")
    return folder / "course.toml"


def first_visit(browser: Browser, address: str, host: str) -> list[float]:
    with browser.new_page(viewport=WIDE) as page:
        if host == "app":  # the site's own host is slow already
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            network.send("Network.emulateNetworkConditions", LINE)
        page.add_init_script(STOPWATCH)
        page.goto(address, wait_until="commit")
        both = page.wait_for_function("window.text && figure && [text, figure]", timeout=90_000)
        return list(both.json_value())


def opening(browser: Browser, address: str, host: str) -> None:
    """At 10 Mbit/s and 40 ms. The two pages take turns, and the first round warms the server."""
    rounds = [
        [first_visit(browser, address.format(count), host) for count in COUNTS]
        for _ in range(VISITS + 1)
    ][1:]
    for count, visits in zip(COUNTS, zip(*rounds, strict=True), strict=True):
        for what, times in zip(("text", "first figure"), zip(*visits, strict=True), strict=True):
            report(f"{host}, notes of {count} figures: {what}, median", median(times), "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a folder for a screenshot of each slide")
    parser.add_argument("--opening", action="store_true", help="time notes of 2 and of 20 figures")
    options = parser.parse_args()
    if not options.opening:
        with serve() as server, chromium() as browser:
            for screen in WIDE, NARROW:
                lecture(browser, server.url, screen, options.pictures)
        return
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = write_course(Path(folder))
        with serve_course("app", file) as app:
            opening(browser, f"{app.url}/of-{{}}", "app")
        with serve_course("static", file) as site:
            assert site.files
            with serve_slowly(site.files) as slow:
                opening(browser, f"{slow.url}/of-{{}}/", "static")


if __name__ == "__main__":
    main()
