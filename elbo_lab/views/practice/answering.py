"""The controls for each kind of answer."""

from collections.abc import Mapping
from dataclasses import dataclass

from elbo_lab.practice import numbers
from elbo_lab.practice.sets import AnyQuestion
from elbo_lab.practice.written import ChoiceQuestion, NumberQuestion
from elbo_lab.ui import own_questions
from elbo_lab.ui.controls import Button, TextBox
from elbo_lab.ui.events import Event, Set
from elbo_lab.ui.parts import Box, Html, Part, Text, bar
from elbo_lab.views.practice.work import AnswerDraft
from graphs.exercises import (
    CanBeExact,
    DrawGraph,
    FindMoment,
    FindPosterior,
    GiveOrder,
    IsSeparated,
    WriteFactorization,
)
from graphs.exercises.answers import MAX_LENGTH
from vae_core.exercises import DIRECTIONS, Problem


@dataclass(frozen=True)
class OptionButton(Part):
    """Its markup is a lecturer's Markdown, in which their HTML has stayed text."""

    letter: str
    markup: str
    event: Event
    chosen: bool
    toggles: bool


def ask(question: AnyQuestion, work: AnswerDraft, verb: str = "Check") -> list[Part]:
    parts = tables(question)
    if isinstance(question, ChoiceQuestion):
        parts.append(Box(_options(question, work), "stack choices", label="Options"))
    if isinstance(question, ChoiceQuestion) and not question.several:
        return parts
    return [*parts, _control(question, work, verb)]


def tables(question: AnyQuestion) -> list[Part]:
    return [Html(numbers.as_html(question))] if isinstance(question, FindPosterior) else []


def _options(question: ChoiceQuestion, work: AnswerDraft) -> list[Part]:
    key = work.key("option" if question.several else "answer")
    parts: list[Part] = [Text("Choose all that are right.", "caption")] if question.several else []
    for letter, option in zip(question.letters, question.options, strict=True):
        text, chosen = own_questions.typeset(option), letter in question.chosen(work.text)
        parts.append(OptionButton(letter, text.markup, Set(key, letter), chosen, question.several))
        parts += text.figures
    return parts


def _control(question: AnyQuestion, work: AnswerDraft, verb: str) -> Part:
    def typed(label: str, example: str) -> Part:
        hint, key = f"{label}, like {example}", work.key("answer")
        return TextBox(key, label, work.text, verb, hint, labelled=False, longest=MAX_LENGTH)

    match question:
        case IsSeparated():
            return _choose(work, {"Yes, d-separated": "yes", "No, d-connected": "no"})
        case CanBeExact():
            return _choose(work, {"Yes, it can": "yes", "No, it cannot": "no"})
        case FindMoment():
            return typed("A number or a sum", "1.5 or 3/(1 + 1)")
        case WriteFactorization():
            return typed("The factors", "p(A) p(B|A) p(C|A,B)")
        case GiveOrder():
            return typed("The nodes in order", "A, B, C")
        case FindPosterior():
            return typed("A probability or a sum", "0.125 or 0.1/(0.1 + 0.7)")
        case Problem(rule="direction"):
            return _choose(work, {f"It {direction}": direction for direction in DIRECTIONS})
        case Problem() | NumberQuestion():
            return typed("A number or a sum", "0.818 or ln(2) + 1/8")
        case DrawGraph() if (
            work.checked and work.edges and verb == "Check"
        ):  # a marked drawing cannot be edited
            button = Button("Change my drawing", Set(work.key("revise"), ""), primary=True)
        case _:
            button = Button(verb, Set(work.key("answer"), ""), primary=True)
    return bar(button, style="options")


def _choose(work: AnswerDraft, options: Mapping[str, str]) -> Part:
    buttons = (
        Button(label, Set(work.key("answer"), answer), primary=answer == work.text)
        for label, answer in options.items()
    )
    return bar(*buttons, style="options")
