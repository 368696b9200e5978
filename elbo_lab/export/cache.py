"""Files that are slow to make, kept from one export to the next.

Each lot is an archive named after its sources and its own digest, so one that is damaged, or that
another export is still writing, is passed over.
"""

import hashlib
import io
import os
import sys
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from elbo_lab.hosting.files import within

VARIABLE = "ELBO_LAB_CACHE"
MOST_BYTES = 300_000_000
_DIGEST = "[0-9a-f]" * 12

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
    return {name: content() for name, content in sorted(within(folder, *patterns).items())}


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def kept(kind: str, sources: Mapping[str, bytes], make: Callable[[], Files]) -> Files:
    """What `make` gives from these sources."""
    home = Path(os.environ.get(VARIABLE) or user_cache_path("elbo-lab")).expanduser()
    stem = f"{kind}-{digest(sources)}"

    def place(content: bytes) -> Path:
        return home / f"{stem}-{digest({stem: content})}.zip"

    with suppress(OSError):
        for file in sorted(home.glob(f"{stem}-*.zip")):
            if file == place(content := file.read_bytes()):
                with suppress(OSError):  # a read-only cache still serves
                    os.utime(file)
                return unzipped(content)

    files, lot = make(), io.BytesIO()
    with zipfile.ZipFile(lot, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    file = place(lot.getvalue())
    try:
        write(home, {file.name: lot.getvalue()})
    except OSError as error:
        with suppress(OSError):
            file.unlink()
        advice = f"The next export will do this work again, unless {VARIABLE} names another folder."
        print(f"The cache {home} cannot be written: {error.strerror}. {advice}", file=sys.stderr)
    _prune(home)
    return files


def _prune(home: Path) -> None:
    """Delete what has gone unused the longest. The folder may hold others' files, which stay."""
    with suppress(OSError):  # another export is at it
        ours, total = home.glob(f"*-{_DIGEST}-{_DIGEST}.zip"), 0
        for file in sorted(ours, key=os.path.getmtime, reverse=True):
            total += file.stat().st_size
            if total > MOST_BYTES:
                file.unlink()
