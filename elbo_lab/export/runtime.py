"""Python for the browser: Pyodide, and each package as bytecode in a bundle for loader.py.

Compiling there would take longer than all else, so the same Pyodide does it here, under Node.
"""

import io
import json
import lzma
import pickle
import sys
import tempfile
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from elbo_lab.export import cache, downloads
from elbo_lab.export.cache import Files
from elbo_lab.site import PACKAGE

HERE = Path(__file__).parent
OURS = ("*.py", "*.lark", "sheet.css")
UNUSED = (
    "*/tests/*",
    "*.pyi",
    "*.dist-info/*",
    "*.data/*",
    "numpy/f2py/*",
    "pydantic/v1/*",
    "*.[hac]",
    "*.pxd",
)
TOGETHER = {
    "pydantic": ("pydantic_core", "annotated_types", "typing_extensions", "typing_inspection"),
    "lark": ("graphviz", "png"),
    "numpy": ("opt_einsum",),
    "bs4": ("soupsieve",),
}
"""A package has a bundle to itself, with these others."""
SELDOM = (
    *("_pyrepl", "_pyio", "_pydatetime", "_pydecimal", "argparse", "bdb", "dbm", "doctest"),
    *("ftplib", "http", "imaplib", "mailbox", "multiprocessing", "optparse", "pdb", "pickletools"),
    *("plistlib", "poplib", "pydoc", "smtplib", "sqlite3", "tarfile", "tracemalloc", "unittest"),
    *("wsgiref", "xml", "xmlrpc"),
)
"""Of the standard library, these wait in a bundle. The rest is needed to start, or is small."""


@dataclass(frozen=True)
class Runtime:
    files: Files
    """Each name holds its content's digest, so a browser keeps them from one export to the next."""
    paths: dict[str, str]
    """Those names, by the plain ones."""
    bundles: dict[str, str]
    """The plain name of each package's bundle."""


def our_code() -> Files:
    packages = ("elbo_lab", "graphs", "vae_core")
    return cache.read(PACKAGE.parent, [f"{name}/**/{kind}" for name in packages for kind in OURS])


def build(fetched: Files) -> Runtime:
    pyodide, ours = downloads.under("pyodide", fetched), our_code()
    recipe = {file.name: file.read_bytes() for file in (downloads.PINS, Path(__file__))}
    recipe |= cache.read(HERE, ["compile.js", "loader.py"])
    theirs = cache.kept("python", recipe, lambda: _theirs(pyodide, fetched))
    own = cache.kept("python", recipe | ours, lambda: _bundled(_compiled(pyodide, ours)))
    bundles = json.loads(theirs.pop("index.json")) | json.loads(own.pop("index.json"))
    files = {
        **theirs,
        **own,
        "pyodide.js": pyodide["pyodide.mjs"],  # not every server knows .mjs
        "pyodide.asm.js": pyodide["pyodide.asm.mjs"],
        "pyodide.asm.wasm": pyodide["pyodide.asm.wasm"],
        "viz.js": fetched["viz/dist/viz.js"],
    }
    paths = {name: f"{cache.digest({name: file})}/{name}" for name, file in files.items()}
    return Runtime({paths[name]: file for name, file in files.items()}, paths, bundles)


def packed(value: object) -> bytes:
    """How bundles and recordings travel: xz is a third smaller than what a server would make."""
    _Steady(file := io.BytesIO(), protocol=4).dump(value)  # with 5, two empty arrays trip it
    return lzma.compress(file.getvalue())


class _Steady(pickle._Pickler):  # the one in C does not ask about sets
    def reducer_override(self, value: Any) -> Any:
        """A set's order changes from process to process, and the site's bytes must not."""
        if type(value) in (set, frozenset):
            return type(value), (sorted(value, key=repr),)
        return NotImplemented


def _theirs(pyodide: Files, fetched: Files) -> Files:
    print("Compiling it, once", file=sys.stderr)
    standard = cache.unzipped(pyodide["python_stdlib.zip"])
    standard["loader.py"] = (HERE / "loader.py").read_bytes()
    wheels = {
        name: file
        for name, file in downloads.under("wheels", fetched).items()
        if not any(fnmatchcase(name, pattern) for pattern in UNUSED)
    }
    at_start = {_package(name) for name in standard}.difference(SELDOM)
    files, library = _compiled(pyodide, standard | wheels), io.BytesIO()
    with zipfile.ZipFile(library, "w") as archive:
        for name in [name for name in files if _package(name) in at_start]:
            archive.writestr(zipfile.ZipInfo(name), files.pop(name), zipfile.ZIP_DEFLATED, 9)
    return _bundled(files) | {"library.zip": library.getvalue()}


def _package(path: str) -> str:
    return path.partition("/")[0].partition(".")[0]


def _bundled(files: Files) -> Files:
    homes = {each: name for name, others in TOGETHER.items() for each in others}
    homes |= dict.fromkeys(SELDOM, "seldom")
    index = {package: f"{homes.get(package, package)}.bin" for package in map(_package, files)}
    bundles: dict[str, Files] = defaultdict(dict)
    for name, file in files.items():
        bundles[index[_package(name)]][name] = file
    return {name: packed(each) for name, each in bundles.items()} | {
        "index.json": json.dumps(index).encode()
    }


def _compiled(pyodide: Files, sources: Files) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        cache.write(Path(folder), pyodide | {"compile.mjs": (HERE / "compile.js").read_bytes()})
        cache.write(Path(folder, "code"), sources)
        downloads.run("node", "compile.mjs", folder=folder, purpose="compile Python")
        compiled = cache.read(Path(folder, "code"))
    return {name: file for name, file in compiled.items() if not name.endswith(".py")}
