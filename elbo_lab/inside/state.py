"""What the visitor has chosen on this page. It lives in the link and outlasts a page switch."""

import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import streamlit as st
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from elbo_lab.prose import escape_markdown

CHOICE, LINK, REFUSALS = "inside.choice", "inside.link", "inside.refusals"

Listed = BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)
Coordinate = Annotated[float, Field(ge=-1e4, le=1e4)]
Whole = Annotated[int, Field(ge=0, le=10**9)]


class Choice(BaseModel):
    """Each field is a parameter of the link. Its description completes "It must be …"."""

    model_config = ConfigDict(frozen=True)

    view: Literal["gap", "plane", "between", "dimensions"] = Field(
        default="gap", description="gap, plane, between or dimensions"
    )
    run: str = Field(default="", max_length=200, description="the name of a run")
    image: Whole | None = Field(
        default=None, description="the number of a test observation, from 0"
    )
    to: Whole | None = Field(default=None, description="the number of a test observation, from 0")
    drawing: str = Field(
        default="", pattern=r"^([0-9a-f]{196})?$", description="196 hexadecimal digits"
    )
    noise: Whole = Field(default=0, description="a whole number, the seed of ε")
    optimise: bool = Field(default=False, description="true or false")
    s: Annotated[tuple[Coordinate, ...], Listed] = Field(
        default=(), max_length=2, description="one or two numbers, such as 0.5,-1"
    )
    axes: Annotated[tuple[Whole, ...], Listed] = Field(
        default=(), max_length=2, description="two latent dimensions, such as 3,7"
    )


# A new value of the key makes these choices meaningless, so they return to their defaults.
RESETS = {
    "run": ("image", "to", "optimise", "s", "axes"),
    "image": ("drawing", "optimise", "s"),
    "drawing": ("optimise", "s"),
    "axes": ("s",),
}


def current() -> Choice:
    choice: Choice = st.session_state.get(CHOICE, Choice())
    return choice


def change(**values: Any) -> None:
    """Apply a gesture or a widget's new value, which are checked like the text of a link."""
    stale = {name for changed in values for name in RESETS.get(changed, ())}
    st.session_state[CHOICE] = _parse(values, Choice(**current().model_dump(exclude=stale)))[0]
    st.session_state[REFUSALS] = []


def read_link() -> Choice:
    """Follow the link if it is not the one we wrote, and say what in it could not be used."""
    query = _ours(st.query_params)
    if query and query != st.session_state.get(LINK):
        st.session_state[CHOICE], st.session_state[REFUSALS] = _parse(query, Choice())
    write_link()
    for refusal in st.session_state.get(REFUSALS, []):
        st.warning(escape_markdown(refusal))
    return current()


def write_link() -> None:
    chosen = current().model_dump(exclude_defaults=True)
    st.session_state[LINK] = query = {name: _text(value) for name, value in chosen.items()}
    if query != _ours(st.query_params):
        others = {
            name: text for name, text in st.query_params.items() if name not in Choice.model_fields
        }
        st.query_params.from_dict(others | query)


def _ours(query: Mapping[str, str]) -> dict[str, str]:
    return {name: query[name] for name in Choice.model_fields if name in query}


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return "true" if value is True else str(value)


def _parse(values: Mapping[str, Any], start: Choice) -> tuple[Choice, list[str]]:
    """Take every value that is allowed, and give a sentence for each that is not."""
    refusals = []
    for name, value in values.items():
        try:
            start = Choice(**{**start.model_dump(), name: value})
        except ValidationError:
            wanted = Choice.model_fields[name].description
            refusals.append(
                f"The link's {name}={reprlib.repr(value)} was left out. It must be {wanted}."
            )
    return start, refusals
