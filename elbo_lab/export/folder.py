"""Puts a site in its folder, whole or not at all, and never over a file that is not an export's."""

import tempfile
from pathlib import Path

from elbo_lab.export import cache
from elbo_lab.export.cache import ExportError, Files

LIST = "static/files.txt"
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # left by looking at a folder


def check(folder: Path) -> None:
    """Refuse a folder unless it is new, empty, or holds an earlier export and nothing else."""
    if Path.cwd().is_relative_to(folder.resolve()):
        raise ExportError(f"{folder} would be replaced while you are in it. Name a new folder.")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ExportError(f"{folder} is a file. Name a new folder.")
    listed = (folder / LIST).read_text("utf-8", "replace") if (folder / LIST).is_file() else ""
    ours = {folder / name for name in listed.splitlines()}
    ours |= {parent for file in ours for parent in file.parents}
    for each in folder.rglob("*"):
        if each not in ours and each.name not in LITTER:
            raise ExportError(
                f"{folder} holds {each.relative_to(folder)}, which no export wrote. "
                "Move that away, or name a new folder."
            )


def replace(folder: Path, files: Files) -> None:
    check(folder)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        cache.write(new, files | {LIST: "\n".join(sorted([*files, LIST])).encode()})
        try:
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
