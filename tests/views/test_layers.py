"""Imports point one way, as docs/architecture.md draws them."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from elbo_lab.export import recording
from elbo_lab.site import PACKAGE, ROOT

SOURCE = ("pages", "elbo_lab", "vae_core", "graphs")
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for package in SOURCE
    for file in (ROOT / package).rglob("*.py")
}
LAYERS = [  # each may import only those after it
    *("pages", "elbo_lab.__main__", "elbo_lab.cli", "elbo_lab.shell", "elbo_lab.export"),
    *("elbo_lab.hosting", "elbo_lab.views"),
    *("elbo_lab.runs", "elbo_lab.ui", "elbo_lab.course", "elbo_lab.practice", "elbo_lab.site"),
]
OLDER = {
    "ui/canvas": "drawing geometry keyboard pointer viewport views",
    "views/graph": "actions controls help lines namer question",
    "views/inside": "map pad",
}


def imported(module, *, at_start=False):
    tree = ast.parse(FILES[module].read_text("utf-8"))
    for node in tree.body if at_start else ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in FILES else node.module


def within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def offences(package, *barred, but=()):
    modules = [m for m in FILES if within(m, package) and not within(m, *but)]
    assert modules
    return [(m, name) for m in modules for name in imported(m) if within(name, *barred)]


@pytest.mark.parametrize("place", range(1, len(LAYERS)), ids=LAYERS[1:])
def test_no_layer_imports_one_above_it(place):
    assert offences(LAYERS[place], *LAYERS[:place]) == []


def test_every_module_of_the_app_is_in_a_layer():
    assert [m for m in FILES if within(m, "elbo_lab") and not within(m, *LAYERS)] == ["elbo_lab"]


@pytest.mark.parametrize(
    ("package", "barred"),
    [
        ("graphs", ("streamlit", "torch", "vae_core", "elbo_lab")),
        ("vae_core", ("streamlit", "graphs", "elbo_lab")),
        ("elbo_lab", ()),
        ("pages", ("torch", "numpy", "vae_core", "graphs")),
    ],
)
def test_the_cores_stand_alone_and_nothing_imports_an_oracle(package, barred):
    assert offences(package, *barred, "networkx", "scipy", "pgmpy", "tests", "benchmarks") == []


def test_only_the_shell_and_the_command_that_starts_it_know_the_server():
    hosts = ("elbo_lab.shell", "elbo_lab.cli")
    assert offences("elbo_lab", "streamlit", "starlette", but=hosts) == []


def test_no_view_imports_another():
    views = {".".join(m.split(".")[:3]) for m in FILES if m.startswith("elbo_lab.views.")}
    assert [found for view in views for found in offences(view, *views - {view})] == []


def test_no_modules_import_each_other_in_a_circle():
    needs = {m: {name for name in imported(m, at_start=True) if name in FILES} for m in FILES}
    assert len(list(TopologicalSorter(needs).static_order())) == len(FILES)


def test_every_script_but_the_older_ones_is_checked():
    unchecked = {
        file.relative_to(PACKAGE).with_suffix("").as_posix()
        for file in PACKAGE.rglob("*.js")
        if file.parent.name != "vendor" and not file.read_text("utf-8").startswith("// @ts-check\n")
    }
    assert unchecked <= {f"{at}/{name}" for at, names in OLDER.items() for name in names.split()}


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for file in FILES.values()
        for node in ast.parse(file.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef)
    )
    assert {name for name, count in names.items() if count > 1} == set()


def test_a_recorded_run_is_trained_again_for_all_that_its_job_imports_and_no_view():
    watched = {file for pattern in recording.TRAINING for file in ROOT.glob(pattern)}
    jobs = [m for m in FILES if within(m, "elbo_lab.runs.vae", "elbo_lab.runs.sequences")]
    needed = {FILES[name] for job in jobs for name in imported(job) if name in FILES}
    assert needed - watched == {PACKAGE / "runs/run.py"}  # the server's side, in `current.py`
    assert not [file for file in watched if "views" in file.parent.parts[-2:]]


def test_no_stylesheet_has_every_insertion_restyle_the_page():
    """Within :has(), `*` and `:not()` can match any new element."""
    inside = re.compile(r":has\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")
    sheets = {file: file.read_text("utf-8") for file in PACKAGE.rglob("*.css")}
    found = [(name, argument) for name, text in sheets.items() for argument in inside.findall(text)]
    assert len(found) > 50
    assert [each for each in found if re.search(r"\*(?!=)|:not\(", each[1])] == []
    of_any_element = re.compile(r"[>+~] :(not\([^)]*:)?has\(")
    assert [name for name, text in sheets.items() if of_any_element.search(text)] == []
