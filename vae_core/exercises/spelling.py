r"""One spelling for each sign, whether it was typed plainly, as LaTeX or in Unicode.

>>> plain(r"$\tfrac12 \cdot 1{,}5²$ nats").split()
['frac{1}{2}', '*', '1.5^(2)']
"""

import re
import unicodedata

SPELLINGS = (
    # Words and dressing that say nothing about the value
    (r"\\(?:text(?:rm|it|bf)?|math(?:rm|it|bf|sf|cal)|operatorname|mbox)\s*\{([^{}]*)\}", r" \1 "),
    (r"\\(?:left|right|bigg?[lr]?|q?quad|displaystyle|boxed)(?![a-z])|\\[\\,;:! ()\[\]]", " "),
    (r"\\(?:begin|end)\{[a-z*]+\}|[$&`\u200b-\u200f\u2060\ufeff]", " "),
    (r"\(nats?\)|(?<![a-z])nats?\b|\b(?:about|around|roughly|approximately|np\.|math\.)", " "),
    (r"[.,;]\s*$", ""),
    # Signs
    (r"\\?approx\b\.?|\\(?:approx|simeq|sim)|[≈≃≅≐]|\b(?:is|equals)\b", "="),
    (r"^([^\d:]*):|[~∼](?=[\s\d.,−-]*$)", r"\1="),
    (r"~", " "),
    (r"[−–—‐‒]|\b(?:minus|negative)\b", "-"),
    (r"\*\*", "^"),
    (r"π|\\pi", " pi "),
    (r"\\(?:cdot|times|ast)|[×⋅∙•∗]|(?<![a-z])x(?=\s*(?:[\d.(-]|ln|log|pi))", "*"),
    (r"\\div|[÷⁄∕]", "/"),
    (r"\\(?=[{}])", ""),
    # Numbers. No answer reaches a thousand, so a comma is a decimal comma.
    (r"(?<=\d)(?:,|\{,\})(?=\d)", "."),
    (r"(^|=)([\s-]*\d+)·(?=\d+\s*$)", r"\1\2."),  # a raised decimal point
    (r"·", "*"),
    (r"∞|\\?inf(?:ty|init[ey])|\boo\b", "inf"),
    (r"\bzero\b", "0"),
    # Functions
    (r"\\[dt]?frac\s*(\d)", r"\\frac{\1}"),  # LaTeX takes one digit for an argument
    (r"\\[dt]?frac", " frac"),
    (r"(frac\s*\{[^{}]*\})\s*(\d)", r"\1{\2}"),
    (r"\\(?=ln|log|sqrt)", " "),
    (r"log_?(?:e|\{e\})", "ln"),
    (r"√", " sqrt "),
)


def plain(typed: str) -> str:
    # Unicode's own normal form would turn 1.5² into 1.52, and 1½ into 11/2.
    text = re.sub("[⁰¹²³⁴-⁹⁺⁻]+", r"^(\g<0>)", typed)
    text = re.sub("[₀-₉ₑ]+", r"_{\g<0>}", text)
    text = re.sub("[¼-¾⅐-⅞]", _fraction, text)
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    for spelling, meaning in SPELLINGS:
        text = re.sub(spelling, meaning, text)
    return text


def _fraction(found: re.Match[str]) -> str:
    top, bottom = unicodedata.normalize("NFKC", found[0]).split("⁄")
    return rf"\frac{{{top}}}{{{bottom}}}"
