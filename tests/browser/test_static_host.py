"""What is particular to the exported site: a slow start, a plain server, and an export replaced."""

import http.server
import re
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser import frame
from tests.browser.editor_page import LECTURE, EditorPage
from tests.browser.test_lesson_browser import reading
from tests.views.editor_samples import BIF

pytestmark = pytest.mark.only_on("static")

PYTHON = r"pyodide|\.(bin|zip)$"
CANVAS = (
    "allow-downloads allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox "
    "allow-same-origin allow-scripts"
)
"""The sandbox that a course platform puts round a lecturer's iframe."""


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        host.asked.append(self.path)
        if host.held and re.search(host.held, self.path):
            host.released.wait()
        if host.dropped and re.search(host.dropped, self.path):
            return
        del self.headers["If-Modified-Since"]  # two exports may fall within one second
        with suppress(ConnectionError):
            super().do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")  # as GitHub Pages has it
        super().end_headers()

    def guess_type(self, path):
        known = path.endswith((".html", ".js", ".css"))
        return super().guess_type(path) if known else "application/octet-stream"

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    """A server that knows three types of file. It delays what matches `held`, and hangs up on
    what matches `dropped`."""
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Handler, directory=folder)
    ) as host:
        host.url, host.asked = f"http://127.0.0.1:{host.server_port}", []
        host.held, host.dropped, host.released = None, None, threading.Event()
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.released.set()
            host.shutdown()


@pytest.fixture(autouse=True)
def site(static_site):
    """As `autouse` it comes before `new_tab`, and so outlasts tabs that are still loading."""
    with hosted(static_site.files) as host:
        yield host


def sign(page):
    return page.locator(".starting")


def test_the_site_can_be_read_without_scripts(new_tab, site):
    page = new_tab(java_script_enabled=False)
    page.goto(site.url)
    expect(page.locator("h1")).to_have_text("ELBO Lab")
    frame.menu(page).get_by_text("The lecture").click()
    expect(page.get_by_text("Try to make a total negative")).to_be_visible()
    assert page.locator("math").count() > 100
    page.get_by_role("link", name="Next: KL divergence").click()
    expect(page.get_by_text("Things to try")).to_be_visible()
    assert "need JavaScript" in page.locator("main").inner_text()


def test_a_page_shows_before_python_and_keeps_the_gestures_made_meanwhile(visit, site):
    site.held = PYTHON
    page = visit(f"{site.url}/elbo/")
    expect(page.locator(".lab-plot .trace").first).to_be_attached()
    expect(reading(page, "gap")).to_have_text("0.1134")
    page.get_by_role("slider", name="Mean μ of q").press("Home")
    expect(sign(page).get_by_role("progressbar")).to_be_visible()
    expect(sign(page)).to_contain_text("What you do now is kept")

    frame.turn_to(page, "Graph editor")
    editor = EditorPage(page)
    assert editor.edges() == LECTURE
    editor.node("D").click()
    editor.box.press("Control+End")
    page.keyboard.type("; F -> X\n")
    site.released.set()
    editor.expect_role("D", "given")
    expect(editor.edge("F", "X")).to_be_attached()
    expect(sign(page)).to_be_hidden()
    page.get_by_role("button", name="Undo").click(click_count=2)
    assert editor.edges() == LECTURE and editor.roles()["D"] == "a"
    frame.turn_to(page, "The ELBO")
    expect(reading(page, "KL to prior")).to_have_text("4.8181")


def test_a_view_does_not_wait_for_what_another_needs(visit, site):
    site.held = "numpy"
    page = visit(f"{site.url}/elbo/")
    page.get_by_role("slider", name="Mean μ of q").press("Home")
    frame.turn_to(page, "Graph editor")
    editor = EditorPage(page)
    editor.type("A -> B")
    assert editor.edges() == {("A", "B")}
    expect(sign(page)).to_contain_text("Fetching")
    site.released.set()
    frame.turn_to(page, "The ELBO")
    expect(reading(page, "KL to prior")).to_have_text("4.8181")
    assert not [path for path in site.asked if "seldom" in path]


def test_every_figure_of_the_lecture_shows_before_python(visit, site):
    site.held = PYTHON
    page = visit(f"{site.url}/lecture/")
    figures = page.locator(".nested").all()
    assert len(figures) > 25
    for figure in figures:
        figure.evaluate("figure => figure.scrollIntoView()")
        expect(figure.locator("[data-node], .main-svg, img, .prompt").first).to_be_attached()


