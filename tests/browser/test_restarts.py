"""Open tabs go on working when the server comes back, whatever they were last doing."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.editor_page import EditorPage
from tests.browser.network import Line
from tests.browser.test_practice_page import score
from tests.browser.test_train_page import SMALL, press, wait_for_steps

pytestmark = pytest.mark.only_on("app")


def test_tabs_that_were_idle_or_had_a_click_under_way(visit):
    port = harness.free_port()
    with harness.serve(port=port) as server:
        idle, busy = (EditorPage(visit(f"{server.url}/graph?g=A->B;B->C")) for _ in range(2))
        lesson = visit(f"{server.url}/elbo?elbo_view=Derivation")
        paused = visit(f"{server.url}/{SMALL}")
        press(paused, "Step")
        wait_for_steps(paused, 0)
        harness.settle(paused)
        inside = visit(f"{server.url}/{SMALL}")
        press(inside, "Step")
        wait_for_steps(inside, 0)
        inside.get_by_role("link", name="Next: Inside").click()
        expect(inside.get_by_text("Two moons · latent size 2")).to_be_visible()
        quiz = visit(f"{server.url}/practice?kind=order")
        quiz.get_by_text("Show the answer").click()
        expect(score(quiz, "order")).to_contain_text("0 of 1")
        press(quiz, "Next →")
        expect(quiz).to_have_url(re.compile("review=order"))

        line = Line(busy.page)
        busy.node("B").click()
        line.lose_answer()
        line.wait()
    line.release()

    with harness.serve(port=port) as server:
        expect(paused.get_by_text("Your run was lost")).to_be_visible()
        expect(inside.get_by_text("Your run was lost")).to_be_visible()
        press(quiz, "← Back")
        expect(quiz).not_to_have_url(re.compile("review"))
        harness.settle(quiz)
        expect(score(quiz, "order")).to_contain_text("0 of 1")
        idle.node("B").click()
        assert idle.roles() == busy.roles() == {"A": "none", "B": "given", "C": "none"}
        press(lesson, "Next line")
        expect(lesson).to_have_url(re.compile("line=2"))
        assert "Traceback" not in server.log()
