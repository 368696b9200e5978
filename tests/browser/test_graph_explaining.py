"""What the page says about a graph, and how it looks."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage


def test_the_lecture_typed_and_questioned(visit):
    editor = EditorPage(visit("graph?g="))
    editor.type("D -> E -> F\nD -> G -> H\nE -> H\nE -> I")
    product = "p(D)p(E | D)p(G | D)p(F | E)p(H | E, G)p(I | E)"
    expect(editor.factorization).to_contain_text(product)
    expect(editor.factorization).to_contain_text("13 free parameters, against 63")

    editor.node("E").click()
    expect(editor.verdict).to_contain_text("p(D, G, H | E)p(F | E)p(I | E)")
    editor.node("D").hover()
    editor.page.locator('[data-badge="In A"]').click()
    roles = {"D": "a", "E": "given", "G": "connected", "H": "connected"}
    assert editor.roles() == roles | {"F": "separated", "I": "separated"}

    editor.page.get_by_label("Add a node to B").select_option("H")
    expect(editor.verdict).to_contain_text("d-connected")
    editor.panel.get_by_role("button", name="blocked").click()
    expect(editor.panel).to_contain_text("The chain at E blocks the path")
    expect(editor.canvas.locator(".note")).to_have_text("chain blocks")

    editor.page.locator('[data-factor="H"]').hover()
    assert sorted(editor.canvas.locator(".node.lit .label").all_text_contents()) == ["E", "G", "H"]
    editor.node("G").hover()
    expect(editor.page.locator(".factor.lit")).to_have_text("p(G | D)")

    editor.press("Order")
    editor.press("Remove next")
    editor.keys("Enter")  # the button keeps the focus
    expect(editor.panel).to_contain_text("p(D)p(E | D)")

    editor.page.get_by_text("Check it with numbers").click()
    expect(editor.page.get_by_test_id("stExpander").locator("table")).to_be_visible()


def test_names_stay_text(visit):
    editor = EditorPage(visit("graph"))
    name = "<img src=nowhere> $x$ :smile:"
    editor.type(f'"{name}" -> B')
    editor.node(name).click()
    expect(editor.factorization).to_contain_text(f"p(B | {name})")
    expect(editor.page.locator(".workbench img")).to_have_count(0)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_first_screen_and_accessibility(visit, serious_findings, theme):
    editor = EditorPage(visit("graph?a=D&b=H&given=E", color_scheme=theme))
    question = editor.page.get_by_role("group", name="Question")
    for part in (editor.canvas, question, editor.verdict, editor.factorization, editor.box):
        expect(part).to_be_in_viewport(ratio=1)
    editor.node("F").click()
    editor.wait()
    assert serious_findings(editor.page) == []
