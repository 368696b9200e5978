from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_sequences_page import expect_roles, press


def test_the_graph_answers_and_the_runs_replay(visit, static_site):
    page = visit(f"{static_site.url}/sequences/?skip=true")
    expect_roles(page, "given", "s_2 s_3 o_4 o_5 o_6")

    page.get_by_role("radio", name="Five encoders").click()
    gaps, trained = page.locator(".gaps td.gap"), ["10.03", "3.38", "2.38", "0.00", "0.00"]
    expect(gaps).to_have_text(trained)
    press(page, "Reset")
    expect(page.get_by_text("step 0 of 3,000")).to_be_visible()
    press(page, "Start")
    expect(page.get_by_text("step 3,000 of 3,000")).to_be_visible()
    page.get_by_role("slider", name="Persistence").press("Home")
    expect(page.locator(".gaps td:last-child")).to_have_text(["0.00"] * 5)
    with page.expect_download() as download:
        press(page, "Download notebook")
    assert "persistence, T = 0.0, 20" in Path(download.value.path()).read_text()
    press(page, "Back to the recorded model")
    expect(gaps).to_have_text(trained)

    page.get_by_role("radio", name="Pendulum").click()
    expect(page.get_by_text("step 2,000 of 2,000")).to_be_visible()
    forecast = page.locator(".strips img").last
    first = forecast.get_attribute("src")
    page.get_by_role("radio", name="5", exact=True).click()
    expect(forecast).not_to_have_attribute("src", first)


def test_the_lecture_s_figure_starts(visit, static_site):
    page = visit(f"{static_site.url}/lecture/")
    figure = page.locator("figure", has_text="Each gap falls")
    figure.scroll_into_view_if_needed()
    press(figure, "Start")
    expect(figure.get_by_text("Replaying")).to_be_visible()
    expect(figure.get_by_text("step 3,000 of 3,000")).to_be_visible()
