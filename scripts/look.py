"""Screenshot pages on several screens: `python -m scripts.look OUT graph "train?latent=20"`."""

import argparse
import itertools
import re
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.engines import ENGINES
from benchmarks.harness import chromium, serve, serve_exported, settle


class Screen(NamedTuple):
    width: int
    height: int
    touch: bool = False


SCREENS = {
    "projector": Screen(1280, 720),
    "laptop": Screen(1440, 900),
    "phone": Screen(390, 844, touch=True),
    "tall": Screen(1280, 1900),
    "tall-phone": Screen(390, 2000, touch=True),
}


def in_chromium(
    shots: dict[str, Path], screen: Screen, dark: bool, options: argparse.Namespace
) -> None:
    with chromium() as browser:
        page = browser.new_page(
            color_scheme="dark" if dark else "light",
            viewport={"width": screen.width, "height": screen.height},
            has_touch=screen.touch,
            is_mobile=screen.touch,
        )
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: print("In the browser:", error))
        for url, file in shots.items():
            page.goto(url)
            settle(page)
            button = page.get_by_role("button", name=options.press, exact=True)
            if options.press and button.count():
                button.first.click()
            page.wait_for_timeout(1000 * options.wait)
            page.screenshot(path=file)


def in_another(
    shots: dict[str, Path], screen: Screen, dark: bool, options: argparse.Namespace
) -> None:
    """These have no touch, and a window of theirs is about 450 px wide at least."""
    with ENGINES[options.browser](dark=dark) as window:
        window.resize(screen.width, screen.height)
        for url, file in shots.items():
            window.open(url)
            try:
                window.settle()
                if options.press and window.evaluate(
                    "!!find('button', arguments[0])", options.press
                ):
                    window.click("button", options.press)
                time.sleep(options.wait)
                window.settle()
            except RuntimeError as error:
                print("In the browser:", error)
            window.screenshot(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("pages", nargs="+")
    parser.add_argument("--browser", choices=["chromium", *ENGINES], default="chromium")
    parser.add_argument("--screens", nargs="+", choices=SCREENS, default=["projector"])
    parser.add_argument("--themes", nargs="+", choices=["light", "dark"], default=["light"])
    parser.add_argument("--press", help="a button to press first, where the page has it")
    parser.add_argument("--wait", type=float, default=1, help="seconds before the screenshot")
    parser.add_argument("--exported", action="store_true", help="the static site, not the app")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    take, suffix = in_chromium, ""
    if options.browser in ENGINES:
        take, suffix = in_another, f"-{options.browser}"

    with (serve_exported if options.exported else serve)() as server:
        for screen, theme in itertools.product(options.screens, options.themes):
            shots = {}
            for path in options.pages:
                name = re.sub(r"\W+", "-", path).strip("-")[:60] or "start"
                file = options.out / f"{name}-{screen}-{theme}{suffix}.png"
                shots[f"{server.url}/{path.lstrip('/')}"] = file
            take(shots, SCREENS[screen], theme == "dark", options)
            print(*shots.values(), sep="\n")
        if "Traceback" in server.log():
            print(server.log())


if __name__ == "__main__":
    main()
