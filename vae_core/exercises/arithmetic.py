"""A typed number, or the sum that leads to it: `0.82`, `KL ≈ 0,82 nats`, `ln 2 + 1/8`, `∞`."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable

MAX_LENGTH = 200
NUMBER = r"(?:\d+\.?\d*|\.\d+)"

SPELLINGS = (
    (r"^.*[=≈~]|\bnats?\b|\$|\.\s*$", ""),  # a left side, the unit, a full stop
    (r"[−–—‐]", "-"),
    (r"[×·⋅]", "*"),
    (r"[÷⁄]", "/"),
    (r"\^", "**"),
    (r",", "."),  # no answer reaches a thousand, so a comma is a decimal comma
    (r"∞|\\infty|infinit[ey]", "inf"),
    (r"\bzero\b", "0"),
    (r"ln", "log"),
    (rf"log\s*({NUMBER})", r"log(\1)"),
    (r"(?<=[\d)])\s*(?=log|\()", "*"),
)
OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


def evaluate(typed: str) -> float:
    """The value of the text. A ValueError says why there is none."""
    if not typed.strip():
        raise ValueError("Type a number first.")
    if len(typed) > MAX_LENGTH:
        raise ValueError(f"An answer can be up to {MAX_LENGTH} characters long.")
    if re.search(r"\d\s*[½¼¾]|log\s*(2|10)\s*\(", typed):
        raise ValueError(f"“{typed}” can be read in two ways. Type a number such as 0.25.")
    text = unicodedata.normalize("NFKC", typed.replace("²", "^2")).lower()
    for spelling, meaning in SPELLINGS:
        text = re.sub(spelling, meaning, text)
    try:
        value = _value(ast.parse(" ".join(text.split()), mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        value = math.nan
    if math.isnan(value):
        raise ValueError(f"“{typed}” is not a number. Type one such as 0.25, ln(2) + 1/8 or inf.")
    return value


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
            return float(number)
        case ast.Name("inf"):
            return math.inf
        case ast.UnaryOp(ast.USub(), inner):
            return -_value(inner)
        case ast.UnaryOp(ast.UAdd(), inner):
            return _value(inner)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(ast.Name("log"), [inner], []):
            return math.log(_value(inner))
    return math.nan
