r"""Markdown with LaTeX, as HTML with MathML.

In a formula, a quantity's key is a command that gives its colour, as in `\elbo{\mathcal{L}}`.
`\o`, `\s` and `\O` follow the course's notation.
"""

import re

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from elbo_lab.ui.palette import QUANTITIES
from vae_core.notation import MARKS

_MACROS = {q.key: rf"{{\color[HTML]{{{q.colour[1:]}}} #1}}" for q in QUANTITIES} | {
    **MARKS,
    "bound": r"\evidence{\log p_\theta(𝘰)} = \elbo{\underbrace{\mathcal{L}}_{\text{ELBO}}}"
    r" + \gap{\underbrace{\mathrm{KL}(q_\phi \,\|\, p_\theta(𝘴 \mid 𝘰))}_{\text{gap}}}",
    "terms": r"\elbo{\underbrace{\mathcal{L}}_{\text{ELBO}}} = \reconstruction{\underbrace{"
    r"\mathbb{E}_q[\log p_\theta(𝘰 \mid 𝘴)]}_{\text{reconstruction}}} - \kl{\underbrace{"
    r"\mathrm{KL}(q_\phi \,\|\, p_\theta(𝘴))}_{\text{KL to prior}}}",
}
_DEFINITION = r"\\newcommand\s*(\{)?(\\[a-zA-Z]+)(?(1)\})"
_latex = LatexToMathML(macros=_MACROS, fancy_error=False)


def formula(latex: str, *, display: bool = False) -> str:
    """LaTeX as MathML, which the browser sets itself."""
    return _coloured(_latex.convert_with_local_state(latex, displaystyle=display))


class Formulas:
    r"""Sets the formulas of one file, in which a `\newcommand` holds for those after it."""

    def __init__(self) -> None:
        self._latex = LatexToMathML(
            macros=_MACROS, fancy_error=False, global_group=True, allow_unreliable_rendering=True
        )

    def __call__(self, latex: str, *, display: bool) -> str:
        # Authors define \R or \E, which math-core has already.
        ours = re.sub(_DEFINITION, r"\\providecommand{\2}{}\\renewcommand{\2}", latex)
        try:
            return _coloured(self._latex.convert_with_global_state(ours, displaystyle=display))
        except LatexError as error:
            cause = str(error).partition(": ")[2]
            raise ValueError(f"In the formula {' '.join(latex.split())[:60]}: {cause}") from None


def _coloured(mathml: str) -> str:
    for quantity in QUANTITIES:
        mathml = mathml.replace(quantity.colour.upper(), f"var(--lab-{quantity.key})")
    return mathml


def ours(markup: str) -> str:
    """Have the o, s and O in these formulas follow the course's notation."""
    return re.sub("<mi>([osO])</mi>", lambda found: f"<mi>{MARKS[found[1]]}</mi>", markup)


def markdown() -> MarkdownIt:
    """A parser in which raw HTML stays text, and "$5 or $6" is no formula."""
    return MarkdownIt("js-default").use(
        dollarmath_plugin,
        renderer=lambda latex, how: formula(latex, display=how["display_mode"]),
        allow_space=False,
        allow_labels=False,
        double_inline=True,
    )
