import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vae_core import TableError, read_table
from vae_core.tables.cells import read_grid
from vae_core.tables.table import Table

VALUES = np.random.default_rng(0).normal([0, 5000], [3, 2000], (20, 2)).round(2)
HEADER = ["höhe", "mass", "kind"]
ROWS = [[f"{a:.2f}", f"{b:.2f}", "ab"[i % 2]] for i, (a, b) in enumerate(VALUES)]


def text(rows, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in rows)


def read(content, **options):
    return read_table(content.encode() if isinstance(content, str) else content, **options)


def with_cell(row, column, cell):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = cell
    return text([HEADER, *rows])


def with_column(name, cells, delimiter=","):
    return text(
        [[name, *HEADER], *([str(cell), *row] for cell, row in zip(cells, ROWS, strict=True))],
        delimiter,
    )


def notes(dataset):
    return " ".join(dataset.notes)


CLEAN = text([HEADER, *ROWS])
GERMAN = text([HEADER, *ROWS], ";").replace(".", ",")
GROUPED = [HEADER, *([a, f"{float(b):,.2f}", kind] for a, b, kind in ROWS)]


def test_a_clean_table_is_standardised_split_and_explained():
    dataset = read(CLEAN)
    assert (dataset.columns, dataset.label, dataset.classes) == (
        ("höhe", "mass"),
        "kind",
        ("a", "b"),
    )
    assert dataset.mean == pytest.approx(VALUES.mean(0))
    assert dataset.scale == pytest.approx(VALUES.std(0))
    splits = dataset.train_split, dataset.test_split
    assert [len(split) for split in splits] == [16, 4]
    o = np.concatenate([split.array() for split in splits]) * dataset.scale + dataset.mean
    labels = np.concatenate([split.labels for split in splits])
    ours, theirs = o[:, 1].argsort(), VALUES[:, 1].argsort()
    assert o[ours] == pytest.approx(VALUES[theirs], abs=1e-3)
    assert np.array_equal(labels[ours], theirs % 2)
    for words in ("Columns used (2): höhe, mass", "Rows used: 20 of 20", "standard deviation 1"):
        assert words in notes(dataset)


