import gc
import itertools
import json
import math
import re
from urllib.parse import urlencode

import pytest
from starlette.requests import Request
from streamlit.testing.v1 import AppTest

from elbo_lab import previews
from elbo_lab.site import PAGES
from elbo_lab.widgets.layout import number

VIEW_KEYS = {"kl": "kl_view", "elbo": "elbo_view", "monte-carlo": "mc_view"}
WORKED_VALUES = {
    ("kl", "Discrete"): ["0.1553", "0.2054", "0.50, 0.40, 0.10"],
    ("kl", "Continuous"): ["closed form 0.8181", "shaded area 0.8181"],
    ("kl", "Two humps"): ["μ = 1.00, σ = 1.00", "maximum likelihood", "encoder"],
    ("kl", "Maximum likelihood"): ["0.8181", "entropy of p* 0.7258"],
    ("elbo", "Bound"): [
        "log p(o) −2.6237 = ELBO −2.7371 + gap 0.1134",
        "ELBO −2.7371 = reconstruction −1.9189 − KL to prior 0.8181",
    ],
    ("elbo", "Derivation"): ["total −2.6237"],
    ("elbo", "Dataset"): ["log p(O) −24.3419", "2.00s + 0.00"],
    ("monte-carlo", "Samples"): ["exact reconstruction −1.9189", "exact ELBO −2.7371"],
    ("monte-carlo", "Spread"): ["1.2247 / √L 0.5477"],
    ("monte-carlo", "Gradients"): ["exact gradient 2.0000"],
}
VARIANTS = [(*section, {}) for section in WORKED_VALUES] + [
    ("kl", "Continuous", {"kl_reversed": "true"}),
    ("kl", "Two humps", {"fit_optimise": "true"}),
    ("elbo", "Bound", {"elbo_decoder": "Nonlinear"}),
    ("elbo", "Derivation", {"elbo_decoder": "Nonlinear"}),
    ("elbo", "Dataset", {"elbo_decoder": "Nonlinear", "learn": "Encoder and decoder"}),
    ("monte-carlo", "Gradients", {"mc_by_std": "true"}),
]


def open_section(page, view, **query):
    app = AppTest.from_file(PAGES[page].script, default_timeout=120)
    app.query_params.update({VIEW_KEYS[page]: view, **query})
    app.run()
    assert not app.exception
    return app


def pictures(app):
    return [json.loads(picture.proto.json)[0] for picture in app.get("bidi_component")]


def flatten(parts):
    for part in parts:
        if isinstance(part, dict) and "columns" in part:
            yield from flatten(itertools.chain(*part["columns"]))
        else:
            yield part


def parts(app, kind):
    every = flatten(part for picture in pictures(app) for part in picture["last"]["parts"])
    return [part for part in every if isinstance(part, kind)]


def readings(app):
    rows = [part.partition('<div class="readout">')[2] for part in parts(app, str)]
    return " | ".join(re.sub("<[^>]+>", "", row) for row in rows if row)


def charts(app):
    return parts(app, dict)


def prose(app):
    written = [text.value for text in [*app.markdown, *app.warning]]
    return " ".join(written + [re.sub("<[^>]+>", "", part) for part in parts(app, str)])


def ask(picture, **changes):
    """Ask for a preview as picture.js does."""
    query = urlencode({**picture["controls"], "frame": 10_000, **changes})
    query = f"{picture['previews'].partition('?')[2]}&{query}".encode()
    return previews.reply(
        Request({"type": "http", "path": "/", "headers": [], "query_string": query})
    )


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


@pytest.mark.parametrize(("page", "view"), WORKED_VALUES)
def test_each_section_opens_on_the_worked_example(page, view):
    app = open_section(page, view)
    for value in WORKED_VALUES[page, view]:
        assert value in readings(app)
    assert "Things to try" in prose(app)


@pytest.mark.parametrize(("page", "view", "query"), VARIANTS)
def test_every_corner_of_the_controls_gives_finite_numbers_and_a_picture(page, view, query):
    app = open_section(page, view, **query)
    ends = {slider.key: (slider.min, slider.max) for slider in app.slider}
    ends |= {slider.key: (1, 10_000) for slider in app.select_slider}
    kinds = {key: type(app.session_state[key]) for key in ends}
    seeds = [field.key for field in app.number_input]
    for corner in itertools.product(*ends.values()):
        for key, value in zip(ends, corner, strict=True):
            app.session_state[key] = kinds[key](value)
        for key in seeds:
            app.session_state[key] = 9999
        app.run()
        assert not app.exception, corner
        if view == "Discrete" and not (any(corner[:3]) and any(corner[3:])):
            assert "At least one weight must be above 0" in prose(app)
            continue
        assert not re.search(r"\b(nan|inf)\b", readings(app) + prose(app)), corner
        assert charts(app)
        for chart in charts(app):
            low, high = chart["layout"]["yaxis"]["range"]
            assert low < high, corner
            for trace in chart["traces"]:
                assert None not in trace["x"] + trace["y"], corner


