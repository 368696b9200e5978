"""On a projector, all of a slide's text is large, whole and apart, whatever figure it has."""

import pytest

from benchmarks import harness, slides
from elbo_lab import course
from elbo_lab.ui.notes import document, targets

pytestmark = pytest.mark.only_on("app")

# With all their controls, which the lecture often hides.
FIGURES = [
    *(f"/kl?kl_view={v}" for v in ("Discrete", "Continuous", "Two humps", "Maximum likelihood")),
    *(f"/elbo?elbo_view={v}" for v in ("Bound", "Derivation", "Dataset", "Mean field")),
    "/elbo?elbo_view=Derivation&route=Jensen",
    *(f"/monte-carlo?mc_view={v}" for v in ("Samples", "Spread", "Gradients")),
    "/train",
    *(f"/inside?run=bundled&view={v}" for v in ("gap", "plane", "between", "dimensions")),
    "/independence",
    "/graph?g=Rain->Wet;Sprinkler->Wet;Wet->Slip&a=Rain&b=Sprinkler&given=Slip",
    *(f"/graph?example=burglary&show={v}" for v in ("tables", "eliminate", "sample")),
    "/graph?g=A->B;B->C&show=equivalence",
    *(f"/practice?kind={v}" for v in ("factorization", "draw-graph", "variational")),
    *(f"/sequences?sequences_view={v}" for v in ("The graph", "Five encoders", "Pendulum")),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    figures = "".join(f"![A caption.]({each})\n\n" for each in FIGURES)
    (folder / "all.md").write_text(f"# All\nHello.\n## A heading\n{figures}The end.")
    (folder / "course.toml").write_text(
        'pages = ["lecture"]\n[[notes]]\nname = "all"\nfile = "all.md"'
    )
    with harness.serve(env={"ELBO_LAB_COURSE": str(folder / "course.toml")}) as running:
        yield running


@pytest.mark.parametrize("notes", ["lecture", "all"])
def test_text_is_large_and_whole_and_figures_fill_the_screen(visit, notes):
    shown = list(slides.click_through(visit(f"{notes}?slide=title")))
    assert [(slide.name, fault) for slide in shown for fault in slide.faults()] == []
    filled = {slide.name: slide.filled for slide in shown if slide.filled}
    figures = FIGURES if notes == "all" else document.read(course.LECTURE).figures
    assert len(filled) == len(figures) and min(filled.values()) > 0.8


def test_every_view_is_among_those_figures():
    assert {each[1:].partition("?")[0] for each in FIGURES} == set(targets.FIGURES)


def test_the_measure_sees_through_transforms_and_finds_what_is_cut_off_or_overlaps(visit):
    page = visit("all?slide=title")
    page.locator("[data-current] .notes-text").evaluate(
        "(text, markup) => { text.innerHTML = markup }",
        """<div style="font-size: 40px"><div style="zoom: 0.5">zoomed</div>
        <div style="scale: 0.5"><svg width="200" height="50" viewBox="0 0 100 25">
        <g transform="scale(0.25)"><text y="60">drawn</text></g></svg></div>
        <div style="height: 9px; margin-bottom: 2em; overflow: hidden">low</div>
        <div>one<div style="margin-top: -1.4em">two</div></div></div>""",
    )
    assert slides.measure(page).faults() == [
        *("20 px: zoomed", "10 px: drawn", "cut off: low", "overlapping: one / two")
    ]