SAME = {
    "semicolons and decimal commas": GERMAN,
    "from a German spreadsheet": ("sep=;\r\n" + GERMAN.replace("\n", "\r\n")).encode("cp1252"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "quoted decimal commas": "".join(
        '"' + line.replace(";", '","') + '"\n' for line in GERMAN.split()
    ),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Field trip, May 2024\n\n" + CLEAN,
    "padded title": "Field trip;;\nYear;2024;\n;;\n" + GERMAN,
    "units": text([HEADER, ["cm", "g", ""], *ROWS]),
    "total and source": CLEAN + "Total,99999,\n\nSource: our own\n",
    "repeated header": text([HEADER, *ROWS[:5], HEADER, *ROWS[5:]]),
    "blank rows and trailing commas": CLEAN.replace("\n", ",,\n,,,\n"),
    "thousands": text(GROUPED, "\t"),
    "German thousands": text(GROUPED, ";").translate(str.maketrans(".,", ",.")),
    "real minus signs": CLEAN.replace("-", "−"),
    "pandas index": with_column("", range(20)),
    "id": with_column("sample_id", range(100, 120)),
    "constant": with_column("year", [2024] * 20),
    "names": with_column("name", [f"bird {i}" for i in range(20)]),
    "mostly empty": with_column("extra", [1, 2] + [""] * 18),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_files_as_people_save_them_give_the_clean_result(content):
    dataset, clean = read(content), read(CLEAN)
    assert (dataset.columns, dataset.mean, dataset.classes) == (
        clean.columns,
        clean.mean,
        clean.classes,
    )
    assert np.array_equal(dataset.train_split.stored, clean.train_split.stored)


@pytest.mark.parametrize("cell", ["", "NA", "nan", "?"])
@pytest.mark.parametrize("row", [0, 7, 19])
def test_a_row_with_an_empty_cell_is_left_out_by_line(cell, row):
    dataset = read(with_cell(row, 0, cell))
    assert dataset.mean == pytest.approx(np.delete(VALUES, row, 0).mean(0))
    assert f"empty cell: line {row + 2}." in notes(dataset)


@pytest.mark.parametrize("header", ["", "0,1\n", "2019,2020\n", "Measurements\n"])
def test_a_missing_or_numeric_header_costs_and_adds_no_row(header):
    assert read(header + text(row[:2] for row in ROWS)).mean == pytest.approx(VALUES.mean(0))


def test_a_single_column():
    dataset = read("Trip\n" + text(row[:1] for row in [HEADER, *ROWS]))
    assert (dataset.columns, dataset.mean) == (("höhe",), pytest.approx([VALUES[:, 0].mean()]))


def test_other_columns_settle_whether_a_point_marks_thousands():
    cells = ["1.500", "500"] * 10
    assert read(with_column("n", cells, ";")).mean[0] == pytest.approx(250.75)
    german = "".join(f"{n};{line}\n" for n, line in zip(["n", *cells], GERMAN.split(), strict=True))
    assert read(german).mean[0] == 1000


def test_the_label_can_be_chosen_and_never_reaches_the_model():
    content = with_column("dose", [2, 10] * 10)
    assert read(content).columns[0] == "dose"
    chosen = read(content, label="dose")
    assert (chosen.columns, chosen.classes) == (("höhe", "mass"), ("2", "10"))
    assert {"dose", "kind"} <= set(Table(read_grid(content.encode()), "dose", (), ()).label_choices)
    assert read(content, label="").classes == ("all rows",)
    assert read(with_column("label", [0, 1] * 10)).columns == ("höhe", "mass")
    with pytest.raises(TableError, match=r"no column 'Dose'\. The columns are dose, "):
        read(content, label="Dose")
    with pytest.raises(TableError, match="30 different values"):
        read("a,b\n" + text([str(i), str(i * i)] for i in range(30)), label="a")


REFUSED = {
    "Line 5, column “mass”: '12o.5' is not a number": with_cell(3, 1, "12o.5"),
    "Line 2, column “höhe”: 'inf'": with_cell(0, 0, "inf"),
    "Line 1, column “column 1”: 'oops'": with_cell(0, 0, "oops").partition("\n")[2],
    "Line 4, .*'1e999' is beyond": with_cell(2, 0, "1e999"),
    "Line 6, .*'1,5' has another decimal mark": with_cell(4, 0, '"1,5"'),
    "Line 6 has 4 cells, but the table has 3": with_cell(4, 0, "1,5"),
    "Line 2 has 5 cells.*semicolons": CLEAN.replace(".", ","),
    "Line 4 has a quotation mark": with_cell(2, 2, '"a'),
    "Line 2, .*'1.500' could have decimals or thousands": "a;b\n" + "1.500;2\n500;3\n" * 10,
    "Line 2: 1,5 could be two numbers": "mass\n" + "1,5\n2,25\n" * 10,
    "at least 10 rows": text([HEADER, *ROWS[:9]]),
    "No column of numbers is left.*always the same": "a,b\n" + "1,2\n" * 20,
    "no column of numbers": "a,b\n" + "yes,no\n" * 20,
    "is empty": " \n",
    "not a text file": b"PK\3\4\0\0" + bytes(range(256)),
    "limit of 20 MB": b"1" * (20 * 2**20 + 1),
    "limit of 100,000 rows": "a\n" + "1\n2\n" * 50_000 + "3\n",
    "counting empty ones": text([["1.5"] * 1000] * 200) + "1\n" * 11_000,
    "limit of 1,000 columns": text([["1.5"] * 1001] * 12),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_refusal_names_its_cause(words):
    with pytest.raises(TableError, match=words):
        read(REFUSED[words])


def test_tables_at_the_limits_are_read():
    assert len(read("a\n" + "1\n2\n" * 50_000).train_split) == 80_000
    assert read(text([f"{i}.5"] * 1000 for i in range(12))).width == 1000


@given(
    st.sampled_from([CLEAN, GERMAN, "1\n2\n"]),
    st.lists(
        st.tuples(
            st.integers(0, 300), st.integers(0, 40), st.text('01,;.\n\r\t "-ea²٣', max_size=6)
        ),
        max_size=4,
    ),
)
def test_a_mangled_file_is_read_soundly_or_refused(content, edits):
    for at, length, insert in edits:
        content = content[:at] + insert + content[at + length :]
    try:
        dataset = read(content)
    except TableError:
        return
    assert np.isfinite(dataset.train_split.array()).all()


def test_the_notes_quote_no_cell_of_a_column_that_is_left_out():
    said = notes(read(with_column("student", [f"Name{n}" for n in range(len(ROWS))])))
    assert "student (not numbers, as on line 2)" in said
    assert "Name" not in said
