import subprocess
import sys
from pathlib import Path

import pytest

import vae_core
from elbo_lab import course
from elbo_lab.course import file as course_file
from elbo_lab.site import ROOT

EXAMPLE = ROOT / "deploy" / "course.example.toml"


def read(tmp_path, text):
    file = tmp_path / "course.toml"
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return course_file.read(file)


def test_the_shipped_example_reads_and_states_the_true_default_limits():
    example = course_file.read(EXAMPLE)
    assert example.graphs[0].given == ["Call"]
    assert example.limits == course.Limits()
    assert example.limits.model_fields_set == set(course.Limits.model_fields)


def test_a_course_file_of_the_first_release_reads_whole():
    first = course_file.read(Path(__file__).with_name("course_v1.toml"))
    assert (first.title, first.pages[-1]) == ("Probabilistic Machine Learning", "practice")
    assert r"\mathcal{L}" in first.welcome
    assert first.graphs[0].b == ["Earthquake"]
    assert first.presets[0].settings["hidden"] == [256, 64]
    assert (first.practice[0].seed, first.practice[0].count) == (9, 12)
    assert first.limits.turn_seconds == 30


def test_an_empty_file_is_the_default_course_and_notepad_changes_nothing(tmp_path):
    assert read(tmp_path, "") == course.Course().placed(tmp_path)
    windows = b"\xef\xbb\xbf" + EXAMPLE.read_bytes().replace(b"\n", b"\r\n")
    assert read(tmp_path, windows) == read(tmp_path, EXAMPLE.read_bytes())


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('titel = "x"', ["titel", "Did you mean title"]),
        ("title = 3", ["title", "string"]),
        ('title = "x\n', ["line 1"]),
        ('title = "Größe"'.encode("latin-1"), ["UTF-8"]),
        ("pages = []", ["pages", "at least 1"]),
        ('pages = ["kl", "grpah"]', ["pages[2]", "Did you mean graph"]),
        ('pages = ["kl", "kl"]', ["pages[2]", "twice"]),
        ("[limits]\nruns_at_once = 0", ["limits.runs_at_once", "1"]),
        ("[limits]\nturn_seconds = nan", ["limits.turn_seconds", "finite"]),
        ("[limits]\nrun_minute = 3", ["limits.run_minute", "Did you mean run_minutes"]),
        ('[limits]\nwelcome = "x"', ["limits.welcome", "above"]),
        ("runs_at_once = 2", ["runs_at_once", "under [limits]"]),
        ("[[limits]]\nruns_at_once = 2", ["one bracket"]),
        ('presenter_key = "x"', ["presenter_key", "secrets.toml"]),
        ('[graphs]\ntitle = "x"', ["[[graphs]]"]),
        ('[[graphs]]\ntitle = "x"\ntext = "A"\na = "A"', ["graphs[1].a", "each name in quotes"]),
        ('welcome = "$\\log p$"', ["line 1", "between ''' and"]),
        ('[[questions]]\nkind = "posterior"\ntext = "A"\nquery = "A"', ["you mean, as in A=true"]),
        ('[[graphs]]\ntitle = "x"', ["graphs[1].text", "required"]),
        ('[[graphs]]\ntitle = "x"\ntext = "A -> B -> A"', ["graphs[1].text", "cycle"]),
        ('[[graphs]]\ntitle = "x"\ntext = "A -> B"\ngiven = ["Z"]', ["graphs[1].a, b or", "Z"]),
        ('[[presets]]\ntitle = "x"\nsettings = {latnet = 2}', ["presets[1].settings", "latent"]),
        ('[[presets]]\ntitle = "x"\nsettings = {}\n[limits]\nparameters = 9', ["[1]", "weights"]),
        ('[[practice]]\ntitle = "x"\nkind = "essay"', ["practice[1]", "kind", "essay"]),
        ('[[runs]]\ntitle = "x"\nfile = "gone"', ["runs[1].file", "No such file"]),
        ('[[runs]]\ntitle = "x"\nfile = "course.toml"', ["runs[1].file", "not a run"]),
        pytest.param("a = " + "[" * 5000, ["nested"], id="deep"),
        pytest.param("#" * 5_000_001, ["5 MB"], id="large"),
    ],
)
def test_a_mistake_is_named_by_its_key(tmp_path, text, named):
    with pytest.raises(course_file.CourseError) as refusal:
        read(tmp_path, text)
    message = str(refusal.value).replace(str(tmp_path), "")
    assert all(words in message for words in named), message


def test_maths_between_double_quotes_keeps_its_backslashes(tmp_path):
    maths = r"$\beta \nabla_\theta \frac{\rho}{\tilde q}$"
    assert read(tmp_path, rf'welcome = "{maths}\nNext\tline"').welcome == f"{maths}\nNext\tline"


def test_a_saved_run_is_found_beside_the_course_file(tmp_path):
    trainer = vae_core.Trainer(vae_core.Settings(dataset="moons"))
    (tmp_path / "moons.safetensors").write_bytes(vae_core.save_run(trainer))
    ours = read(tmp_path, '[[runs]]\ntitle = "x"\nfile = "moons.safetensors"')
    assert ours.runs[0].file == tmp_path.resolve() / "moons.safetensors"


@pytest.mark.parametrize(
    "command", [["elbo_lab", "--course", "course.toml"], ["streamlit", "run", str(ROOT / "app.py")]]
)
def test_the_server_does_not_start_with_a_mistake(tmp_path, command):
    (tmp_path / "course.toml").write_text('titel = "x"')
    ended = subprocess.run(
        [sys.executable, "-m", *command, "--server.port=0"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ended.returncode == 1
    assert "course.toml: titel" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_two_saved_runs_cannot_share_a_title(tmp_path):
    file = tmp_path / "course.toml"
    file.write_text('[[runs]]\ntitle = "Week 2"\nfile = "run.safetensors"\n' * 2)
    with pytest.raises(course_file.CourseError, match=r"runs\[2\].title: 'Week 2' already names"):
        course_file.read(file)


def test_reading_a_course_loads_no_server_and_no_page():
    reading = (
        "import sys, pathlib; from elbo_lab.course import file; "
        "file.read(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", reading, EXAMPLE], text=True).split()
    assert not {"streamlit", "starlette"} & set(loaded)
    ours = {name.split(".")[1] for name in loaded if name.startswith("elbo_lab.")}
    assert ours == {"course", "practice", "site"}
