"""Every view of the page "Inside the VAE" on every kind of run, and the bundled run's recipe."""

import shlex

import pytest
from streamlit.testing.v1 import AppTest

from elbo_lab.inside import gap_view, source
from elbo_lab.inside.specimen import open_run
from vae_core import Settings, Trainer, read_run, read_table, save_run

SMALL = Settings(hidden=(16,))
TABLE = "a,<b>,c\n" + "".join(f"{k},{k * k % 7},{k % 5}.5\n" for k in range(40))
KINDS = {
    "untrained": ({}, 0),
    "one dimension": ({"latent": 1}, 20),
    "twenty, on clothes": ({"latent": 20, "dataset": "fashion"}, 20),
    "the most dimensions": ({"latent": 128, "dataset": "moons"}, 5),
    "plain auto-encoder": ({"autoencoder": True, "dataset": "clusters"}, 100),
    "points on a line": ({"latent": 1, "dataset": "ring", "hidden": ()}, 20),
    "penguins": ({"dataset": "penguins"}, 20),
    "a table without labels": ({"dataset": "csv", "latent": 3}, 20),
}


def one_view(name, run):
    from elbo_lab.inside import gap_view, latent_views, state

    getattr(gap_view if name == "show" else latent_views, name)(run, state.Choice(optimise=True))


@pytest.mark.parametrize("kind", KINDS)
def test_every_view_works_and_the_shares_are_never_negative(kind):
    changes, steps = KINDS[kind]
    table = read_table(TABLE.encode()) if changes.get("dataset") == "csv" else None
    trainer = Trainer(SMALL.changed(changes), table)
    for _ in range(steps):
        trainer.step()
    run = open_run(save_run(trainer))

    for view in ("show", "show_plane", "show_between", "show_dimensions"):
        app = AppTest.from_function(one_view, args=(view, run), default_timeout=120).run()
        assert not app.exception
        assert not app.warning
        assert "Things to try" in " ".join(text.value for text in app.markdown)

    o, axes = run.dataset.test_split.tensor([0])[0], (0, 1)[: run.model.latent]
    found = gap_view.optimise(run, o, axes, gap_view.examine(run, o, axes))
    assert found.fit.elbo <= found.best.elbo <= found.log_evidence


def test_the_documented_command_has_the_bundled_runs_settings():
    flags = shlex.split(source.BUNDLED_COMMAND)[2:]
    named = {
        flag.removeprefix("--"): value for flag, value in zip(flags[::2], flags[1::2], strict=True)
    }
    saved = read_run(source.BUNDLED_FILE.read_bytes())
    assert saved.settings == Settings().changed(named)
    assert saved.steps == Trainer(saved.settings).total_steps
