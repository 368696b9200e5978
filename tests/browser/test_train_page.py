import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import vae_core
from benchmarks import harness
from tests.browser import frame, network

pytestmark = pytest.mark.only_on("app")

KEY = "key-for-the-tests"
CURVES = "document.querySelector('[data-key=curves] .lab-plot')"
SMALL = "train?dataset=moons&hidden=16&epochs=50000"
SMALLEST_TEXT = """() => {
  const texts = document.createTreeWalker(document.querySelector(".board"), NodeFilter.SHOW_TEXT);
  const sizes = [];
  while (texts.nextNode()) {
    const { data, parentElement: at } = texts.currentNode;
    const shown = data.trim() && at.checkVisibility() && !at.matches(".chart-menu > .button");
    const scale = (at.closest(".canvas") && at.getScreenCTM?.()?.a) || 1;
    if (shown) sizes.push(scale * parseFloat(getComputedStyle(at).fontSize));
  }
  const plots = [...document.querySelectorAll(".large .lab-plot")];
  return plots.every((plot) => plot.querySelector("text")) && Math.min(...sizes);
}"""


def press(page, name):
    page.get_by_role("button", name=re.compile(rf"(^|\s){re.escape(name)}$")).click()


def demonstrate(page, title):
    press(page, "Demonstrations")
    page.get_by_role("menuitem", name=title).click()


def end_the_watch_link(teacher, student):
    press(teacher, "Present")
    press(teacher, "Stop presenting")
    expect(student.get_by_text("This watch link is not valid")).to_be_visible()


def present(page):
    press(page, "Present")
    page.get_by_role("textbox", name="Presenter key").fill(KEY)
    page.keyboard.press("Enter")
    link = page.get_by_role("textbox", name="Watch link").input_value()
    page.keyboard.press("Escape")
    return link


def status(page):
    return page.locator(".board .status")


def steps(page):
    return int(re.search(r"step ([\d,]+)", status(page).inner_text())[1].replace(",", ""))


def wait_for_steps(page, more_than):
    shown = "document.querySelector('.board .status')?.textContent.match(/step ([\\d,]+)/)?.[1]"
    page.wait_for_function(f"Number({shown}?.replaceAll(',', '')) > {more_than}")


def equation(page):
    values = page.locator("[data-key=equation] .reading b").all_inner_texts()
    return [float(value.replace("−", "-")) for value in values]


def type_setting(page, label, text):
    field = page.get_by_role("spinbutton", name=label, exact=True)
    field.fill(text)
    field.press("Enter")


def download(page, name):
    with page.expect_download() as arriving:
        press(page, name)
    return arriving.value.path()