@pytest.mark.parametrize(("page", "view"), WORKED_VALUES)
@pytest.mark.parametrize("bad", ["nan", "-1e9", "[a](b) $x$"])
def test_bad_values_in_a_link_are_named_and_leave_the_worked_example(page, view, bad):
    clean = open_section(page, view)
    widgets = [*clean.slider, *clean.select_slider, *clean.number_input, *clean.toggle]
    keys = {widget.key for widget in [*widgets, *clean.button_group]} - {VIEW_KEYS[page]}
    app = open_section(page, view, **dict.fromkeys(keys, bad))
    assert readings(app) == readings(clean)
    assert "[a](b)" not in prose(app)
    for key in keys:
        assert f"The link sets `{key}`" in prose(app)


def test_an_unknown_section_lists_the_real_ones():
    app = open_section("elbo", "Proof")
    assert "one of Bound, Derivation, Dataset" in prose(app)
    assert "gap 0.1134" in readings(app)


def test_a_link_may_give_probabilities_as_weights():
    app = open_section("kl", "Discrete", p1="0.5", p2="0.4", p3="0.1")
    assert "KL(p‖q) 0.1553" in readings(app)


def test_a_fraction_for_a_whole_number_is_named():
    app = open_section("monte-carlo", "Samples", mc_samples="2.5")
    assert "whole number from 1 to 100" in prose(app)


# Links that people have shared must go on opening: add to these, and never change one.
@pytest.mark.parametrize(
    ("page", "view", "query", "shown"),
    [
        ("kl", "Discrete", "p1=1&p2=0&p3=0&q1=1&q2=1&q3=2", "KL(p‖q) 1.3863"),
        ("kl", "Continuous", "kl_reversed=true&kl_draws=20&kl_seed=3", "closed form 2.8069"),
        ("kl", "Continuous", "p_mean=-1&p_std=1.5&q_mean=2&q_std=1.5", "closed form 2.0000"),
        ("kl", "Two humps", "fit_mean=-1&fit_std=0.8&fit_optimise=true", "μ = −2.00, σ = 0.50"),
        ("kl", "Maximum likelihood", "theta=1&data_size=100&data_seed=1", "p* 0.3181"),
        ("elbo", "Bound", "mu=0&sigma=1&o=0&w=1", "log p(o) −1.2655"),
        ("elbo", "Derivation", "line=6&elbo_decoder=Nonlinear", "total −2.4183"),
        ("elbo", "Dataset", "learn=Encoder&start_w=1&start_b=4", "1.00s + 4.00"),
        ("elbo", "Dataset", "minibatch=6&minibatch_seed=2", "6, 8.5 −7.9038"),
        ("monte-carlo", "Spread", "mc_samples=100&mc_seed=4", "√L 0.1225"),
        ("monte-carlo", "Gradients", "mc_mean=0&mc_std=2&mc_by_std=true", "gradient −8.0000"),
    ],
)
def test_shared_links_keep_opening(page, view, query, shown):
    app = open_section(page, view, **dict(pair.split("=") for pair in query.split("&"))).run()
    assert shown in readings(app)


def test_zeros_are_explained():
    app = open_section("kl", "Discrete", q3="0")
    assert "KL(p‖q) ∞" in readings(app)
    assert "C gives ∞" in prose(app)
    assert "C counts 0" in prose(app)
    press(app, "Swap p and q")
    assert "KL(q‖p) ∞" in readings(app)
    press(app, "Make q equal p")
    assert "KL(p‖q) 0.0000 | KL(q‖p) 0.0000" in readings(app)


def test_a_start_near_zero_is_reported_as_the_wide_minimum():
    app = open_section("kl", "Two humps", fit_mean="0.2", fit_optimise="true").run()
    assert "1.8712" in readings(app)
    assert "stuck in the wide local minimum" in prose(app)


