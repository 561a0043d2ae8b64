"""Show a student's cell, with none of their words lost, in HTML that runs and fetches nothing."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nh3
from bs4 import BeautifulSoup

from ..copies import Cell
from ..site import markdown_to_html

_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
_MATHML = (
    "math menclose merror mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle "
    "msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_TAGS = nh3.ALLOWED_TAGS | {"tfoot", *_MATHML.split()}
_ATTRIBUTES = (
    "style colspan rowspan align start display mathvariant stretchy fence form accent "
    "linethickness displaystyle movablelimits columnalign lspace rspace width"
)
# None of these can move a student's text out of their own answer.
_STYLES = "color background-color font-weight font-style text-align text-decoration"
_RULE = re.compile(r"([^{}]+)(?:\{([^{}]*)\})?")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_PASTED = "pasted-in-this-cell/"
_ATTRIBUTE = r"""\s+[\w-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)"""
# What may be a tag, or else a sign of arithmetic that Markdown would take for markup.
_TAG_OR_SIGN = re.compile(
    rf"</?(?P<name>[a-z][a-z0-9]*)(?:{_ATTRIBUTE})*\s*/?>"
    r"|<(?=[a-z/!?])|(?<=[a-z0-9)\]])\*+(?=[a-z0-9(])",
    re.IGNORECASE,
)
_NEVER_CLOSED = {"br", "hr", "img"}
_LESS, _TIMES = "\ue000", "\ue001"  # private characters, which stand in while Markdown is rendered
_MOST_PRINTED = 50_000  # characters of one output
_MOST_SHOWN = 30_000_000  # characters of one answer, with its pictures
_THE_REST = "<p>[The rest cannot be shown: open the notebook.]</p>"


def tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(text)}</{name.split()[0]}>"


def cells_html(cells: Sequence[Cell], home: Path | None) -> str:
    """`home` holds the student's own files, among which a picture may be."""
    pieces, size = [], 0
    for cell in cells:
        pieces.append(_cell_html(cell, home))
        size += len(pieces[-1])
        if size > _MOST_SHOWN:
            return "".join(pieces[:-1]) + _THE_REST
    return "".join(pieces)


def _cell_html(cell: Cell, home: Path | None) -> str:
    try:
        if cell.kind == "markdown":
            return _cleaned(_rendered(cell.source), cell, home)
        source = tag('pre class="code"', cell.source) if cell.source else ""
        return source + "".join(map(_output_html, cell.outputs))
    except Exception:  # a notebook's JSON can hold anything, and one must not stop the page
        return tag("pre", cell.source) + _THE_REST


def as_typed(cells: Sequence[Cell]) -> str:
    """The Markdown itself, folded, if it is more than plain words. Rendering can hide anything."""
    sources = [cell.source for cell in cells if cell.kind == "markdown"]
    text = "\n\n".join(sources)
    if re.fullmatch(r"(?:[^\W_]|[\s,;:?!'’-]|(?<!\d)\.)*", text):
        return ""
    rest = _THE_REST if len(text) > _MOST_PRINTED else ""
    return f"<details><summary>As typed</summary>{tag('pre', text[:_MOST_PRINTED])}{rest}</details>"


def _rendered(markdown: str) -> str:
    """`k<n and n>k` and `2*k*n` stay as they are. Pasted pictures are left for `_picture`."""
    closed = {name.lower() for name in re.findall(r"</(\w+)\s*>", markdown)} | _NEVER_CLOSED

    def protected(found: re.Match[str]) -> str:
        """A tag is meant as one if it is closed, or has an attribute in quotes."""
        if found["name"] and (found["name"].lower() in closed or re.search("[\"']", found[0])):
            return found[0]
        return found[0].replace("<", _LESS).replace("*", _TIMES)

    source = _TAG_OR_SIGN.sub(protected, markdown).replace("](attachment:", f"]({_PASTED}")
    return markdown_to_html(source, {}, None).replace(_LESS, "&lt;").replace(_TIMES, "*")


def _output_html(output: Mapping[str, Any]) -> str:
    data = output.get("data") or {}
    for kind in _PICTURES:
        if kind in data:
            picture = "".join(data[kind])
            if kind == "image/svg+xml":  # in an <img>, it can run no script
                picture = base64.b64encode(picture.encode(errors="replace")).decode()
            return f'<img alt="A figure" src="data:{kind};base64,{html.escape(picture)}">'
    for kind in filter(data.get, ("text/html", "text/markdown", "text/latex")):
        text = "".join(data[kind])
        shown = _cleaned(text if kind == "text/html" else _rendered(text))
        if "<img" in shown or re.sub("<[^>]*>", "", shown).strip():
            return shown
    error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
    text = _COLOUR_CODE.sub("", "".join(output.get("text") or data.get("text/plain") or error))
    if len(text) > _MOST_PRINTED:
        return tag("pre", text[:_MOST_PRINTED]) + _THE_REST
    return tag("pre", text) if text else ""


def _cleaned(markup: str, cell: Cell | None = None, home: Path | None = None) -> str:
    soup = BeautifulSoup(f"<div>{markup}</div>", "html.parser")
    # pandas styles a table by its cells' ids. Style sheets are dropped, so move those rules in.
    by_id = {f"#{element['id']}": element for element in soup.select("[id]")}
    for sheet in soup.select("style"):
        for selectors, style in _RULE.findall(str(sheet.string)):
            for selector in {*map(str.strip, selectors.split(","))} & by_id.keys():
                by_id[selector]["style"] = f"{by_id[selector].get('style', '')};{style}"
    for unseen in soup.select("a.anchor-link, script, style, title"):
        unseen.extract()
    for element in soup.find_all(True):
        if element.name in ("h1", "h2", "h3"):  # those are the page's own
            element.name = "h4"
        elif element.name not in _TAGS:  # nh3 would drop what follows the <int> of List<int>
            element.name = "span"
    room = _MOST_SHOWN
    for image in soup.select("img"):
        address = str(image.get("src", ""))
        picture = _picture(address, cell.attachments if cell else {}, home) if room > 0 else ""
        room -= len(picture)
        if picture:
            image["src"] = picture
        else:
            image.replace_with(f"[A picture that cannot be shown: {address[:200]}]")
    return nh3.clean(
        str(soup),
        tags=_TAGS,
        attributes={"*": set(_ATTRIBUTES.split()), "img": {"src", "alt"}, "a": {"href"}},
        attribute_filter=_no_data_links,
        url_schemes={"http", "https", "data"},
        filter_style_properties=set(_STYLES.split()),
    )


def _no_data_links(element: str, attribute: str, value: str) -> str | None:
    return None if attribute == "href" and not value.startswith("http") else value


def _picture(address: str, attachments: Mapping[str, Any], home: Path | None) -> str:
    """As a data address: from the notebook itself or the student's files, and nowhere else."""
    if address.startswith("data:image/"):
        return address
    name = address.removeprefix("attachment:").removeprefix(_PASTED)
    for kind, picture in (attachments.get(name) or attachments.get(unquote(name), {})).items():
        return f"data:{kind};base64,{''.join(picture)}"
    kind = mimetypes.guess_type(address)[0] or ""
    if home and kind in _PICTURES:
        path = (home / unquote(address)).resolve()
        if path.is_relative_to(home.resolve()) and path.is_file():
            return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return ""
