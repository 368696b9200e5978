"""`elbo-lab exercises`, and the two pages that it writes."""

import html
import json
import re

import networkx as nx
import pytest

from elbo_lab.cli import main
from elbo_lab.practice import sheet
from elbo_lab.practice.sets import KINDS, Series


def test_json_holds_each_case_with_its_true_answer(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        main(["exercises", "--kind", "d-separation", "--count", "40", "--seed", "1", "--json"]) == 0
    )
    items = json.loads(capsys.readouterr().out)
    assert [item["number"] for item in items] == list(range(1, 41))
    for item in items:
        sets = (set(item[name]) for name in ("a", "b", "given"))
        assert item["answer"] is nx.is_d_separator(nx.DiGraph(item["edges"]), *sets)
    assert not list(tmp_path.iterdir())


def test_an_infinite_kl_is_still_json():
    items = sheet.as_json(Series("variational", 3), 120)
    assert '"answer": "inf"' in json.dumps(items, allow_nan=False)


@pytest.mark.parametrize("kind", KINDS)
def test_the_sheet_asks_and_only_the_key_tells(kind):
    series = Series(kind, 3, 2)
    questions, key = (sheet.write(part, series, 6) for part in sheet.PARTS)
    for page in (questions, key):
        assert page.count("<svg") == (0 if kind == "variational" else 6)
        assert not re.search(r"\b(src|href)=|<script|url\(", page)
    for number, question in enumerate(series.first(6), 1):
        assert f"<b>{number}.</b>" in questions and html.escape(question.prompt) in questions
        assert f"<b>{html.escape(question.solution)}</b>" in key
        assert f"<b>{html.escape(question.solution)}</b>" not in questions
    assert "<li>" in key and "<li>" not in questions


def test_a_graph_to_be_drawn_is_not_on_the_sheet():
    questions, key = (sheet.write(part, Series("draw-graph"), 1) for part in sheet.PARTS)
    assert "<path" in key and "<path" not in questions


def test_files_are_written_and_an_edited_one_is_kept(capsys, tmp_path):
    command = ["exercises", "--count", "3", "--out", str(tmp_path / "new"), "--title", "<Week 1>"]
    assert main(command) == main(command) == 0
    key, questions = sorted((tmp_path / "new").iterdir())
    assert set(capsys.readouterr().out.splitlines()) == {str(key), str(questions)}
    assert "Answer key: &lt;Week 1&gt;" in key.read_text("utf-8")

    key.write_text("my notes")
    assert main(command) != 0
    assert key.name in capsys.readouterr().err and key.read_text() == "my notes"


@pytest.mark.parametrize(
    ("flag", "value"),
    [("kind", "quiz"), ("level", "0"), ("count", "0"), ("count", "100000"), ("seed", "-1")],
)
def test_bad_input_gets_one_message(capsys, flag, value):
    assert main(["exercises", f"--{flag}={value}", "--json"]) != 0
    printed = capsys.readouterr()
    (message,) = printed.err.splitlines()
    assert flag in message and value in message and not printed.out
