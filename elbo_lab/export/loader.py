"""In the worker: fetches a module's bundle when it is first imported, so a page loads what it needs.

It travels with the part of the standard library that starts Python, since it has to fetch the rest.
"""

import lzma
import pickle
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path

HOME = Path("/packages")


class Finder:
    def __init__(self, fetch: Callable[[str], bytes]) -> None:
        self.fetch = lambda name: pickle.loads(lzma.decompress(fetch(name)))
        self.index: dict[str, tuple[str, str]] = self.fetch("index.bin")
        self.unpacked: set[str] = set()

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self.index:
            return None
        bundle, file = self.index[name]
        if bundle not in self.unpacked:
            files: dict[str, bytes] = self.fetch(bundle)
            for folder in {path.rpartition("/")[0] for path in files}:
                (HOME / folder).mkdir(parents=True, exist_ok=True)
            for path, content in files.items():
                (HOME / path).write_bytes(content)
            self.unpacked.add(bundle)
        return spec_from_file_location(name, HOME / file)


def install(fetch: Callable[[str], bytes]) -> None:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder(fetch))