@pytest.mark.parametrize("held", [PYTHON, r"\.js$"], ids=["python", "scripts"])
def test_a_link_never_shows_the_default_state(new_tab, site, held):
    site.held = held
    page = new_tab()
    page.goto(f"{site.url}/practice/?kind=order&seed=3&n=4", wait_until="commit")
    expect(page.locator("#scenes")).to_be_attached()
    if held == PYTHON:
        expect(sign(page)).to_be_visible()
    assert page.locator("main").inner_text().strip() == "Practice"
    site.released.set()
    expect(page.locator(".asked")).to_contain_text("Question 4")


def test_the_notes_can_be_read_before_python_whatever_their_link_holds(new_tab, site):
    site.held = PYTHON
    page = new_tab()
    page.goto(f"{site.url}/lecture/?utm_source=mail")
    expect(page.get_by_text("Try to make a total negative")).to_be_visible()


def test_the_editor_works_offline_and_needs_numpy_only_for_tables(visit, site):
    editor = EditorPage(visit(f"{site.url}/graph/?g=A->B"))
    editor.page.wait_for_load_state("networkidle")
    site.dropped = "."
    editor.type("A -> C <- B\nC -> D")
    editor.page.get_by_label("Add a node to the first set").select_option("A")
    editor.node("D").click()
    editor.expect_role("B", "connected")
    editor.press("Order")
    editor.press("Equivalence")
    editor.press("Share")
    with editor.page.expect_download() as download:
        editor.press("SVG")
    assert "<svg" in download.value.path().read_text("utf-8")
    assert not [path for path in site.asked if "numpy" in path]

    editor.upload("rain.bif", BIF)
    editor.page.get_by_role("button", name="Numbers", exact=True).click()
    expect(sign(editor.page)).to_contain_text("out of reach")
    site.dropped = None
    expect(editor.node("wet")).to_contain_text("0.4300")
    expect(sign(editor.page)).to_be_hidden()
    assert [path for path in site.asked if "numpy" in path]
    editor.press("Undo")
    assert editor.edges() == {("A", "C"), ("B", "C"), ("C", "D")}


@pytest.mark.parametrize("file", [r"\.wasm$", r"\.zip$", r"viz\.js$", r"common\.bin$"])
def test_a_part_of_python_that_fails_to_arrive_loses_nothing(visit, site, file):
    site.dropped = file
    editor = EditorPage(visit(f"{site.url}/graph/"))
    editor.node("D").click()
    while sum(bool(re.search(file, path)) for path in site.asked) < 2:
        editor.page.wait_for_timeout(50)
    site.dropped = None
    editor.expect_role("D", "given")


def test_a_worker_that_dies_loses_nothing(visit):
    editor = EditorPage(visit("graph?g=A->B;B->C&a=A"))
    editor.upload("rain.bif", BIF)
    editor.node("rain").click()
    editor.expect_role("rain", "given")
    editor.page.evaluate("""() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function () {
        Worker.prototype.postMessage = postMessage;
        setTimeout(() => this.dispatchEvent(new Event("error")));
      };
    }""")
    editor.node("wet").click()
    assert editor.roles() == {"rain": "given", "wet": "given"}
    editor.press("Numbers")
    expect(editor.factorization).to_contain_text("5 free parameters")


def test_a_course_platform_frames_the_site_in_a_sandbox(new_tab, static_site, tmp_path):
    source = f"{static_site.page('graph')}?g=A->B;B->C&a=A&given=B&embed=true"
    (tmp_path / "index.html").write_text(
        f'<iframe width=1200 height=680 sandbox="{CANVAS}" src="{source}"></iframe>'
    )
    page = new_tab()
    with hosted(tmp_path) as platform:  # 127.0.0.1 is not the same site as localhost
        page.goto(platform.url)
    editor = EditorPage(page.frame_locator("iframe"))
    editor.expect_role("C", "separated")
    expect(frame.menu(editor.page)).to_have_count(0)
    editor.node("B").click()
    editor.expect_role("C", "connected")
    editor.press("Share")
    assert editor.link.input_value().startswith(f"{static_site.page('graph')}?a=A&g=A-%3EB")
    with page.expect_download() as download:
        editor.press("SVG")
    assert "<svg" in download.value.path().read_text("utf-8")
    page.frames[1].evaluate("location.reload()")
    editor.node("A").click()
    editor.expect_role("A", "given")
    assert page.frames[1].url.endswith("embed=true")