def upload(page, key, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator(f"[data-key={key}] input").set_input_files(file)


def assert_on_the_first_screen(page):
    for key in "equation", "curves", "observations", "latent_map":
        expect(page.locator(f"[data-key={key}]")).to_be_in_viewport(ratio=0.99)


def test_start_makes_the_real_mnist_elbo_climb_on_the_first_screen(visit, serious_findings):
    page = visit("train")
    wait_for_steps(page, -1)
    assert equation(page)[1] == pytest.approx(-543.4, abs=5)
    untrained = page.get_by_alt_text("Their reconstructions").get_attribute("src")
    press(page, "Start")
    wait_for_steps(page, 50)
    page.wait_for_function(f"{CURVES}.data[0].x.length > 3")  # the run's chart, not the preview's

    box = page.locator("[data-key=curves] .nsewdrag").first.bounding_box()
    page.mouse.move(box["x"] + 40, box["y"] + 20)
    page.keyboard.down("Alt")
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"] + 100, steps=4)
    page.mouse.up()
    page.keyboard.up("Alt")
    page.wait_for_function(f"{CURVES}.layout.xaxis.autorange === false")
    ranges = f"[{CURVES}._fullLayout.xaxis.range, {CURVES}._fullLayout.yaxis.range]"
    zoom = page.evaluate(ranges)
    page.evaluate(f"window.firstDrawing = {CURVES}.querySelector('svg')")

    page.wait_for_function(f"{CURVES}.data.find(t => t.name === 'ELBO, test').y.at(-1) > -165")
    expect(status(page)).to_contain_text("images per second")
    press(page, "Pause")
    expect(status(page)).to_contain_text("Paused")
    assert page.evaluate(ranges) == zoom
    assert page.evaluate("firstDrawing.isConnected")

    evidence, elbo, gap, again, reconstruction, kl = equation(page)
    assert elbo == again == pytest.approx(reconstruction - kl)
    assert evidence == pytest.approx(elbo + gap)
    assert gap > 0
    assert page.get_by_alt_text("Their reconstructions").get_attribute("src") != untrained
    assert_on_the_first_screen(page)
    expect(page.locator("[data-key=gap]")).to_have_count(0)
    page.get_by_text("The gap and why it grows").click()
    expect(page.locator("[data-key=gap] .point").first).to_be_attached()
    drawn = page.evaluate(f"{CURVES}.data.map((trace) => [trace.name, trace.fill])")
    assert ["gap", "toself"] in drawn and ["log p(o)", None] in drawn
    assert serious_findings(page) == []
    press(page, "Reset")
    expect(status(page)).to_contain_text("Ready")


def test_a_run_belongs_to_its_tab_across_reloads_and_pages(visit):
    page = visit(SMALL)
    for count in (1, 2):
        press(page, "Step")
        wait_for_steps(page, count - 1)
    page.reload()
    expect(status(page)).to_contain_text(re.compile("Paused.*step 2$"))

    stranger = visit(page.url)
    expect(status(stranger)).to_contain_text(re.compile("Ready.*step 0$"))
    stranger.close()

    press(page, "Start")
    expect(status(page)).to_contain_text("Training")
    page.get_by_role("link", name=re.compile("^Next")).click()
    expect(status(page)).to_have_count(0)
    frame.turn_to(page, "Train a VAE")
    expect(status(page)).to_contain_text("Training")  # as it was left, before the next scene
    page.wait_for_url(re.compile("hidden="))
    assert parse_qs(urlsplit(page.url).query)["hidden"] == ["16"]
    wait_for_steps(page, steps(page))
    press(page, "Reset")


def test_quick_presses_of_step_all_count_and_take_what_was_just_typed(visit, latency):
    page = visit(SMALL)
    network.lag(page, latency)
    press(page, "More settings")
    page.get_by_role("textbox", name="Hidden layers").fill("8, 8")
    page.get_by_role("button", name="Step").click(click_count=9)
    harness.settle(page)
    expect(status(page)).to_contain_text(re.compile("Paused.*step 9$"))
    expect(page.locator(".run")).to_contain_text(re.compile("hidden layers = 8, ?8"))


def assert_every_panel_fills_the_screen(page, panels=7):
    page.get_by_text("The gap and why it grows").click()
    expect(page.locator(".enlarge")).to_have_count(panels)
    for button in page.locator(".enlarge").all():
        button.click()
        assert page.locator(".board").bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
        expect(page.locator(".large")).to_be_in_viewport(ratio=0.99)
        page.wait_for_function(f"({SMALLEST_TEXT})() >= 24")
        page.keyboard.press("Escape")
        expect(button).to_be_focused()
    page.wait_for_function(f"{CURVES}._fullLayout?.font.size === 13")


def test_an_enlarged_panel_keeps_the_buttons_of_the_run(visit):
    page = visit(SMALL)
    press(page, "Fill the screen: the model")
    press(page, "Step")
    expect(status(page)).to_contain_text("step 1")
    expect(page.locator(".large [data-node=s]")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Reset", exact=True)).to_be_visible()


def test_a_drawn_model_writes_each_digit_in_ten_styles(visit, serious_findings):
    page = visit("graph?g=s->o<-y")
    press(page, "Train this model")
    press(page, "y is the label")
    page.get_by_role("link", name="Train this model").first.click()
    samples = page.get_by_alt_text("Samples from the model")
    untrained = samples.get_attribute("src")
    press(page, "Start")
    expect(samples).not_to_have_attribute("src", untrained)
    press(page, "Pause")
    expect(status(page)).to_contain_text("Paused")
    harness.settle(page)  # until the paused weights have been measured
    expect(page.locator(".sample-rows .values")).to_have_text("0123456789")
    expect(page.locator("[data-key=model] .overlay")).to_have_count(2)
    terms = page.locator("[data-key=model] .note").all_text_contents()
    assert sum(float(term.replace("−", "-")) for term in terms) == pytest.approx(equation(page)[1])
    assert serious_findings(page) == []
    page.get_by_role("link", name="Look inside").click()
    expect(page.get_by_text("Left out here")).to_be_visible()


def test_the_timeline_follows_a_mouse_a_finger_and_the_keys(visit, latency):
    page = visit(SMALL, has_touch=True)
    page.get_by_role("button", name="Step").click(click_count=8)
    expect(status(page)).to_contain_text(re.compile("Paused.*step 8$"))
    page.wait_for_function(f"{CURVES}.data[0].x.length === 9")
    network.lag(page, latency)
    box = page.locator("[data-key=curves] .nsewdrag").first.bounding_box()
    marks = page.locator("[data-key=curves] .trace").first.locator(".point")

    def at(step):
        mark = marks.nth(step).bounding_box()
        return {"x": mark["x"] + mark["width"] / 2, "y": box["y"] + 30}

    def looks_back_at(step):
        expect(status(page)).to_contain_text(re.compile(f"Looking back.*step {step}$"))

    page.get_by_role("switch", name="Zoom in on the first steps").click()
    expect(page.get_by_text("on a logarithmic scale")).to_be_visible()
    first, last = at(7), at(2)
    page.mouse.move(**first)
    page.mouse.down()
    page.mouse.move(**last, steps=6)
    looks_back_at(2)
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    looks_back_at(3)
    finger = page.context.new_cdp_session(page)
    for kind, points in ("Start", [at(1)]), ("Move", [at(3)]), ("Move", [at(5)]), ("End", []):
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    looks_back_at(5)
    page.get_by_role("link", name="Look inside at this moment").click()
    expect(page.get_by_role("combobox", name="Run")).to_contain_text("Your run at step 5")
    page.go_back()
    press(page, "Play back")
    expect(status(page)).to_contain_text(re.compile("Paused.*step 8$"))


def test_a_demonstration_trains_its_runs_side_by_side(visit):
    shown = next(iter(vae_core.DEMONSTRATIONS.values()))
    page = visit("train")
    demonstrate(page, shown.title)
    expect(page.get_by_text("What to watch.")).to_be_visible()
    moving = "t => t.name.startsWith('ELBO') && t.name.endsWith('test') && t.x.length > 5"
    page.wait_for_function(f"{CURVES}?.data?.filter({moving}).length === {len(shown.runs)}")
    press(page, "Pause")
    harness.settle(page)
    assert_on_the_first_screen(page)
    assert_every_panel_fills_the_screen(page, panels=6)  # plain runs side by side show no model
    press(page, "Reset")


def test_a_table_of_ones_own_is_ticked_trained_saved_and_loaded(visit, serious_findings):
    rows = [f"{n},5;{n * n % 17},25;{n % 7};{'ab'[n % 2]}" for n in range(80)]
    page = visit("train?dataset=csv&hidden=8")
    upload(page, "csv", "mine.csv", "\n".join(["width;*depth*;age;kind", *rows]).encode())
    expect(page.get_by_role("combobox", name="Label column")).to_have_value("kind")
    page.get_by_role("checkbox", name="*depth*").uncheck()
    press(page, "Step")
    wait_for_steps(page, 0)
    expect(page.get_by_text("Columns used (2): width, age").last).to_be_visible()
    assert serious_findings(page) == []
    saved = download(page, "Save run").read_bytes()
    press(page, "Reset")
    upload(page, "saved", "run.safetensors", saved)
    expect(status(page)).to_contain_text(re.compile("Paused.*step 1$"))


def test_the_hall_watches_the_presenter_and_takes_a_copy(visit, server):
    teacher = visit(SMALL)
    press(teacher, "Step")
    wait_for_steps(teacher, 0)
    press(teacher, "Present")
    field = teacher.get_by_role("textbox", name="Presenter key")
    field.fill("a guess")
    field.press("Enter")
    expect(teacher.get_by_text("not the presenter's key")).to_be_visible()
    field.fill(KEY)
    field.press("Enter")
    expect(teacher.get_by_text("it listens on this computer only")).to_be_visible()
    expect(teacher.get_by_alt_text("QR code of the watch link")).to_have_count(0)
    link = teacher.get_by_role("textbox", name="Watch link").input_value()
    storage = teacher.evaluate("JSON.stringify([sessionStorage, localStorage])")
    assert KEY not in teacher.content() + teacher.url + link + storage + server.log()
    teacher.keyboard.press("Escape")

    student = visit(link)
    expect(status(student)).to_contain_text(re.compile("Paused.*step 1$"))
    expect(student.get_by_role("button", name=re.compile("^(Start|Pause|Reset)$"))).to_have_count(0)
    assert_on_the_first_screen(student)
    assert_every_panel_fills_the_screen(student)
    press(teacher, "Start")
    wait_for_steps(student, 20)
    for latency in 0, 400:
        network.lag(student, latency)
        student.route("**/_lab/watch?*", lambda route: route.abort())
        expect(student.get_by_text("No news of the run")).to_be_visible()
        expect(student.get_by_text("Training ·")).to_be_hidden()
        student.unroute("**/_lab/watch?*")
        expect(student.get_by_text("Training ·")).to_be_visible()
    press(student, "Take a copy")
    expect(status(student)).to_contain_text("Paused")
    assert steps(student) > 20
    assert "watch" not in student.url
    student.go_back()
    expect(student.get_by_text("You are watching")).to_be_visible()
    student.go_forward()
    press(student, "Reset")
    wait_for_steps(teacher, steps(teacher))
    press(teacher, "Reset")
    expect(status(teacher)).to_contain_text("Ready")

    student.goto(link)
    expect(student.get_by_text("The presenter has not started a run yet")).to_be_visible()
    expect(student.get_by_role("button", name="Take a copy")).to_have_count(0)
    end_the_watch_link(teacher, student)
    student.goto(link[:-1])
    expect(student.get_by_text("This watch link is not valid")).to_be_visible()


def test_a_run_outlasts_a_dropped_connection_and_is_reported_lost_after_a_restart(browser):
    port = harness.free_port()
    with browser.new_context() as context:
        context.set_default_timeout(90_000)
        context.add_init_script(
            "WebSocket = class extends WebSocket {"
            " constructor(url, ...rest) { super(url, ...rest);"
            " if (url.endsWith('presence')) window.socket = this; } }"
        )
        page = context.new_page()
        with harness.serve(port=port, base="course/lab") as server:
            page.goto(f"{server.url}/{SMALL}&embed=true")
            press(page, "Start")
            wait_for_steps(page, 0)
            page.evaluate("window.dropped = socket; socket.close()")
            page.wait_for_function("socket !== dropped && socket.readyState === 1")
            wait_for_steps(page, steps(page) + 200)
            counts = json.loads(page.request.get(f"{server.url}/_lab/status").text())
            assert (counts["runs"], counts["running"]) == (1, 1)
            assert "embed=true" in page.url
        with harness.serve(port=port, base="course/lab"):
            expect(page.get_by_text("Your run was lost")).to_be_visible()
            expect(page.locator(".run")).to_contain_text("Two moons")
            press(page, "Step")
            expect(page.get_by_text("Your run was lost")).to_have_count(0)


def test_a_courses_presets_saved_runs_and_budget_apply(visit, tmp_path):
    trainer = vae_core.Trainer(vae_core.Settings("ring", hidden=(8,)))
    for _ in range(7):
        trainer.step()
    (tmp_path / "ring.safetensors").write_bytes(vae_core.save_run(trainer))
    (tmp_path / "course.toml").write_text(
        "limits = { runs_at_once = 1, turn_seconds = 3600 }\n"
        'runs = [{ title = "Last week", file = "ring.safetensors" }]\n'
        '[[presets]]\ntitle = "Homework"\nnote = "Mind the gap."\n'
        'settings = { dataset = "clusters", hidden = [8], epochs = 50000 }\n'
    )
    with harness.serve(env={"ELBO_LAB_COURSE": str(tmp_path / "course.toml")}) as server:
        first, second = (visit(f"{server.url}/{SMALL}") for _ in range(2))
        demonstrate(first, "Homework")
        expect(first.get_by_text("Mind the gap.")).to_be_visible()
        demonstrate(second, "Last week")
        expect(status(second)).to_contain_text(re.compile("Paused.*step 7$"))
        press(second, "Start")
        expect(status(second)).to_contain_text("number 1 in the queue")
        first.close()  # and its run makes way
        wait_for_steps(second, 7)
        second.close()
        assert "Traceback" not in server.log()


def test_the_latent_map_is_centred_and_keeps_no_dots_of_the_dataset_before(visit):
    page = visit("train")
    shapes = page.locator("[data-key=latent_map] path[data-index]")
    expect(shapes).to_have_count(11)  # ten digits and the prior's ring
    chart = "document.querySelector('[data-key=latent_map] .lab-plot')"
    assert sum(page.evaluate(f"{chart}._fullLayout.xaxis.range")) == pytest.approx(0, abs=0.1)
    page.get_by_role("combobox", name="Dataset").select_option("Two moons")
    expect(shapes).to_have_count(3)

    panel = page.locator("[data-key=latent_map]")
    panel.hover()
    panel.get_by_role("button", name="Save this chart").click()
    with page.expect_download() as arriving:
        page.get_by_role("menuitem", name="SVG image").click()
    assert arriving.value.path().read_text().count('class="point"') == 500
