"""The smallest text on each of the lecture's slides, and any that is cut off or overlaps."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.harness import chromium, report, serve, settle

MEASURE = Path(__file__).with_suffix(".js").read_text("utf-8")
LEAST = 24  # px, at 1280×720
STILL = """async () => {
    const look = () => document.querySelector(".slide[data-current]").innerHTML;
    const frame = () => new Promise(requestAnimationFrame);
    const before = look();
    for (let count = 0; count < 6; count++) await frame();
    return look() === before;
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
        "[data-current] .nested-room:not(:has(.lab-view > .stack > *))"
    )""")
    settle(page)
    while not page.evaluate(STILL):
        settle(page)
    return Slide(**page.evaluate(f"() => {{ {MEASURE}; return measure(); }}"))


def click_through(page: Page) -> Iterator[Slide]:
    """Every step that a clicker takes, from the slide on show to the last."""
    while True:
        yield measure(page)
        place, _, last = page.locator(".deck-bar [role=status]").inner_text().partition(" / ")
        if place == last:
            return
        page.keyboard.press("PageDown")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a folder for a screenshot of each slide")
    options = parser.parse_args()
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{server.url}/lecture?slide=title")
        slides = []
        for slide in click_through(page):
            slides.append(slide)
            print(*(f"{slide.name}: {fault}\n" for fault in slide.faults()), sep="", end="")
            if options.pictures:
                page.screenshot(path=options.pictures / f"{slide.name}.png")
    report("smallest text", min(min(slide.sizes)[0] for slide in slides), "px", least=LEAST)
    report("least share of the screen for a figure", min(s.filled for s in slides if s.filled))


if __name__ == "__main__":
    main()
