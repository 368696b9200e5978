"""Fetches what pins.toml names, through npm and pip, so that their settings and mirrors hold."""

import base64
import hashlib
import io
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from importlib.util import find_spec
from pathlib import Path

from elbo_lab.export import cache
from elbo_lab.export.cache import ExportError, Files

PINS = Path(__file__).with_name("pins.toml")
BROWSER = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
OLDEST_NODE = 18


def fetched() -> Files:
    """Each of npm's packages under its name, and the wheels' files under `wheels/`."""
    return cache.kept("downloads", {"pins": PINS.read_bytes()}, _fetch)


def under(folder: str, files: Files) -> Files:
    start = f"{folder}/"
    return {
        name.removeprefix(start): file for name, file in files.items() if name.startswith(start)
    }


def run(program: str, *arguments: str, folder: str, purpose: str) -> None:
    """Run `node` or `npm`."""
    advice = f"Install Node.js {OLDEST_NODE} or later, with npm."
    found, node = shutil.which(program), shutil.which("node")
    if not found or not node:
        raise ExportError(f"It needs {'node' if found else program} to {purpose}. {advice}")
    version = _output("node", [node, "--version"], folder, purpose)
    if (major := re.match(r"v(\d+)", version)) and int(major[1]) < OLDEST_NODE:
        raise ExportError(f"Node.js {version} is too old. {advice}")
    _output(program, [found, *arguments], folder, purpose)


def _output(name: str, command: list[str], folder: str, purpose: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = (done.stderr or done.stdout).strip()[-1500:]
        raise ExportError(f"{name} could not {purpose}. It said:\n{said}")
    return done.stdout.strip()


def _fetch() -> Files:
    if not find_spec("pip"):
        raise ExportError(f"It needs pip. Add that with: {sys.executable} -m ensurepip")
    print("Fetching Python for the browser, once", file=sys.stderr)
    pins, files = tomllib.loads(PINS.read_text("utf-8")), Files()
    for package, integrity in pins["npm"].items():
        files |= _from_npm(package, integrity)
    with tempfile.TemporaryDirectory() as folder:
        lines = [f"{package} --hash={digest}\n" for package, digest in pins["pypi"].items()]
        Path(folder, "pins.txt").write_text("".join(lines), "utf-8")
        flags = ("--no-deps", "--only-binary=:all:", *BROWSER, "--require-hashes", "-r", "pins.txt")
        _output("pip", [sys.executable, "-m", "pip", "download", *flags], folder, "fetch wheels")
        for wheel in cache.read(Path(folder), ["*.whl"]).values():
            files |= {f"wheels/{name}": file for name, file in cache.unzipped(wheel).items()}
    return files


def _from_npm(package: str, integrity: str) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        run("npm", "pack", "--ignore-scripts", package, folder=folder, purpose=f"fetch {package}")
        file = b"".join(cache.read(Path(folder), ["*.tgz"]).values())
    if f"sha512-{base64.b64encode(hashlib.sha512(file).digest()).decode()}" != integrity:
        raise ExportError(
            f"The {package} that npm fetched is not the one that was pinned. "
            "See where it came from with: npm config get registry"
        )
    name = package.rpartition("@")[0].rpartition("/")[2]
    with tarfile.open(fileobj=io.BytesIO(file)) as archive:
        return {
            each.name.replace("package", name, 1): content.read()
            for each in archive
            if (content := archive.extractfile(each))
        }
