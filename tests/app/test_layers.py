import ast

import pytest

from elbo_lab.site import ROOT


def imported(package):
    names = set()
    for file in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


@pytest.mark.parametrize(
    ("package", "barred"),
    [
        ("graphs", {"streamlit", "torch", "vae_core", "elbo_lab"}),
        ("vae_core", {"streamlit", "graphs", "elbo_lab"}),
        ("elbo_lab", {"pages"}),
        ("pages", {"torch", "numpy"}),
    ],
)
def test_imports_point_one_way_and_never_to_an_oracle(package, barred):
    names = imported(package)
    assert names
    assert not names & (barred | {"networkx", "scipy", "pgmpy", "tests", "benchmarks"})