@pytest.mark.parametrize("path", ["", "index.html", "start/", "start/index.html"])
def test_the_front_page_keeps_its_state_under_each_of_its_addresses(visit, static_site, path):
    page = visit(f"{path}?given=Call")
    said = page.get_by_text("Given Call, Burglary may depend on Earthquake.")
    expect(said).to_be_visible()
    frame.menu(page).get_by_text("Practice").click()
    expect(page.locator(".asked")).to_be_visible()
    page.go_back()
    expect(said).to_be_visible()
    frame.menu(page).get_by_text("Start").click()
    expect(page).to_have_url(re.compile(r"\?.*given=Call"))
    expect(said).to_be_visible()
    assert len(page.workers) == 1


def test_back_is_followed_though_pressed_before_the_scripts_have_come(visit):
    page, held = visit("graph?g=A->B&given=A"), []
    frame.menu(page).get_by_text("Practice").click()
    expect(page.locator(".asked")).to_be_visible()
    page.route("**/export/page.js", lambda route: held.append(route))
    with page.expect_request("**/export/page.js"):
        page.reload(wait_until="commit")
    expect(page.locator("#scenes")).to_be_attached()
    page.evaluate("history.back()")
    page.wait_for_function("location.pathname.endsWith('/graph/')")
    held[0].continue_()
    page.unroute("**/export/page.js")  # or every request of Python's worker is intercepted too
    expect(page.locator("h1")).to_have_text("Graph editor")
    EditorPage(page).expect_role("A", "given")


def test_back_finds_the_place_in_the_lecture(visit):
    page = visit("lecture")
    figure = page.locator(".nested", has_text="A path with a fork at C")
    figure.scroll_into_view_if_needed()
    figure.locator('[data-node="C"]').wait_for()
    figure.get_by_role("link", name="Open the full page").click()
    expect(page.locator("h1")).to_have_text("Graph editor")
    expect(page.locator("h1")).to_be_in_viewport()
    page.go_back()
    expect(figure).to_be_in_viewport()


def test_back_and_reload_find_the_place_below_figures_that_took_their_own_height(visit):
    page = visit("lecture")
    page.set_viewport_size({"width": 390, "height": 844})
    for figure in page.locator(".nested").all()[:3]:
        figure.scroll_into_view_if_needed()
        figure.locator(".picker").wait_for()
    link = figure.get_by_role("link", name="Open the full page")
    link.evaluate("e => e.scrollIntoView({block: 'center'})")
    before = link.bounding_box()["y"]
    link.click()
    expect(page.locator("h1")).to_have_text("Inside the VAE")
    for come_back in (page.go_back, page.reload):
        come_back()
        figure.locator(".picker").wait_for()
        assert link.bounding_box()["y"] == pytest.approx(before, abs=2)


def export(folder, title):
    (folder / "course.toml").write_text(f'title = "{title}"\npages = ["graph", "practice"]')
    command = [sys.executable, "-m", "elbo_lab", "export", "site"]
    subprocess.run(command, cwd=folder, check=True)


def test_pages_and_tabs_of_an_older_export_recover(new_tab, tmp_path):
    export(tmp_path, "Autumn")
    with hosted(tmp_path / "site") as site:
        returning, turning, starting = new_tab(), new_tab(), new_tab()
        site.dropped = "/static/"  # so that the browser has the page, and none of its files
        returning.goto(f"{site.url}/graph/?g=A->B")
        returning.goto("about:blank")
        site.dropped = None
        turning.goto(f"{site.url}/graph/?g=A->B")
        EditorPage(turning).node("A").click()
        settle(turning)
        site.held = PYTHON
        starting.goto(f"{site.url}/graph/")
        EditorPage(starting).node("D").click()
        export(tmp_path, "Spring")
        site.released.set()

        returning.goto(f"{site.url}/graph/?g=A->B")
        expect(returning).to_have_title("Graph editor · Spring")
        assert EditorPage(returning).edges() == {("A", "B")}

        frame.menu(turning).get_by_text("Practice").click()
        expect(turning).to_have_title("Practice · Spring")
        expect(turning.locator(".asked")).to_be_visible()
        turning.go_back()
        EditorPage(turning).expect_role("A", "given")

        expect(starting).to_have_title("Graph editor · Spring")
        EditorPage(starting).expect_role("D", "given")
