"""One name and one colour per quantity, in every formula, curve and bar.

Python always uses a quantity's `colour`. In the dark theme the stylesheet and charts.js exchange it
for its lighter twin. In CSS it is `var(--lab-KEY)`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Quantity:
    key: str
    name: str
    colour: str
    on_dark: str

    def fill(self, opacity: float = 0.25) -> str:
        """A see-through version, for shaded areas."""
        red, green, blue = bytes.fromhex(self.colour[1:])
        return f"rgba({red}, {green}, {blue}, {opacity})"


EVIDENCE = Quantity("evidence", "log p(𝘰)", "#3b4252", "#d8dee9")
ELBO = Quantity("elbo", "ELBO", "#1d5fc4", "#6fa8ff")
RECONSTRUCTION = Quantity("reconstruction", "reconstruction", "#0b7a5b", "#3fcf9f")
KL = Quantity("kl", "KL to prior", "#b45309", "#f5a742")
GAP = Quantity("gap", "gap", "#c2256e", "#ff7eb3")

Q = Quantity("q", "q", "#7440d0", "#b99aff")
"""The approximation: the encoder's Gaussian, or whatever is fitted to p."""
P = Quantity("p", "p", "#0e7490", "#4cc9e6")
"""What q should match: the true posterior, or a target distribution."""
PRIOR = Quantity("prior", "prior", "#6b7280", "#9ca3af")

QUANTITIES = (EVIDENCE, ELBO, RECONSTRUCTION, KL, GAP, Q, P, PRIOR)

CLASSES = (
    *("#4e79a7", "#f28e2b", "#e15759", "#2bb5b0", "#59a14f"),
    *("#d4b106", "#b07aa1", "#ff8fa3", "#9c755f", "#8d8d8d"),
)
"""For categories that are not quantities, such as digits or encoders. They suit both themes."""


def stylesheet() -> str:
    return "".join(f":root{{--lab-{q.key}:light-dark({q.colour},{q.on_dark})}}" for q in QUANTITIES)
