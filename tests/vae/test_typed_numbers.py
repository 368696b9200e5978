"""Typed sums: each way of writing a right one is right, and an unclear one is never wrong."""

import math
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vae_core.exercises import Problem, generate
from vae_core.exercises.arithmetic import read

WORKED = Problem("kl", "", "", 0.818147, ("Use the closed form.",))


@pytest.mark.parametrize(
    "typed",
    [
        *("0.82", ".82", "0,82", "0.81", " +0.818147 ", "8.2e-1", "9/11", "０.８２", "0.82."),
        *("≈0.82", "KL(q‖p) = 0.82 nats", "$0.82$", "ln 2 + 1/8", "0.125−log(0.5)"),
        *("0.5*(1+0.5^2-1-ln(0.25))", "½(1 + 0.5² − 1 − ln 0.25)", "1/8 + 0.5 × 2ln2"),
        *("0·82", "0{,}82", "8.2×10⁻¹", "8.2 x 10^-1", "0.82nats", "0.82 (nats)", "~0.82"),
        *("about 0.82", "approx. 0.82", "The KL is 0.82", "KL: 0.82", "KL ~ 0.82", "0.82 = KL"),
        *("ln 2 + 1/8 = 0.693 + 0.125 ≈ 0.82", "ln 2 + ⅛ =", "KL = ½(μ² + σ² − 1 − ln σ²) = 0.82"),
        *(
            "np.log(2) + 0.5**3",
            "math.log(2) + 2^-3",
            "log_e 2 + 1/8",
            "logₑ(2) + 1/8",
            "LN(2)+.125",
        ),
        *("½ ln(2π) + 0.625 − ½ ln(2πe·0.25)", "ln(2e) - 7/8", "KL = ln e - 2/11", "0.26 x π"),
        *("0.5 ln 2π + 0.625 - ln sqrt(0.5 pi e)", r"\ln\frac{\sqrt{2\pi}}{\sqrt{\pi/2}} + 1/8"),
        *("ln √4 + 1/8", r"\ln\sqrt{4} + \frac18", "[1/4 - ln 0.25] / 2", "𝟶.𝟾𝟸", "0.82\u200b"),
        r"\[ D_{\mathrm{KL}}(q \,\|\, p) \approx \boxed{0.82}\,\text{nats} \]",
        r"\( \operatorname{ln}~2 + \dfrac{1}{8} \)",
        r"\begin{aligned} KL &= \ln 2 + \tfrac 1 8 \\ &\approx 0.82 \end{aligned}",
        r"\frac12 \Bigl\{ 0.5^{2} - \log{0.5^2} \Bigr\}",
    ],
)
def test_right_numbers(typed):
    assert WORKED.mark(typed).right is True


TERMS = [
    "{p} ln {p}/{q}",
    "{p} * ln {p} / {q}",
    "{p}ln({p}/{q})",
    "{p}·log({p}÷{q})",
    "{p} x ln[{p}/{q}]",
    "ln({p}/{q})*{p}",
    "({p})(ln {p} − ln {q})",
    "{P}/10 ln({P}/{Q})",
    r"{p}\ln\frac<{p}><{q}>",
    r"{p} \cdot \log\left(\dfrac<{p}><{q}>\right)",
    r"\frac<{P}><10>\,\ln<\frac<{P}><{Q}>>",
]
TO_THE_PRIOR = [
    "0.5*({m}^2+{s}^2-1-ln {s}^2)",
    "1/2({m}^2 + {s}^2 - 1 - 2ln{s})",
    "1/2 * ({m}**2 + {s}**2 - 1 - log({s}**2))",
    "-1/2 [1 + ln {s}² − {m}² − {s}²]",
    "({m}² + {s}² − 1)/2 − ln {s}",
    "½({m}²+{s}²−1−ln{s}²)",
    r"\frac<1><2>\left({m}^<2> + {s}^<2> - 1 - \ln {s}^<2>\right)",
    r"\frac<{m}^2 + {s}^2 - 1 - \log({s}^2)>2",
]
TO_ANY = [
    "ln({t}/{s}) + ({s}^2 + ({m} - {n})^2)/(2*{t}^2) - 1/2",
    "ln {t}/{s} + ({s}² + ({m} − {n})²)/2({t})² − ½",
    "ln {t} - ln {s} + 1/2({s}^2 + ({m} - {n})^2)/{t}^2 - 0.5",
    r"\ln\frac<{t}><{s}> + \frac<{s}^2 + ({m} - {n})^2><2 \times {t}^2> - \frac12",
]


