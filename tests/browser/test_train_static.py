"""The training page of the exported site."""

import json
from pathlib import Path

from playwright.sync_api import expect


def test_a_comparison_plays_and_gives_its_notebook(visit, static_site):
    page = visit(f"{static_site.url}/train/")
    expect(page.locator(".status")).to_have_text("Recorded · epoch 20.0 of 20 · step 9,380")
    page.get_by_label("Recorded run").select_option("Collapse under a large β")
    expect(page.locator(".run")).to_contain_text("β = 1 against β = 30")
    expect(page.get_by_text("β = 30. Collapse:")).to_be_visible()
    page.get_by_role("button", name="Reset", exact=True).click()
    page.get_by_role("button", name="Step", exact=True).click()
    expect(page.locator(".status")).to_have_text("Recorded · epoch 0.0 of 2 · step 1")
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator(".status")).to_contain_text("Playing")
    expect(page.locator(".status")).to_have_text("Recorded · epoch 2.0 of 2 · step 938")
    play_back = page.get_by_role("button", name="Play back")
    expect(play_back).to_be_hidden()  # it would do what Start does
    page.get_by_role("button", name="Fill the screen").first.click()
    play_back.click()
    expect(page.locator(".status")).to_contain_text("Playing")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download notebook").click()
    cells = json.loads(Path(download.value.path()).read_bytes())["cells"]
    assert any("beta = 30.0" in cell["source"] for cell in cells)
