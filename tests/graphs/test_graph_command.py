"""`elbo-lab graph`."""

import io
import json

import pytest

import graphs
from elbo_lab.cli import main

LECTURE = graphs.GALLERY["lecture"].text


@pytest.fixture
def run(tmp_path, capsysbinary):
    def run(*flags, text=LECTURE):
        (tmp_path / "graph.txt").write_text(text, "utf-8")
        status = main(["graph", str(tmp_path / "graph.txt"), *flags])
        out, err = capsysbinary.readouterr()
        return status, out, err.decode()

    return run


def test_json_grows_with_the_question(run):
    answers = json.loads(run("--json", "--given", "E")[1])
    assert answers["order"] == list("DEGFHI")
    assert answers["factorization"] == "p(D) p(E|D) p(G|D) p(F|E) p(H|E,G) p(I|E)"
    assert answers["blocks"] == [list("DGH"), ["F"], ["I"]]
    assert (len(answers["nodes"]), answers["edges"][0]) == (6, ["D", "E"])
    assert "separated" not in answers
    answers = json.loads(run("--json", "--given", "E", "--a", "D,G")[1])
    assert answers["separated"] == ["F", "I"]
    assert "d_separated" not in answers
    answers = json.loads(run("--json", "--given", "E", "--a", "D", "--a", "G", "--b", "F")[1])
    assert answers["d_separated"] is True


def test_the_report_gives_the_reason(run):
    report = run("--a", "E", "--b", "G", "--given", "D,H")[1].decode()
    assert "d-connected" in report
    assert "Open: E → H ← G" in report
    assert "The fork at D blocks the path, because D is observed." in report


def test_a_files_own_question_holds_unless_another_is_asked(run):
    text = "dag { X [exposure] Y [outcome] Z [adjusted] X <-> Z Z -> Y }"
    _, out, err = run("--json", text=text)
    assert json.loads(out)["d_separated"] is True
    assert "hidden common parent" in err
    assert json.loads(run("--json", "--a", "X", "--b", "Y", text=text)[1])["d_separated"] is False


@pytest.mark.parametrize("key", graphs.FORMATS)
def test_conversion(run, key):
    assert graphs.load_document(run("--to", key)[1]).dag == graphs.parse(LECTURE)


def test_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"[A][B|A]")))
    assert main(["graph", "-", "--to", "text"]) == 0
    assert capsys.readouterr().out == "A -> B\n"


@pytest.mark.parametrize(
    ("flags", "text", "message"),
    [
        (["--a", "d"], LECTURE, "Did you mean “D”"),
        (["--a", "D", "--given", "D"], LECTURE, "disjoint"),
        (["--b", "D"], LECTURE, "--a"),
        ([], "A -> B\nB ->", "Line 2"),
        ([], "", "empty"),
    ],
)
def test_bad_input_gives_one_message(run, flags, text, message):
    status, out, err = run(*flags, text=text)
    assert (status, out, err.count("\n")) == (1, b"", 1)
    assert message in err


def test_a_missing_file(tmp_path, capsys):
    assert main(["graph", str(tmp_path / "nothing.dot")]) == 1
    assert "nothing.dot" in capsys.readouterr().err