def spellings(p, q):
    if isinstance(p, tuple):
        pairs = [
            {"p": f"{a:g}", "q": f"{b:g}", "P": round(10 * a), "Q": round(10 * b)}
            for a, b in zip(p, q, strict=True)
        ]
        sums = [" + ".join(term.format(**pair) for pair in pairs) for term in TERMS]
    else:
        names = {"m": f"({q.mean:g})", "s": f"{q.std:g}", "n": f"({p.mean:g})", "t": f"{p.std:g}"}
        sums = [one.format(**names) for one in TO_ANY + TO_THE_PRIOR * ((p.mean, p.std) == (0, 1))]
    sums = [one.replace("<", "{").replace(">", "}") for one in sums]
    return sums + [one.replace(".", ",") for one in sums]


@pytest.mark.parametrize("level", [1, 2, 3])
def test_every_kl_in_every_spelling(level):
    for seed in range(40):
        problem = generate("kl", level, str(seed))
        for typed in spellings(**problem.distributions):
            assert problem.mark(typed).right is True, typed
            assert not replace(problem, answer=-1.0).mark(typed).right


@pytest.mark.parametrize(
    "typed",
    [
        "−33.4",
        "- 33,4",
        "minus 33.4",
        "-30.2 - 3.2",
        "−36.6 − −3.2",
        "-(30.2+3.2)",
        r"\mathcal{L} = -33.4",
        "ELBO = log p(o) − gap = (−30.2) − (3.2) = −33.4",
    ],
)
def test_terms_of_the_bound(typed):
    assert Problem("bound", "", "", -33.4, ()).mark(typed).right is True


@pytest.mark.parametrize(
    ("typed", "meant", "shown"),
    [
        ("ln 5/2", math.log(5) / 2, "ln(5/2) or (ln 5)/2"),
        ("ln 3 / 2", math.log(1.5), "ln(3/2) or (ln 3)/2"),
        ("ln 1.5*1.5", math.log(2.25), "ln(1.5*1.5)"),
        ("ln 1/(1+1)", math.log(0.5), "ln(1/…) or (ln 1)/…"),
        ("ln 2π", math.log(2) * math.pi, "ln(2 pi) or ln(2) * pi"),
        ("√2π", math.sqrt(2) * math.pi, "sqrt(2 pi) or sqrt(2) * pi"),
        ("1/2π", 1 / math.tau, "(1/2) * … or 1/(2 * …)"),
        ("8.2 e-1", 0.82, "8.2e-… or 8.2*e-…"),
        ("2.25^1/2", 1.5, "^(1/…)"),
        ("log(8,2)", 3, "log_2(8)"),
        ("ln 2(3)", math.log(6), "ln(2 * (…))"),
        ("ln(1.5)^2", math.log(2.25), "ln((1.5)^2) or (ln(1.5))^2"),
        ("ln(1.5)²", math.log(1.5) ** 2, "two ways"),
        ("ln (1/10)/(2/10)", math.log(0.5), "two ways"),
        ("1/2(1.5^2)", 1 / 4.5, "(1/2) * … or 1/(2 * …)"),
        ("(1+2)/2*1.5^2", 3 / 4.5, "(1+2)/(2 * …)"),
        ("(1+2)/2(3)", 4.5, "two ways"),
        ("(1.5)2", 2.25, "(…)^2"),
        ("1½", 0.5, "1 + 1/2 or 1 * 1/2"),
        (r"1\frac{1}{2}", 1.5, "1 + 1/2"),
        ("log2(3)", math.log2(3), "log_2(…)"),
        ("-ELBO = 33.4", -33.4, "which part"),
        ("2 KL = 1.64", 0.82, "which part"),
        ("KL = 0.82 with σ = 0.5", 0.82, "which part"),
        ("gap = 3.2, ELBO = -33.4", 3.2, "which part"),
    ],
)
def test_an_ambiguous_answer_is_unmarked_and_told_how_to_be_clear(typed, meant, shown):
    verdict = replace(WORKED, answer=meant).mark(typed)
    assert verdict.right is None and shown in verdict.reason


