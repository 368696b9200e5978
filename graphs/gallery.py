"""Small graphs worth knowing, each with a question that shows what it is known for."""

from dataclasses import dataclass

from graphs.document import Document
from graphs.formats import notation
from graphs.question import ask


@dataclass(frozen=True)
class Example:
    title: str
    text: str
    description: str
    a: tuple[str, ...] = ()
    b: tuple[str, ...] = ()
    given: tuple[str, ...] = ()

    @property
    def document(self) -> Document:
        dag = notation.read(self.text).dag
        return Document(dag, question=ask(dag, self.a, self.b, self.given))


GALLERY = {
    "lecture": Example(
        "The lecture's example",
        "D -> E\nD -> G\nE -> F\nE -> H\nG -> H\nE -> I",
        "Observing E splits the other nodes into three independent blocks.",
        given=("E",),
    ),
    "chain": Example(
        "Chain", "A -> C -> B", "Observing the middle node blocks the path.", ("A",), ("B",), ("C",)
    ),
    "fork": Example(
        "Fork", "A <- C -> B", "Observing the common cause blocks the path.", ("A",), ("B",), ("C",)
    ),
    "v-structure": Example(
        "V-structure",
        "A -> C <- B",
        "The path is blocked until the common effect is observed.",
        ("A",),
        ("B",),
    ),
    "descendant": Example(
        "V-structure with a descendant",
        "A -> C <- B\nC -> D",
        "Observing a descendant of the common effect opens the path too.",
        ("A",),
        ("B",),
        ("D",),
    ),
    "sprinkler": Example(
        "Sprinkler",
        "Cloudy -> Sprinkler -> Wet\nCloudy -> Rain -> Wet",
        "Observing Cloudy separates Sprinkler from Rain; observing Wet as well joins them again.",
        ("Sprinkler",),
        ("Rain",),
        ("Cloudy",),
    ),
    "naive-bayes": Example(
        "Naive Bayes",
        "s -> {o_1, o_2, o_3, o_4}",
        "Given the class s, all the features are independent.",
        given=("s",),
    ),
    "vae": Example(
        "The VAE",
        "s_1 -> o_1\ns_2 -> o_2\ns_3 -> o_3\ntheta -> {o_1, o_2, o_3}",
        "Given θ, each latent state needs only its own observation: one encoder serves them all.",
        a=("s_1",),
        given=("theta", "o_1", "o_2", "o_3"),
    ),
    "state-space": Example(
        "State space model",
        "s_1 -> s_2 -> s_3 -> s_4\ns_1 -> o_1\ns_2 -> o_2\ns_3 -> o_3\ns_4 -> o_4",
        "Given the last state, the present one is independent of everything earlier.",
        a=("s_3",),
        given=("s_2",),
    ),
}
