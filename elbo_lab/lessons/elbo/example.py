"""The worked example, and the controls that the ELBO's sections share."""

import streamlit as st

from elbo_lab.widgets import controls
from vae_core.lessons import Gaussian, LinearGaussian, SquareGaussian
from vae_core.lessons.models import Model

MODEL, OBSERVATION, START = LinearGaussian(weight=2.0), 3.0, Gaussian(1.0, 0.5)

DECODERS: dict[str, type[Model]] = {"Linear": LinearGaussian, "Nonlinear": SquareGaussian}


def choose_q(keys: tuple[str, str] = ("mu", "sigma")) -> Gaussian:
    return controls.gaussian("q", keys, START, reach=3.0, widths=(0.1, 2.0))


def choose_decoder() -> type[Model]:
    return DECODERS[controls.choice("Decoder", "elbo_decoder", list(DECODERS))]


def choose_model(decoder: type[Model]) -> tuple[Model, float]:
    """The model and its observation, folded away."""
    with st.expander("Change the observation or the decoder’s weight"):
        left, right = st.columns(2, gap="medium")
        with left:
            o = controls.slider("Observation o", "o", (-4.0, 4.0), OBSERVATION, 0.1)
        with right:
            weight = controls.slider("Weight w", "w", (0.5, 3.0), MODEL.weight, 0.1)
    return decoder(weight), o


def feature(model: Model) -> str:
    return "s" if isinstance(model, LinearGaussian) else "s²"


def describe(model: Model, o: float) -> str:
    """The model in a sentence."""
    return (
        f"A hidden s ~ N(0, 1) gives o ~ N({model.weight:g}{feature(model)}, 1), "
        f"and we see o = {o:g}."
    ).replace("-", "−")