@pytest.mark.parametrize(
    "typed",
    [
        "0.5",
        "0.5*(1+0.5^2-1-ln 0.5)",
        "0.1 ln 0.1/0.2",
        "1/2*(3+4)",
        "KL = ln 2 = 0.69",
        "-0.5^2 + 1.5",
        "log_2(3)",
        r"\frac{\ln 4}{2}",
        "ln(4)/2",
        "½ ln(2πe)",
        "KL = e",
    ],
)
def test_a_clear_wrong_answer_is_wrong(typed):
    assert WORKED.mark(typed).right is False


@pytest.mark.parametrize(
    "typed",
    [
        *("", "about one", "0.8", "0.8.2", "1/0", "ln(-1)", "9^9^9", "nan", "True", "(" * 999),
        *(
            "1" * 1001,
            "0 82",
            "exp(1)",
            "inf - inf",
            "\0",
            "1 1/2",
            "82%",
            "1.18 bits",
            "0.82 ± 0.01",
        ),
        *("ln " * 300 + "2", "2^" * 400 + "1", "(-8)^0.5", "0^-1", "log_1 2", "(1]", "1:2", "="),
        *("__import__('os')", "0, 82", "ln^2 3", "ln(0/0)", "0.1 ln(0.1/0.2) + …", "1_000"),
    ],
)
def test_what_cannot_be_marked_is_not_wrong(typed):
    verdict = WORKED.mark(typed)
    assert verdict.right is None and verdict.reason


@pytest.mark.parametrize(
    "typed",
    ["inf", "∞", "+Infinity", "infinite", r"\infty", "oo", "0.3 ln(0.3/0)", "KL is infinite"],
)
def test_infinity(typed):
    assert read(typed) == (math.inf, "")
    assert WORKED.mark(typed).right is False


def some_sum(draw, depth):
    """A random sum that has one reading: its text, its LaTeX and its value."""
    if not depth:
        value = draw.randint(1, 30) / 10
        return f"{value:g}", f"{value:g}", value
    (a, tex_a, x), (b, tex_b, y) = some_sum(draw, depth - 1), some_sum(draw, draw.randrange(depth))
    return draw.choice(
        [
            (f"{a} + {b}", f"{tex_a}+{tex_b}", x + y),
            (f"({a})({b})", rf"({tex_a}) \cdot \left[{tex_b}\right]", x * y),
            (f"(({a})/({b}))", rf"\frac{{{tex_a}}}{{{tex_b}}}", x / y),
            (f"({a})²", f"({tex_a})^{{2}}", x * x),
            (f"ln(2 + {a})", rf"\log\left(2+{tex_a}\right)", math.log(2 + x)),
            (f"({a} - -({b}))", f"({tex_a}-(-({tex_b})))", x + y),
        ]
    )


def test_random_sums_have_their_value():
    draw = random.Random(0)
    for _ in range(300):
        *texts, value = some_sum(draw, 4)
        for text in texts:
            assert read(text) == (pytest.approx(value), ""), text


PIECES = [*"0125.,+-*/^()[]{}=_² ½√∞", "ln", "log", r"\frac", "inf", "e", "1e999"]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gets_a_verdict(typed):
    verdict = WORKED.mark(typed)
    assert verdict.right or verdict.reason
