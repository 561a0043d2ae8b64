"""The site's pages, each one file that holds its own styles, figures and notebook."""

import base64
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from bs4 import BeautifulSoup
from nbconvert.filters import Highlight2HTML, strip_ansi
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from ..checking import without_boundaries
from ..copies import (
    code_cells,
    copy_bytes,
    question,
    registers,
    shows_a_pass,
    student_version,
    tags,
    title,
)
from ..files import BLANK_STAMP, stamped
from ._markdown import markdown_to_html
from ._search import sections

_FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True
)
_TEMPLATES.filters |= {
    "has_columns": re.compile(r"  |\t|^\[", re.MULTILINE).search,
    "highlight": Highlight2HTML(pygments_lexer="ipython3"),
    "markdown": markdown_to_html,
    "sha256": lambda text: _base64(hashlib.sha256(text.encode()).digest()),
    "shows_a_pass": shows_a_pass,
    "strip_ansi": strip_ansi,
    "without_boundaries": without_boundaries,
}


@dataclass(frozen=True)
class Page:
    """A notebook on the site. `blank` is the same as a student gets it."""

    path: Path
    notebook: NotebookNode
    blank: NotebookNode

    @property
    def name(self) -> str:
        return f"{self.path.stem}.html"

    @property
    def title(self) -> str:
        return title(self.notebook) or self.path.stem

    @property
    def question(self) -> str:
        return question(self.notebook)


def index_page(heading: str, pages: list[Page]) -> bytes:
    return _render("index", pages=pages, title=heading)


def notebook_page(page: Page, pages: list[Page], note: str = "") -> bytes:
    """One of the `pages`, with `note` above it. One with code can be downloaded and presented."""
    place = [other.name for other in pages].index(page.name)
    has_code = bool(code_cells(page.blank))
    return _render(
        "notebook",
        pages=pages,
        page=page,
        title=page.title,
        previous=pages[place - 1] if place > 0 else None,
        next=pages[place + 1] if place + 1 < len(pages) else None,
        note=note,
        cells=_shown_cells(page),
        download=_base64(copy_bytes(page.blank)) if has_code else "",
        script=_script("slides.js") if has_code else "",
    )


def _shown_cells(page: Page) -> Iterator[tuple[NotebookNode, NotebookNode]]:
    """Each cell that belongs on the page, with what a student gets in its place."""
    stubs = student_version(page.notebook, page.path.name).cells
    after_figure = False
    for cell, stub in zip(page.notebook.cells, stubs, strict=True):
        if cell.cell_type == "code":
            after_figure = any("image/png" in output.get("data", {}) for output in cell.outputs)
        lacks_its_figure = "needs-figure" in tags(cell) and not after_figure
        if not lacks_its_figure and not registers(cell):  # `register` is given the answers
            yield cell, stub


def search_page(pages: list[Page], folder: Path) -> bytes:
    """Searches the pages as they stand in the folder, so it can tell nothing that they do not."""
    index = [
        {"page": page.title, "file": page.name, **section}
        for page in pages
        for section in sections((folder / page.name).read_bytes())
    ]
    return _render("search", pages=pages, title="Search", index=index, script=_script("search.js"))


def _script(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode("ascii")


def _render(template: str, **values: Any) -> bytes:
    html = _TEMPLATES.get_template(f"{template}.html.j2").render(
        values, stamp=BLANK_STAMP, code_colours=_code_colours
    )
    soup = BeautifulSoup(html, "html.parser")
    _fill_contents(soup)
    return stamped(soup.encode())


def _code_colours(style: str) -> str:
    return "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))


def _fill_contents(soup: BeautifulSoup) -> None:
    """Give each heading an address of its own, and list them under the title."""
    contents = soup.select_one("#contents")
    if not contents:
        return
    taken = {str(part["id"]) for part in soup.select("[id]:not(h1, h2, h3)")}
    entries = contents.select("ul")[0]
    for heading in soup.select("main > .text :is(h1, h2, h3)"):
        address = stem = str(heading.get("id", "section"))
        while address in taken:
            address = f"{stem}-{len(taken)}"
        taken.add(address)
        heading["id"] = address
        for link in heading.select(".anchor-link"):
            link["href"] = f"#{address}"
        if heading.name != "h1":
            link = soup.new_tag("a", href=f"#{address}")
            link.string = heading.get_text().removesuffix("#")
            entries.append(link)
            link.wrap(soup.new_tag("li", attrs={"class": heading.name}))
    if not entries.find("li"):
        contents.decompose()
    if heading_of_page := soup.select_one("main > .text h1"):
        heading_of_page.insert_after(soup.select("#about")[0])
