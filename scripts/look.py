"""Screenshot pages on several screens: `python -m scripts.look OUT graph "train?latent=20"`."""

import argparse
import re
from pathlib import Path
from typing import Any

from benchmarks.harness import chromium, serve, settle

SCREENS: dict[str, dict[str, Any]] = {
    "projector": {"viewport": {"width": 1280, "height": 720}},
    "laptop": {"viewport": {"width": 1440, "height": 900}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "tall": {"viewport": {"width": 1280, "height": 1900}},
    "tall-phone": {"viewport": {"width": 390, "height": 2000}, "has_touch": True},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("pages", nargs="+")
    parser.add_argument("--screens", nargs="+", choices=SCREENS, default=["projector"])
    parser.add_argument("--themes", nargs="+", choices=["light", "dark"], default=["light"])
    parser.add_argument("--press", help="a button to press first, where the page has it")
    parser.add_argument("--wait", type=float, default=1, help="seconds before the screenshot")
    options = parser.parse_args()

    with serve() as server, chromium() as browser:
        for screen in options.screens:
            for theme in options.themes:
                page = browser.new_page(color_scheme=theme, **SCREENS[screen])
                page.set_default_timeout(120_000)
                page.on("pageerror", lambda error: print("In the browser:", error))
                for path in options.pages:
                    page.goto(f"{server.url}/{path.lstrip('/')}")
                    settle(page)
                    button = page.get_by_role("button", name=options.press, exact=True)
                    if options.press and button.count():
                        button.first.click()
                    page.wait_for_timeout(1000 * options.wait)
                    name = re.sub(r"\W+", "-", path).strip("-")[:60] or "start"
                    file = options.out / f"{name}-{screen}-{theme}.png"
                    page.screenshot(path=file)
                    print(file)
                page.close()
        if "Traceback" in server.log():
            print(server.log())


if __name__ == "__main__":
    main()
