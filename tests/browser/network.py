"""A page's channel, made slow, held up or cut."""

import re

from tests.browser import frame

CHANNEL = re.compile(r"/_lab/[a-z-]+\?")
HOLD_MESSAGES = """() => {
  const { postMessage } = Worker.prototype;
  window.held = [];
  Worker.prototype.postMessage = function (message) {
    held.push(() => postMessage.call(this, message));
  };
  window.release = () => {
    Worker.prototype.postMessage = postMessage;
    for (const send of held) send();
  };
}"""


def lag(page, milliseconds=400):
    """Delay every answer that the page gets from now on."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    limits = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", {"latency": milliseconds, **limits})


def hold(page):
    """Keep the channel's requests from Python, wherever that runs, until `release`."""
    return WorkerLine(page) if frame.is_exported(page) else Line(page)


class WorkerLine:
    def __init__(self, page):
        self.page = page
        page.evaluate(HOLD_MESSAGES)

    def wait(self):
        self.page.wait_for_function("held.length")

    def release(self):
        self.page.evaluate("release()")


class Line:
    """Holds the channel's requests until they are let through, or lost."""

    def __init__(self, page):
        self.page, self.held = page, []
        page.route(CHANNEL, lambda route: self.held.append(route))

    def wait(self):
        """Return the request that is being held, once there is one."""
        for _ in range(1800):
            if self.held:
                return self.held[0].request
            self.page.wait_for_timeout(50)
        raise TimeoutError

    def lose_answer(self):
        """The server gets the request, and the browser hears nothing."""
        self.wait()
        route = self.held.pop(0)
        route.fetch()
        route.abort()

    def release(self):
        while self.held:
            self.held.pop(0).continue_()
        self.page.unroute(CHANNEL)
