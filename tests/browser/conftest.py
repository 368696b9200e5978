"""A test runs on the app. Mark it `both_hosts` where the exported site can differ: in addresses,
history, storage, downloads, the page's frame, and what its Python must fetch.

`--both-hosts` runs every test on both, unless `only_on` names one.
"""

from contextlib import ExitStack
from functools import cache
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks import harness
from tests.browser import frame

PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)

LATENCIES = {"app": (0, 400), "static": (0,)}
"""Milliseconds, for a test that takes `latency`. On the site, early gestures wait for Python."""

UNOPTIMISED = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering --no-turbofan --no-maglev"
"""A test's page lives for seconds. Optimising its scripts and Pyodide would double its cost."""


def pytest_generate_tests(metafunc):
    only = metafunc.definition.get_closest_marker("only_on")
    both = metafunc.config.option.both_hosts or metafunc.definition.get_closest_marker("both_hosts")
    hosts = only.args if only else tuple(LATENCIES) if both else ("app",)
    if "static_site" in metafunc.fixturenames and not only:
        hosts = ("static",)
    if "latency" in metafunc.fixturenames:
        pairs = [(host, latency) for host in hosts for latency in LATENCIES[host]]
        metafunc.parametrize(("host", "latency"), pairs)
    elif "host" in metafunc.fixturenames:
        metafunc.parametrize("host", hosts)


@pytest.fixture(scope="session")
def live_app():
    with harness.serve(env={"ELBO_LAB_PRESENTER_KEY": "key-for-the-tests"}) as running:
        yield running


@pytest.fixture(scope="session")
def static_site():
    with harness.serve_exported() as running:
        yield running


@pytest.fixture
def server(host, request):
    """The stock course."""
    return request.getfixturevalue("live_app" if host == "app" else "static_site")


@pytest.fixture(scope="module")
def served(own_course):
    """Gives a host's server of the module's `own_course`, and starts it if need be."""
    with ExitStack() as stack:
        yield cache(lambda host: stack.enter_context(harness.serve_course(host, own_course)))


@pytest.fixture(scope="session")
def browser():
    with harness.chromium(UNOPTIMISED) as running:
        yield running


@pytest.fixture
def new_tab(browser, server):
    """A new visitor's blank tab. Keywords go to `browser.new_context`.

    The test fails on a script error, a request to another host or a traceback, which the app writes
    to its log and the site to the console.
    """
    contexts, faults = [], []
    log_so_far = len(server.log())

    def check_host(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.hostname not in ("localhost", "127.0.0.1"):
            faults.append(f"request to {request.url}")

    def check_console(message):
        if "Traceback" in message.text or "NaN" in message.text:
            faults.append(message.text)

    def open_tab(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("request", check_host)
        context.on("console", check_console)
        context.on("weberror", lambda event: faults.append(event.error.stack or str(event.error)))
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults
    if not server.files:  # a file server logs one for each download that is broken off
        assert "Traceback" not in server.log()[log_so_far:], server.log()[log_so_far:]


@pytest.fixture
def visit(new_tab, server):
    """Open a path, or a whole URL, in a `new_tab`."""

    def open_page(path, **options):
        page = new_tab(**options)
        page.goto(path if path.startswith("http") else f"{server.url}/{path.lstrip('/')}")
        harness.settle(page)
        return page

    return open_page


@pytest.fixture(scope="session")
def serious_findings():
    """What axe-core rates serious or critical in all that is ours of a page."""

    def audit(page):
        found = Axe().run(page, context=frame.OURS).response
        return [
            f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
            for rule in found["violations"]
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]

    return audit
