"""Folds the built site into one HTML file. www/single-file.js unfolds it in the browser."""

import gzip
import html
import json
import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from html.parser import HTMLParser
from pathlib import PurePosixPath

Attributes = dict[str, str]


class Tags(HTMLParser):
    """Each opening tag of a page: its text, its name and its attributes."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.found: list[tuple[str, str, Attributes]] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found.append((self.get_starttag_text() or "", tag, {name: value or "" for name, value in attrs}))


def fold(site: Mapping[str, bytes], loader: str, licences: str) -> str:
    """`site` holds each file by its path. All of them go in, whether or not the page is known to ask for them."""
    page = site["index.html"].decode()
    tags = Tags(page).found
    for text, tag, attributes in tags:
        if (inlined := inline(tag, attributes, site)) is not None:
            page = page.replace(text, inlined)

    files = {name: pack(name, content) for name, content in site.items() if name != "index.html"}
    # A script's text could otherwise close the element that holds it.
    files_json = json.dumps(files).replace("<", "\\u003c")
    before, _, after = page.rpartition("</body>")
    page = (
        f"{before}<template>\n{html.escape(licences, quote=False)}</template>\n"
        f'<script type="application/json" id="files">{files_json}</script>\n'
        f'<script type="module">{loader}</script>\n</body>{after}'
    )
    [site_policy] = (text for text, _, it in tags if it.get("http-equiv") == "Content-Security-Policy")
    return page.replace(site_policy, f'<meta http-equiv="Content-Security-Policy" content="{policy(page)}">', 1)


def inline(tag: str, attributes: Attributes, site: Mapping[str, bytes]) -> str | None:
    """What stands in for a tag that would make the browser ask for a file."""
    name = str(PurePosixPath(attributes.get("href", "")))
    match tag, attributes.get("rel"):
        case "link", "stylesheet":
            return f"<style>{site[name].decode()}</style>"
        case "link", "icon":
            return f'<link rel="icon" href="data:{mimetypes.guess_type(name)[0]};base64,{base64(site[name])}">'
        case "link", _:
            return ""
        case "script", _ if "src" in attributes:
            kept = {"data-src" if key == "src" else key: it for key, it in attributes.items() if key != "integrity"}
            return "<script" + "".join(f' {key}="{html.escape(it)}"' for key, it in kept.items()) + ">"
    return None


def pack(name: str, content: bytes) -> str:
    # A worker imports a script without waiting, and a browser unzips only with a wait.
    return content.decode() if name.endswith(".js") else base64(gzip.compress(content, mtime=0))


def policy(page: str) -> str:
    """Allows the scripts and styles that are in the page, and no connection at all."""

    def hashes(pattern: str) -> str:
        texts = re.findall(pattern, page, re.DOTALL)
        return " ".join(f"'sha256-{base64(sha256(text.encode()).digest())}'" for text in texts)

    scripts, styles = hashes('<script type="module">(.*?)</script>'), hashes("<style>(.*?)</style>")
    return (
        f"default-src 'none'; script-src {scripts} blob: 'wasm-unsafe-eval'; style-src {styles}; "
        "img-src data:; worker-src blob:; base-uri 'none'; form-action 'none'"
    )


def base64(content: bytes) -> str:
    return b64encode(content).decode()
