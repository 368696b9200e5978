"""In the worker: fetches a package when it is first imported, so a page loads only what it needs.

It travels with the standard library, since it has to fetch the rest of us.
"""

import lzma
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

HOME = Path("/packages")


@dataclass
class Finder:
    bundles: dict[str, str]
    fetch: Callable[[str], bytes]
    unpacked: set[str] = field(default_factory=set)

    def find_spec(self, name: str, *_: object) -> None:
        """Put the files in place, and leave the import to Python."""
        bundle = self.bundles.get(name)
        if bundle and bundle not in self.unpacked:
            files: dict[str, bytes] = pickle.loads(lzma.decompress(self.fetch(bundle)))
            for folder in {path.rpartition("/")[0] for path in files}:
                (HOME / folder).mkdir(parents=True, exist_ok=True)
            for path, content in files.items():
                (HOME / path).write_bytes(content)
            self.unpacked.add(bundle)
            sys.path_importer_cache.pop(str(HOME), None)  # it has a list of what was there


def install(bundles: dict[str, str], fetch: Callable[[str], bytes]) -> None:
    HOME.mkdir()
    sys.path.append(str(HOME))
    sys.meta_path.insert(0, Finder(bundles, fetch))
