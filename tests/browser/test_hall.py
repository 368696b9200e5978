"""A question on a slide, the hall's vote on it, and a result that goes to another browser."""

import pytest
from playwright.sync_api import expect

from benchmarks import harness, slides
from tests.browser.network import lag
from tests.browser.test_train_page import KEY

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
NUMBER = "lecture?slide=raising-the-floor-closes-the-gap.2"
COURSE = r"""
pages = ["start", "practice"]

[[notes]]
name = "guess"
file = "guess.md"

[[questions]]
set = "Week 4"
kind = "choice"
prompt = 'Which can never be negative? ![The bound](/kl?hide=text)'
options = ["the ELBO", 'the gap, $\mathrm{KL}$']
answer = 'the gap, $\mathrm{KL}$'
"""


def ask_the_hall(page):
    """Returns the query of the watch link."""
    page.locator("[data-current] .hall-next").wait_for()
    page.keyboard.press("a")
    expect(page.get_by_label("Presenter key")).to_be_focused()
    page.keyboard.type(KEY)
    page.keyboard.press("Enter")
    expect(page.get_by_text("0 have answered")).to_be_visible()
    return page.locator(".joining input[readonly]").input_value().partition("?")[2]


def send(phone, text):
    phone.get_by_role("textbox", name="A number or a sum").fill(text)
    phone.keyboard.press("Enter")


@pytest.mark.only_on("app")
def test_three_keys_take_the_hall_from_the_question_to_its_solution(
    visit, latency, serious_findings
):
    slide = visit(NUMBER)
    query = ask_the_hall(slide)
    scanned, typed = visit(f"train?{query}", **PHONE), visit("", **PHONE)
    code = query.partition("=")[2].lower()
    typed.get_by_label("Lecture code").fill(f"{code[:4]} {code[4:]}")
    typed.get_by_role("button", name="Join").tap()
    lag(scanned, latency)
    send(scanned, "1/2")
    expect(scanned.get_by_text("Your answer is counted")).to_be_visible()
    assert serious_findings(scanned) == []

    expect(typed.get_by_role("button", name="Send")).to_be_visible()
    typed.context.set_offline(True)
    send(typed, "2")
    typed.context.set_offline(False)
    expect(slide.get_by_text("2 have answered")).to_be_visible()
    typed.reload()
    send(typed, "3.5")
    expect(typed.get_by_text("Your answer is counted: 3.5")).to_be_visible()

    slide.keyboard.press("a")
    expect(slide.locator(".tally td")).to_have_text(["50% (1)"] * 2)
    expect(scanned.get_by_text("Look at the screen")).to_be_visible()
    slide.keyboard.press("PageDown")
    expect(slide.get_by_text("the gap loses.").last).to_be_visible()
    assert slides.measure(slide).faults() == []
    expect(scanned.get_by_text("✓ Right.")).to_be_visible()
    expect(typed.get_by_text("✗ Not right.")).to_be_visible()


@pytest.mark.only_on("static")
def test_an_exported_site_asks_the_question_and_has_no_control_for_a_hall(visit):
    page = visit(NUMBER.replace("?", "/?"))
    send(page, "3.5")
    expect(page.locator("[data-current] .feedback")).to_contain_text("the gap loses.")
    expect(page.get_by_text("Ask the hall")).to_have_count(0)
    expect(visit("").get_by_label("Lecture code")).to_have_count(0)


@pytest.fixture(scope="module")
def own_course(tmp_path_factory):
    (file := tmp_path_factory.mktemp("course") / "course.toml").write_text(COURSE)
    question = COURSE.partition('set = "Week 4"')[2]
    file.with_name("guess.md").write_text(f"# Guess\n## First\n```question{question}```\n")
    return file


def test_a_questions_figure_has_the_whole_slide_before_the_answers_come(visit, served, host):
    page = visit(served(host).page("guess") + "?slide=first")
    option = page.get_by_role("button", name="the gap")
    expect(page.locator(".asked .lab-plot").first).to_be_visible()
    assert slides.measure(page).faults() == []
    for key, shown in ("PageDown", True), ("PageUp", False), ("PageDown", True):
        page.keyboard.press(key)
        expect(option).to_be_visible(visible=shown)
    expect(page.get_by_role("switch", name="Show the answer")).not_to_be_checked()


@pytest.mark.both_hosts
def test_a_result_restores_the_work_in_another_browser(visit, served, host):
    address = served(host).page("practice")
    page = visit(address)
    expect(page.locator(".asked .lab-plot").first).to_be_visible()
    page.get_by_role("button", name="the gap").click()
    expect(page.get_by_text("✓ Right.")).to_be_visible()
    page.get_by_role("button", name="Next →").click()
    page.get_by_label("Your name").fill("Ada")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the result").click()
    assert download.value.suggested_filename == "Week-4-Ada.html"

    other = visit(address)
    other.get_by_role("button", name="Open a result").click()
    other.locator("input[type=file]").set_input_files(download.value.path())
    expect(other.get_by_role("heading", name="1 of 1 right")).to_be_visible()
    other.reload()
    harness.settle(other)
    expect(other.get_by_role("heading", name="1 of 1 right")).to_be_visible()
