"""Packs the built site as an archive and as one HTML file. `./dev package` runs it; docs/install.md says more."""

import argparse
import tomllib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from . import licences, single_file

ROOT = Path(__file__).parents[2]


def read_site(folder: Path) -> dict[str, bytes]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_archive(path: Path, files: dict[str, bytes]) -> None:
    """The files go in a folder, and everyone may read them: a web server seldom runs as the user who unpacks them."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"skewlab/{name}", content)
            archive.getinfo(f"skewlab/{name}").external_attr = 0o100644 << 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="what `trunk build` wrote")
    parser.add_argument("folder", type=Path, help="where the packages go")
    arguments = parser.parse_args()

    version = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]["version"]
    site = read_site(arguments.site)
    notices = {"LICENSE": (ROOT / "LICENSE").read_text("utf-8"), "THIRD-PARTY.txt": licences.of_dependencies()}
    loader = (ROOT / "www/single-file.js").read_text("utf-8")

    arguments.folder.mkdir(parents=True, exist_ok=True)
    archive, page = (arguments.folder / f"skewlab-{version}{ending}" for ending in ("-site.zip", ".html"))
    write_archive(archive, site | {name: text.encode() for name, text in notices.items()})
    page.write_bytes(single_file.fold(site, loader, "\n".join(notices.values())).encode())
    print(archive, page, sep="\n")


if __name__ == "__main__":
    main()
