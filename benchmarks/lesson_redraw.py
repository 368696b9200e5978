"""Time from a key press on a lesson's slider until Chromium has painted the new charts."""

from urllib.parse import quote

from playwright.sync_api import Page

from benchmarks.harness import chromium, percentile, report, serve, settle

TARGET_MS = 150
SLIDERS = {
    "kl?kl_view=Discrete": "Weight of A in p",
    "kl?kl_view=Continuous&kl_draws=10000": "Mean μ of q",
    "kl?kl_view=Two humps": "Mean μ of q",
    "kl?kl_view=Maximum likelihood&data_size=10000": "The model’s mean θ",
    "elbo?elbo_view=Bound&elbo_decoder=Nonlinear": "Mean μ of q",
    "elbo?elbo_view=Derivation&line=6": "Mean μ of q",
    "elbo?elbo_view=Dataset": "Starting bias b",
    "monte-carlo?mc_view=Samples&mc_samples=100": "Mean μ of q",
    "monte-carlo?mc_view=Spread": "Samples L",
    "monte-carlo?mc_view=Gradients&mc_samples=100": "Width σ of q",
}

# Here a change starts an optimiser, and the time runs until its first frame.
OPTIMISING = {
    "kl?kl_view=Two humps&fit_optimise=true": "Mean μ of q",
    "elbo?elbo_view=Dataset&learn=Encoder and decoder&elbo_decoder=Nonlinear": "Starting bias b",
}

# A change is over with the frame that follows the last chart's first redraw.
STOPWATCH = """() => {
  const watched = new Set(), redrawn = new Set();
  const watch = (chart) => chart.on("plotly_afterplot", () => {
    window.busy = performance.now();
    if (redrawn.has(chart)) return;
    redrawn.add(chart);
    requestAnimationFrame(() => setTimeout(() => (window.painted = performance.now())));
  });
  addEventListener("keydown", (event) => {
    window.pressed = event.timeStamp;
    window.painted = null;
    redrawn.clear();
    for (const chart of document.querySelectorAll(".js-plotly-plot")) {
      if (!watched.has(chart)) watch(chart);
      watched.add(chart);
    }
  }, true);
}"""


def redraw_times(page: Page, label: str, changes: int, quiet_ms: int) -> list[float]:
    """Milliseconds for each of a series of steps, after one to warm up. None repeats a value."""
    slider = page.get_by_role("slider", name=label)
    page.locator(".js-plotly-plot .trace").first.wait_for(state="attached")
    page.evaluate(STOPWATCH)
    quiet = f"performance.now() - busy > {quiet_ms}"
    times = []
    for _ in range(1 + changes):
        slider.press("ArrowRight")
        page.wait_for_function(f"painted && {quiet}", polling=40)
        settle(page)
        times.append(page.evaluate("painted - pressed"))
    return times[1:]


def main() -> None:
    every = []
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        for link, label in (SLIDERS | OPTIMISING).items():
            page.goto(f"{server.url}/{quote(link, safe='?=&')}")
            settle(page)
            name = link.split("=")[1].split("&")[0]
            if link in OPTIMISING:
                name, times = f"{name}, optimising", redraw_times(page, label, 3, quiet_ms=500)
            else:
                times = redraw_times(page, label, 15, quiet_ms=80)
            report(f"{name}: redraw, median", percentile(times, 0.5), "ms")
            every += times
    report("All lessons: redraw, median", percentile(every, 0.5), "ms")
    report("All lessons: redraw, slowest", max(every), "ms")
    report("All lessons: redraw, p95", percentile(every, 0.95), "ms", most=TARGET_MS)


if __name__ == "__main__":
    main()