def test_the_bar_trades_elbo_for_gap_under_a_still_ceiling():
    app = open_section("elbo", "Bound")
    axes = [chart["layout"]["yaxis"] for chart in charts(app)]
    app.slider("mu").set_value(0.5).run()
    elbo, gap, reconstruction, kl = (
        (bar["base"][0], bar["base"][0] + bar["y"][0]) for bar in charts(app)[1]["traces"]
    )
    assert gap == pytest.approx((-3.862086, -2.623657), abs=1e-5)
    assert reconstruction == pytest.approx((0, -3.418939), abs=1e-5)
    assert (elbo[1], kl[0], kl[1]) == pytest.approx((gap[0], reconstruction[1], gap[0]))
    assert [chart["layout"]["yaxis"] for chart in charts(app)] == axes


@pytest.mark.parametrize("decoder", ["Linear", "Nonlinear"])
@pytest.mark.parametrize("o", ["-4", "1.5", "4"])
@pytest.mark.parametrize("w", ["0.5", "3"])
def test_the_optimiser_ends_within_reach_of_the_sliders(decoder, o, w):
    app = open_section("elbo", "Bound", elbo_decoder=decoder, o=o, w=w, mu="3", sigma="0.1")
    press(app, "Optimise φ")
    app.run()
    for slider in app.slider:
        assert slider.min <= slider.value <= slider.max
    assert re.search("gap is closed" if decoder == "Linear" else "best Gaussian|best q", prose(app))


def test_every_line_of_the_derivation_has_the_same_total():
    app = open_section("elbo", "Derivation", mu="-2")
    for _ in range(5):
        press(app, "Next line")
    assert readings(app).split(" | ") == ["total −2.6237"] * 6


@pytest.mark.parametrize(
    ("page", "view", "slip"),
    [
        ("elbo", "Bound", "log-likelihood, not an error"),
        ("elbo", "Dataset", "over θ *and* φ"),
        ("monte-carlo", "Samples", "its own draw"),
        ("monte-carlo", "Samples", "the *loss* is"),
    ],
)
def test_slips_are_pointed_out(page, view, slip):
    assert slip in open_section(page, view).warning[0].value


@pytest.mark.parametrize(("page", "view", "query"), VARIANTS)
def test_each_control_is_previewed_as_the_rerun_will_draw_it(page, view, query):
    app = open_section(page, view, **query)
    moves = {slider.key: type(slider.value)(slider.max) for slider in app.slider}
    moves |= {slider.key: 20 for slider in app.select_slider}
    moves |= {toggle.key: not toggle.value for toggle in app.toggle}
    moves |= {group.key: group.options[1] for group in app.button_group[1:]}
    for key, value in moves.items():
        before = pictures(app)
        mine = [at for at, picture in enumerate(before) if key in picture["controls"]]
        assert mine, f"No picture would report a change of {key}."
        previewed = [json.loads(ask(before[at], **{key: value}).body) for at in mine]
        app.session_state[key] = value
        app.run()
        assert previewed == [pictures(app)[at]["last"] for at in mine], key


@pytest.mark.parametrize(
    ("page", "view", "button"),
    [
        ("kl", "Discrete", "swap"),
        ("elbo", "Derivation", "next-line"),
        ("monte-carlo", "Samples", "mc_seed-next"),
    ],
)
def test_a_button_is_previewed_without_being_pressed(page, view, button):
    app = open_section(page, view)
    [before] = pictures(app)
    previewed = json.loads(ask(before, press=button).body)
    assert pictures(app.run()) == [before]
    assert previewed == pictures(app.button(button).click().run())[0]["last"] != before["last"]


@pytest.mark.parametrize(
    ("changes", "status", "message"),
    [
        ({"mc_samples": 10**9}, 400, "mc_samples must be a whole number from 1 to 100"),
        ({"mc_samples": 2.5}, 400, "mc_samples must be a whole number"),
        ({"mc_std": "nan"}, 400, "mc_std must be a number from 0.1 to 2"),
        ({"frame": -1}, 400, "frame must be"),
        ({"mc_mean": "0" * 3000}, 414, "at most 2000 characters"),
        ({"offer": "a guess"}, 404, "session has ended"),
    ],
)
def test_a_preview_is_held_to_the_limits_of_the_controls(changes, status, message):
    app = open_section("monte-carlo", "Samples")
    answer = ask(pictures(app)[0], **changes)
    assert answer.status_code == status
    assert message in answer.body.decode()


def test_previews_end_with_their_session():
    app = open_section("kl", "Discrete")
    [picture] = pictures(app)
    assert ask(picture).status_code == 200
    del app
    open_section("elbo", "Bound")  # Streamlit's test runner keeps the newest session
    gc.collect()
    assert ask(picture).status_code == 404


def test_numbers_are_printed_as_in_a_book():
    assert [number(x) for x in (-1e-12, -1.5, math.inf)] == ["0.0000", "−1.5000", "∞"]
