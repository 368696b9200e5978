"""Folders that are slow to make, kept from one export to the next."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

Files = dict[str, bytes]
"""Contents by path, with forward slashes."""


class ExportError(Exception):
    """Why there is no site. The message is for the lecturer."""


def digest(files: Mapping[str, bytes]) -> str:
    whole = hashlib.sha256()
    for name, content in sorted(files.items()):
        whole.update(name.encode() + hashlib.sha256(content).digest())
    return whole.hexdigest()[:12]


def read(folder: Path, patterns: Iterable[str] = ("**/*",)) -> Files:
    found = sorted(file for pattern in patterns for file in folder.glob(pattern) if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def kept(kind: str, sources: Mapping[str, bytes], make: Callable[[], Files]) -> Files:
    """What `make` gives from these sources. A kept copy counts only if it is still whole."""
    place = user_cache_path("elbo-lab") / kind / digest(sources)
    for folder in place.glob("[!.]*"):
        if digest(files := read(folder)) == folder.name:
            return files
        shutil.rmtree(folder)
    files = make()
    place.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=place, prefix=".") as scratch:
        write(Path(scratch, "new"), files)
        with suppress(OSError):  # another export was quicker
            Path(scratch, "new").rename(place / digest(files))
    return files
