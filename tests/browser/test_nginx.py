"""The shipped nginx configuration, with two real replicas under a sub-path."""

import re
import shutil
import subprocess
import urllib.request
from collections import Counter
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from urllib.parse import parse_qs

import numpy as np
import pytest
from playwright.sync_api import expect

import graphs
import vae_core
from benchmarks import harness
from elbo_lab.site import ROOT
from tests.browser.editor_page import EditorPage
from tests.browser.test_hall import NUMBER, ask_the_hall, send
from tests.browser.test_train_page import (
    KEY,
    SMALL,
    demonstrate,
    end_the_watch_link,
    present,
    press,
    status,
    steps,
    wait_for_steps,
)

pytestmark = pytest.mark.only_on("app")

MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi; access_log off;
    include site.conf;
}
"""
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -out c -keyout k"


@contextmanager
def deployed(folder, *, https=False):
    with ExitStack() as stack:
        replicas = {}
        for _ in range(2):
            port = harness.free_port()
            env = {
                "ELBO_LAB_REPLICA": str(port),
                "ELBO_LAB_PRESENTER_KEY": KEY,
                "STREAMLIT_SERVER_COOKIE_SECRET": "shared-by-the-replicas",
            }
            replicas[str(port)] = stack.enter_context(harness.serve(env=env, port=port, base="lab"))

        front = harness.free_port()
        shipped = (ROOT / "deploy" / "nginx.conf").read_text()
        shipped = shipped.replace("8501", "{first}").replace("8502", "{second}")
        for placeholder, port in zip(("{first}", "{second}"), replicas, strict=True):
            shipped = shipped.replace(placeholder, port)
        listen, secure = f"listen 127.0.0.1:{front};", harness.free_port()
        if https:
            subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
            listen += f"listen 127.0.0.1:{secure} ssl; ssl_certificate c; ssl_certificate_key k;"
        shipped = shipped.replace("listen 80;", listen)
        (folder / "site.conf").write_text(shipped.replace("/var/log/nginx", str(folder)))
        (folder / "nginx.conf").write_text(MAIN)

        program = shutil.which("nginx") or "/usr/sbin/nginx"
        nginx = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        stack.callback(nginx.wait)
        stack.callback(nginx.terminate)
        url = f"http://127.0.0.1:{front}/lab"
        assert harness.wait_for(f"{url}/_stcore/health", nginx)
        url = f"https://127.0.0.1:{secure}/lab" if https else url
        yield SimpleNamespace(url=url, replicas=replicas, log=folder / "elbo-lab.log")
        assert not any("Traceback" in replica.log() for replica in replicas.values())


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("nginx")) as running:
        yield running


def replica_of(page):
    return next(c["value"] for c in page.context.cookies() if c["name"] == "elbo_lab_replica")


def on(replica):
    """Options for a browser that nginx has already sent to a replica."""
    cookie = {"name": "elbo_lab_replica", "value": replica, "domain": "127.0.0.1", "path": "/lab/"}
    return {"storage_state": {"cookies": [cookie]}}


def test_newcomers_from_one_address_are_shared_out_and_then_stay(site):
    def new_cookie(cookie=""):
        request = urllib.request.Request(f"{site.url}/_stcore/health", headers={"Cookie": cookie})
        with harness.DIRECT.open(request) as answer:
            cookies = answer.headers.get_all("Set-Cookie", [])
        return next((c.split(";")[0] for c in cookies if c.startswith("elbo_lab_replica")), None)

    shares = Counter(new_cookie() for _ in range(60))
    assert set(shares) == {f"elbo_lab_replica={port}" for port in site.replicas}
    # Another replica's answer would set the cookie. So would a repeat, which can arrive late.
    assert not any(new_cookie(cookie) for cookie in shares for _ in range(10))
    assert new_cookie("elbo_lab_replica=1") in shares


def test_live_curves_a_download_and_the_watch_link(site, visit):
    here, there = site.replicas
    teacher = visit(f"{site.url}/{SMALL}", **on(here))
    link = present(teacher)
    assert link.startswith(f"{site.url}/train?")
    press(teacher, "Start")
    wait_for_steps(teacher, 20)
    teacher.wait_for_function("document.querySelector('.js-plotly-plot')?.data?.[0]?.x.length > 3")

    student = visit(f"{site.url}/{SMALL}", **on(there))
    press(student, "Step")
    wait_for_steps(student, 0)
    student.goto(link)
    wait_for_steps(student, 20)
    wait_for_steps(student, steps(student))
    press(student, "Train my own")
    expect(status(student)).to_contain_text(re.compile("Paused.*step 1$"))

    press(teacher, "Pause")
    expect(status(teacher)).to_contain_text("Paused")
    with teacher.expect_download() as download:
        press(teacher, "Save run")
    taken = vae_core.read_run(download.value.path().read_bytes()).steps
    assert taken > 20

    student.goto(link)
    wait_for_steps(student, 20)
    press(student, "Take a copy")
    expect(student.get_by_role("button", name="Bring back")).to_be_visible()  # their own run
    expect(status(student)).to_contain_text(re.compile(f"Paused.*step {taken:,}$"))
    assert replica_of(student) == there

    student.goto(link)
    demonstrate(teacher, "KL warm-up")
    expect(student.get_by_text("What to watch.")).to_be_visible()
    end_the_watch_link(teacher, student)
    assert "watch=" not in site.log.read_text()


def test_a_large_copy_crosses_replicas(site, visit):
    here, there = site.replicas
    rows = np.random.default_rng(0).integers(10, size=(20_000, 400)).astype(str)
    table = "\n".join(map(",".join, [[f"c{n}" for n in range(400)], *rows])).encode()
    teacher = visit(f"{site.url}/train?dataset=csv&hidden=512,512", **on(here))
    file = {"name": "big.csv", "mimeType": "text/csv", "buffer": table}
    teacher.locator("[data-key=csv] input").set_input_files(file)
    expect(teacher.get_by_role("combobox", name="Label column")).to_be_visible()
    link = present(teacher)
    press(teacher, "Step")
    wait_for_steps(teacher, 0)

    press(teacher, "Present")
    teacher.get_by_text("Let a copy take all the rows").click()
    teacher.keyboard.press("Escape")
    assert link.index("replica=") < link.index("watch=")  # a chat program may cut it short
    student = visit(link, **on(there))
    wait_for_steps(student, 0)
    expect(student.get_by_text("The table is not shared")).to_have_count(0)
    with student.expect_response("**/_lab/watch?*file=copy") as fetched:
        press(student, "Take a copy")
    assert int(fetched.value.headers["content-length"]) > 25_000_000
    expect(student.get_by_role("button", name="Save run")).to_be_enabled()
    expect(status(student)).to_contain_text(re.compile("Paused.*step 1$"))


def test_a_vote_reaches_the_presenters_replica(site, visit):
    here, there = site.replicas
    slide = visit(f"{site.url}/{NUMBER}", **on(here))
    query = parse_qs(ask_the_hall(slide))
    phone = visit(f"{site.url}/", **on(there))
    phone.get_by_label("Lecture code").fill(f"{query['replica'][0]}-{query['watch'][0]}")
    press(phone, "Join")
    send(phone, "0.5")
    expect(slide.get_by_text("1 has answered")).to_be_visible()
    assert replica_of(phone) == there


def upload_and_download(editor, text):
    page, dag = editor.page, graphs.parse(text)
    editor.upload("mine.dot", text)
    expect(editor.node(dag.nodes[-1])).to_be_visible()
    editor.press("Share")
    with page.expect_download() as download:
        page.get_by_role("button", name=graphs.FORMATS["dot"].title).click()
    page.keyboard.press("Escape")
    assert graphs.parse(download.value.path().read_text("utf-8")) == dag


def test_a_tab_keeps_its_files_and_work_when_the_cookie_moves(site, visit):
    here, there = site.replicas
    editor = EditorPage(visit(f"{site.url}/graph", **on(here)))
    editor.page.context.add_cookies(on(there)["storage_state"]["cookies"])

    upload_and_download(editor, f"digraph {{ rain -> wet /* {'padding ' * 400_000} */ }}")
    editor.node("wet").click()
    editor.expect_role("wet", "given")
    assert replica_of(editor.page) == there


@pytest.fixture
def own_site(tmp_path):
    with deployed(tmp_path) as running:
        yield running


def test_the_editor_with_files_and_then_without_its_replica(own_site, visit):
    site = own_site  # it stops a replica, which other tests would miss
    editor = EditorPage(visit(f"{site.url}/graph?g=A->B;B->C&a=A&given=B"))
    page = editor.page
    editor.expect_role("C", "separated")

    upload_and_download(editor, "digraph { rain -> wet -> slip }")
    editor.node("wet").click()
    editor.expect_role("wet", "given")
    before, place = editor.positions(), editor.centre("rain")

    stopped = replica_of(page)
    site.replicas[stopped].stop()
    page.mouse.click(*place)
    editor.expect_role("rain", "given")
    editor.wait()
    editor.expect_role("wet", "given")
    assert editor.positions() == before
    assert replica_of(page) != stopped
    upload_and_download(editor, "digraph { sun -> dry }")
    assert "offer=" not in site.log.with_name("elbo-lab-error.log").read_text()


def test_files_work_over_https_inside_another_site(tmp_path, visit):
    with deployed(tmp_path, https=True) as site:
        page = visit("", ignore_https_errors=True)  # on localhost, which is another site
        source = f"{site.url}/graph?g=A->B&embed=true"
        frame = f'<iframe width=1200 height=700 src="{source}"></iframe>'
        page.evaluate("frame => document.body.innerHTML = frame", frame)
        editor = EditorPage(page.frame_locator("iframe"))
        editor.upload("mine.dot", "digraph { rain -> wet }")
        expect(editor.node("wet")).to_be_visible()
        editor.press("Share")
        assert editor.link.input_value().startswith(f"{site.url}/graph?g=rain")
        with page.expect_download() as download:
            editor.page.get_by_role("button", name=graphs.FORMATS["dot"].title).click()
        assert graphs.parse(download.value.path().read_text("utf-8")).edges == (("rain", "wet"),)
        assert replica_of(page) in site.replicas


def test_a_lesson_gets_its_scenes(site, visit):
    page = visit(f"{site.url}/elbo")
    with page.expect_response("**/lab/_lab/elbo?*") as answer:
        page.get_by_role("slider", name="Mean μ of q").press("Home")
    assert "4.8181" in answer.value.text()
