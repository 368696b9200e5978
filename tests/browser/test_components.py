"""What holds for every component, shown on a chart."""

from playwright.sync_api import expect

from elbo_lab.site import PACKAGE
from tests.browser.test_sequences_page import PENDULUM, press

CHART = (PACKAGE / "components/plot.js").read_text("utf-8")
NOTING = """
export default function noting(update) {
  (window.drawn ??= []).push(update.data[0].description);
  return render(update);
}"""


def test_of_the_updates_that_waited_for_a_script_only_the_newest_is_drawn(visit):
    page, held = visit(PENDULUM), []
    legend = page.locator(".st-key-pendulum_trajectory .legendtext")
    expect(legend).to_have_count(4)
    page.route("**/components/plot.js", lambda route: held.append(route))
    page.evaluate("sessionStorage.clear()")  # so that no claim to the old session interrupts Step
    page.reload()
    readings = page.locator(".readout").first
    expect(readings).not_to_contain_text("…")
    for _ in range(2):
        before = readings.text_content()
        press(page, "Step")
        expect(readings).not_to_have_text(before)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    held[0].fulfill(
        body=CHART.replace("export default", "") + NOTING, content_type="text/javascript"
    )
    expect(legend).to_have_count(4)
    drawn = page.evaluate("window.drawn")
    assert len(drawn) == len(set(drawn)) == 2
