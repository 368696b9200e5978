"""A page whose websocket can be held up, as on a slow network."""

from benchmarks.harness import settle


class SlowLine:
    """Reloads the page, with what the browser sends (or else what it receives) under control."""

    def __init__(self, page, *, incoming=False):
        self.page, self.held = page, None

        def relay(browser):
            server = browser.connect_to_server()
            source, target = (server, browser) if incoming else (browser, server)
            source.on_message(lambda message: self._pass(target, message))

        page.route_web_socket("**/_stcore/stream", relay)
        page.reload()
        settle(page)

    def _pass(self, target, message):
        if self.held is None:
            target.send(message)
        else:
            self.held.append((target, message))

    def hold(self):
        self.held = []

    def wait_for(self, part):
        """Until a held message contains these bytes."""
        for _ in range(1800):
            if any(part in message for _, message in self.held):
                return
            self.page.wait_for_timeout(50)
        raise TimeoutError(part)

    def release(self, *, lose=False):
        while self.held and not lose:
            target, message = self.held.pop(0)
            target.send(message)
        self.held = None
