"""The browser's end of the channel, on the simplest page that uses it."""

import json
import re
import time
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from elbo_lab.shell import assets, relay
from tests.browser.editor_page import EditorPage
from tests.browser.network import Line, hold


def seed(page):
    return page.get_by_role("spinbutton", name="Seed")


@pytest.mark.only_on("app")
def test_a_press_whose_answer_is_lost_counts_once_and_the_loss_is_shown(visit):
    page = visit("monte-carlo")
    line = Line(page)
    for _ in range(3):
        page.get_by_role("button", name="Draw again").click()
        line.lose_answer()
    expect(page.get_by_text("The server is out of reach")).to_be_visible()
    line.release()
    expect(seed(page)).to_have_value("3")
    expect(page.get_by_text("The server is out of reach")).to_have_count(0)
    expect(page).to_have_url(re.compile(r"\?mc_seed=3$"))


@pytest.mark.only_on("app")
def test_a_drag_is_merged_while_a_request_is_in_flight(visit):
    page, sent = visit("monte-carlo"), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    line, slider = Line(page), page.get_by_role("slider", name="Samples L")
    for _ in range(20):
        slider.press("ArrowRight")
    line.wait()
    line.release()
    expect(page.locator(".draws tbody tr")).to_have_count(25)
    assert [[event["value"] for event in r.post_data_json["events"]] for r in sent] == [
        ["6"],
        ["25"],
    ]


@pytest.mark.both_hosts
def test_a_change_still_on_its_way_is_there_after_back(visit):
    page = visit("monte-carlo")
    line = hold(page)
    page.get_by_role("button", name="Draw again").click()
    line.wait()
    page.get_by_role("link", name="Start", exact=True).click()
    expect(page.locator("h1")).to_have_text("ELBO Lab")
    line.release()
    harness.settle(page)
    assert "mc_seed" not in page.url
    page.go_back()
    expect(seed(page)).to_have_value("1")
    expect(page).to_have_url(re.compile(r"monte-carlo/?\?mc_seed=1$"))


@pytest.mark.both_hosts
def test_forward_counts_though_back_has_not_been_answered(visit):
    editor = EditorPage(visit("graph?g=A->B"))
    page = editor.page
    editor.node("A").click()
    expect(page).to_have_url(re.compile("given=A"))
    harness.settle(page)
    line = hold(page)
    page.go_back()
    line.wait()
    page.go_forward()
    line.release()
    assert editor.roles()["A"] == "given" and "given=A" in page.url


def test_a_number_that_cannot_be_used_is_refused_until_it_is_put_right(visit):
    page = visit("monte-carlo?mc_seed=4&embed=true")
    seed(page).fill("123456")
    seed(page).press("Enter")
    expect(page.get_by_text("Seed must be a whole number from 0 to 9999")).to_be_visible()
    expect(seed(page)).to_have_value("123456")
    expect(page).to_have_url(re.compile(r"\?mc_seed=4&embed=true$"))
    seed(page).fill("12")
    expect(page).to_have_url(re.compile(r"\?mc_seed=12&embed=true$"))


@pytest.mark.both_hosts
def test_charts_follow_the_theme(visit):
    page = visit("monte-carlo")
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".js-line").first).to_have_css("stroke", "rgb(216, 222, 233)")


GOOD = {"tab": "a" * 32, "session": "b" * 32, "link": "", "first": 1, "site": "", "kept": ["", ""]}


@pytest.mark.parametrize(
    ("view", "body", "headers", "status"),
    [
        ("start", {**GOOD, "events": []}, {"X-Elbo-Lab": ""}, 426),  # as from another site's form
        ("nowhere", {**GOOD, "events": []}, {}, 404),
        ("start", {**GOOD, "events": [{"type": "Set"}]}, {}, 400),
        ("start", {**GOOD, "events": [{"type": "Press", "key": ""}] * 101}, {}, 400),
        ("start", [], {}, 400),
        ("start", {}, {"Content-Length": str(relay.MOST_BYTES + 1)}, 413),
        ("start?file=sheet", {**GOOD, "events": []}, {}, 422),
    ],
)
@pytest.mark.only_on("app")
def test_a_bad_request_gets_a_short_refusal(server, view, body, headers, status):
    headers = {"X-Elbo-Lab": assets.VERSION, **headers}
    request = urllib.request.Request(
        f"{server.url}/_lab/{view}", json.dumps(body).encode(), headers
    )
    with pytest.raises(urllib.error.HTTPError) as refusal:
        harness.DIRECT.open(request)
    assert refusal.value.code == status
    assert 10 < len(refusal.value.read()) <= 300


@pytest.mark.parametrize(
    ("view", "version", "status", "cause"),
    [
        ("start", assets.VERSION, 411, b"Content-Length"),
        ("start", "", 426, b"Reload"),
        ("nowhere", assets.VERSION, 404, b"no such page"),
    ],
    ids=["no size", "outdated", "no page"],
)
@pytest.mark.only_on("app")
def test_a_slow_request_of_no_stated_size_gets_its_refusal(server, view, version, status, cause):
    def chunks():
        for _ in range(3):
            time.sleep(0.1)
            yield b" " * 1000

    request = urllib.request.Request(f"{server.url}/_lab/{view}", chunks(), {"X-Elbo-Lab": version})
    with pytest.raises(urllib.error.HTTPError) as refusal:
        harness.DIRECT.open(request)
    assert refusal.value.code == status
    assert cause in refusal.value.read()


@pytest.mark.parametrize("name", ["ui/channel.py", "..%2Fsite.py", "views/start/prose.md"])
@pytest.mark.only_on("app")
def test_only_scripts_styles_and_fonts_are_served(server, name):
    with pytest.raises(urllib.error.HTTPError):
        harness.DIRECT.open(f"{server.url}/{assets.PATH}/{name}")
