"""Fetches what pins.toml names, through npm and pip, so that their settings and mirrors hold."""

import base64
import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

from elbo_lab.export import cache
from elbo_lab.export.cache import ExportError, Files

PINS = Path(__file__).with_name("pins.toml")
BROWSER = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")


def fetched() -> Files:
    """Each of npm's packages under its name, and the wheels' files under `wheels/`."""
    return cache.kept("downloads", {"pins": PINS.read_bytes()}, _fetch)


def under(folder: str, files: Files) -> Files:
    start = f"{folder}/"
    return {
        name.removeprefix(start): file for name, file in files.items() if name.startswith(start)
    }


def run(program: str, *arguments: str | Path, folder: str, purpose: str) -> None:
    if not (found := shutil.which(program)):
        raise ExportError(f"It needs {program} to {purpose}. Install Node.js, which has npm.")
    done = subprocess.run([found, *arguments], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace").strip()[-1500:]
        raise ExportError(f"{Path(program).name} could not {purpose}. It said:\n{said}")


def _fetch() -> Files:
    print("Fetching Python for the browser, once", file=sys.stderr)
    pins, files = tomllib.loads(PINS.read_text("utf-8")), Files()
    for package, integrity in pins["npm"].items():
        files |= _from_npm(package, integrity)
    with tempfile.TemporaryDirectory() as folder:
        lines = [f"{package} --hash={digest}\n" for package, digest in pins["pypi"].items()]
        Path(folder, "pins.txt").write_text("".join(lines), "utf-8")
        flags = ("--no-deps", "--only-binary=:all:", *BROWSER, "--require-hashes", "-r", "pins.txt")
        run(sys.executable, "-m", "pip", "download", *flags, folder=folder, purpose="fetch wheels")
        for file in Path(folder).glob("*.whl"):
            with zipfile.ZipFile(file) as wheel:
                names = [each.filename for each in wheel.infolist() if not each.is_dir()]
                files |= {f"wheels/{name}": wheel.read(name) for name in names}
    return files


def _from_npm(package: str, integrity: str) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        run("npm", "pack", "--ignore-scripts", package, folder=folder, purpose=f"fetch {package}")
        (file,) = Path(folder).glob("*.tgz")
        found = base64.b64encode(hashlib.sha512(file.read_bytes()).digest()).decode()
        if f"sha512-{found}" != integrity:
            raise ExportError(f"The {package} that npm fetched is not the one that was pinned.")
        name = package.rpartition("@")[0].rpartition("/")[2]
        with tarfile.open(file) as archive:
            return {
                each.name.replace("package", name, 1): content.read()
                for each in archive
                if (content := archive.extractfile(each))
            }
