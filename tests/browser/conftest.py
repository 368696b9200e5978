from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks import harness

PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def server():
    with harness.serve(env={"ELBO_LAB_PRESENTER_KEY": "key-for-the-tests"}) as running:
        yield running


@pytest.fixture(scope="session")
def static_site():
    with harness.serve_exported() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with harness.chromium() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Open a path, or a whole URL, as a new visitor. Keywords go to `browser.new_context`.

    The test fails on a script error, a request to another host or a traceback in the log.
    """
    contexts, faults = [], []
    log_so_far = len(server.log())

    def check_host(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.hostname not in ("localhost", "127.0.0.1"):
            faults.append(f"request to {request.url}")

    def open_page(path, **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("request", check_host)
        context.on("weberror", lambda event: faults.append(event.error.stack or str(event.error)))
        page = context.new_page()
        page.goto(path if path.startswith("http") else f"{server.url}/{path.lstrip('/')}")
        harness.settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
    assert "Traceback" not in server.log()[log_so_far:], server.log()[log_so_far:]


@pytest.fixture(scope="session")
def serious_findings():
    """What axe-core rates serious or critical in a page's main area."""

    def audit(page):
        found = Axe().run(page, context='[data-testid="stMainBlockContainer"]').response
        return [
            f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
            for rule in found["violations"]
            if rule["impact"] in ("serious", "critical")
            for node in rule["nodes"]
        ]

    return audit
