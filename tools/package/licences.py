"""The licences of the crates that are compiled into the site, most of which ask to go wherever their code does."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

TARGET = "wasm32-unknown-unknown"
FILE_NAMES = ("licen", "unlicen", "copying", "copyright", "notice")


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def of_dependencies() -> str:
    """Each text once, under the crates that came with it."""
    tree = cargo("tree", "--package=skewlab-www", f"--target={TARGET}", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    crates_by_words: defaultdict[str, list[str]] = defaultdict(list)
    texts: dict[str, str] = {}
    for crate in json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={TARGET}"))["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if crate["source"] is None or name not in linked:
            continue
        fallback = f"It comes with no licence file. Its authors and their terms: {crate['repository']}"
        for text in texts_in(Path(crate["manifest_path"]).parent) or [fallback]:
            words = " ".join(text.split())
            texts.setdefault(words, text.strip("\n"))
            crates_by_words[words].append(f"{name} ({crate['license']})")
    sections = ("\n".join(["=" * 80, *crates_by_words[words], "", text]) for words, text in texts.items())
    return "\n\n".join(["skewlab's site is built with these Rust crates.", *sections]) + "\n"


def texts_in(folder: Path) -> list[str]:
    files = (path for path in sorted(folder.iterdir()) if path.is_file() and path.name.lower().startswith(FILE_NAMES))
    return [path.read_text("utf-8", errors="replace") for path in files]
