"""`elbo-lab new FOLDER`: a copy of the lecture and its course file, to edit and publish."""

import argparse
import shlex
import shutil
from pathlib import Path

from elbo_lab import course


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="elbo-lab new", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="a new or an empty one")
    folder: Path = parser.parse_args(argv).folder
    try:
        if folder.exists() and any(each.name != ".git" for each in folder.iterdir()):
            parser.exit(1, f"elbo-lab new: {folder} is not empty. Name a new folder.\n")
        for file in filter(Path.is_file, course.LECTURE.folder.rglob("*")):
            copy = folder / file.relative_to(course.LECTURE.folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)  # without the package's modes
    except OSError as error:
        parser.exit(1, f"elbo-lab new: {folder}: {error.strerror}.\n")
    print(f"Edit course.toml and lecture.md in {folder}. To see them:\n")
    print(f"    cd {shlex.quote(str(folder))}\n    elbo-lab")
    return 0
