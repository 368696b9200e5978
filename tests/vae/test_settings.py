import subprocess
import sys
from dataclasses import FrozenInstanceError, fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vae_core import Settings, SettingsError, Trainer
from vae_core.settings import FIELDS, labels, suggested_epochs


def test_every_setting_is_explained_and_frozen():
    assert list(FIELDS) == [field.name for field in fields(Settings)]
    with pytest.raises(FrozenInstanceError):
        Settings().beta = 2


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"latent": 0}, "latent .* from 1 to 128, not 0"),
        ({"latent": 2.5}, "whole number"),
        ({"latent": True}, "whole number"),
        ({"latent": "two"}, "not 'two'"),
        ({"beta": "nan"}, "beta"),
        ({"beta": -1}, "from 0 to 1,000"),
        ({"learning_rate": 0}, "from 0.000001 to 1,"),
        ({"hidden": "128,0"}, "widths from 1 to 512"),
        ({"hidden": "8,8,8,8,8"}, "up to 4"),
        ({"hidden": 128}, "such as 128,64"),
        ({"dataset": "../mnist"}, "one of mnist, fashion"),
        ({"autoencoder": "perhaps"}, "true or false"),
        ({"batch_size": 4096, "samples": 100}, "at most 16,384"),
        ({"seed": "9" * 5000}, "seed"),
        ({"latnet": 2}, "Did you mean latent"),
    ],
)
def test_a_bad_value_is_refused_by_name(values, words):
    with pytest.raises(SettingsError, match=words) as error:
        Settings().changed(values)
    assert len(str(error.value)) < 200


@given(st.sampled_from(list(FIELDS)), st.text(max_size=8) | st.floats() | st.integers() | st.none())
def test_any_value_is_refused_or_survives_as_text(name, value):
    try:
        settings = Settings().changed({name: value})
    except SettingsError:
        return
    assert Settings().changed(settings.as_text()) == settings


def test_values_take_their_settings_own_type():
    typed = Settings().changed({"hidden": " 32, 16 ", "beta": "4", "dataset": "Fashion"})
    assert typed == Settings(hidden=[32, np.int64(16)], beta=4, dataset="fashion")
    assert type(Settings(beta=4).beta) is float
    assert Settings().changed(Settings(hidden=()).as_text()).hidden == ()


def test_runs_are_labelled_by_what_differs():
    runs = [Settings(), Settings(beta=4), Settings(beta=4, samples=10)]
    assert labels(runs) == ["β = 1, L = 1", "β = 4, L = 1", "β = 4, L = 10"]
    assert labels([Settings(), Settings(autoencoder=True)]) == ["VAE", "plain auto-encoder"]
    assert labels([Settings()]) == ["MNIST digits"]


def test_warm_up_rises_in_a_line_to_beta():
    assert [Settings(beta=4, warmup=2).kl_weight(epoch) for epoch in (0, 1, 2, 9)] == [0, 2, 4, 4]
    assert Settings(autoencoder=True).kl_weight(1) == 0


def test_small_tables_are_given_more_epochs():
    assert [suggested_epochs(rows) for rows in (60_000, 274)] == [Settings().epochs, 500]


def test_the_weight_count_is_the_models():
    settings = Settings(latent=3, hidden=(9, 5))
    assert settings.weight_count() == sum(p.numel() for p in Trainer(settings).model.parameters())


def test_all_but_the_model_works_without_torch():
    code = (
        "import sys, vae_core as v; v.Settings(); v.History(); v.DEMONSTRATIONS; v.read_run;"
        "v.load_dataset('penguins').test_split.array(); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
