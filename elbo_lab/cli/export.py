"""`elbo-lab export FOLDER`: the course as plain files, for any static host."""

import argparse
import shlex
from pathlib import Path

from elbo_lab import course
from elbo_lab.export import folder, site
from elbo_lab.export.cache import ExportError
from elbo_lab.hosting import proofs


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="elbo-lab export", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="new, empty, or an old export")
    parser.add_argument("--course", metavar="FILE", help="default: course.toml, if it is here")
    options = parser.parse_args(argv)
    try:
        folder.check(options.folder)
        course.named(options.course)
        proofs.check()
        files = site.build()
        folder.replace(options.folder, files)
    except ExportError as error:
        parser.exit(1, f"elbo-lab export: {error}\n")
    except OSError as error:
        parser.exit(1, f"elbo-lab export: {error.filename or options.folder}: {error.strerror}.\n")
    except KeyboardInterrupt:
        parser.exit(130, "elbo-lab export: stopped.\n")
    size = sum(map(len, files.values())) / 1e6
    print(f"The site is in {options.folder} ({size:.0f} MB). To see it at http://localhost:8000:\n")
    print(f"    python3 -m http.server -b localhost -d {shlex.quote(str(options.folder))}")
    return 0
