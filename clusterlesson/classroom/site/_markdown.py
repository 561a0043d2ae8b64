"""Markdown to HTML that needs no script and no network: formulas become MathML."""

import html
import re
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath

_LESSON_LINK = re.compile(r'(<a [^>]*?href="(?:\./)?[^"#:/]+)\.ipynb(?=["#])')
_CODE_OR_FORMULA = re.compile(
    r"<(?P<tag>code|pre)\b.*?</(?P=tag)>|(?<!\\)(?P<fence>\$\$?)(?P<tex>[^$]+)(?P=fence)", re.DOTALL
)
# Common TeX that the converter does not know or lays out badly, and an equivalent that it does.
_REWRITES = {
    r"\\(begin|end)\{aligned\}": r"\\\1{align*}",
    r"\\operatorname\*?\{arg(?:\\[,;]| )?(min|max)\}": r"\\arg\\\1",
    r"\\operatorname\*": r"\\operatorname",
    r"\\arg(?![a-zA-Z])": r"\\operatorname{arg}",
    r"\\[lr]Vert(?![a-zA-Z])": r"\\|",
    r"(?<=\d)\{,\}(?=\d)": r"\\text{,}",
}
_LIMIT_BELOW = re.compile(r"\\(min|max)(?=_)")


def markdown_to_html(
    source: str, attachments: dict[str, Any] | None = None, folder: Path | None = None
) -> str:
    """Render a Markdown cell, with its links leading to pages. Pictures come only from `folder`."""
    renderer = _Renderer(
        escape=False,
        attachments=attachments,
        anchor_link_text="#",
        embed_images=folder is not None,
        path=str(folder),
    )
    return _LESSON_LINK.sub(r"\1.html", MarkdownWithMath(renderer=renderer).render(source))


def _mathml(tex: str, display: str) -> str:
    """The formula as MathML, or as marked source if any of it is beyond the converter."""
    source = f'<code class="unconverted-formula">{html.escape(tex)}</code>'
    for pattern, replacement in _REWRITES.items():
        tex = re.sub(pattern, replacement, tex)
    if display == "block":
        tex = _LIMIT_BELOW.sub(r"\\\1\\limits", tex)
    try:
        mathml = convert(tex.strip(), display=display)
    except Exception:  # its errors share no base class
        return source
    return source if "\\" in mathml else mathml  # an unknown command comes through as it was


class _Renderer(IPythonRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        try:
            return super().image(text, url, title)
        except InvalidNotebook:  # its attachment is gone, as when a cell's text is copied
            return text

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def block_html(self, html: str) -> str:
        """Markdown leaves raw HTML alone, but JupyterLab typesets formulas there, as in a quiz."""
        return super().block_html(_CODE_OR_FORMULA.sub(_typeset, html))


def _typeset(found: re.Match[str]) -> str:
    if found["tag"]:
        return found[0]
    return _mathml(html.unescape(found["tex"]), "block" if found["fence"] == "$$" else "inline")
