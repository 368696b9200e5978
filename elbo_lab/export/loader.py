"""In the worker: fetches a module's bundle on its first import, so a page loads only what it needs.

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
        self.fetch = fetch
        self.index: dict[str, tuple[str, str]] = pickle.loads(lzma.decompress(fetch("index.bin")))
        self.unpacked: set[str] = set()

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self.index:
            return None
        bundle, file = self.index[name]
        if bundle not in self.unpacked:
            files: dict[str, bytes] = pickle.loads(lzma.decompress(self.fetch(bundle)))
            for folder in {path.rpartition("/")[0] for path in files}:
                (HOME / folder).mkdir(parents=True, exist_ok=True)
            for path, content in files.items():
                (HOME / path).write_bytes(content)
            self.unpacked.add(bundle)
        return spec_from_file_location(name, HOME / file)


def install(fetch: Callable[[str], bytes]) -> None:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder(fetch))
