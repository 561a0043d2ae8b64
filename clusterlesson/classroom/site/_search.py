"""What the site's search looks through: the prose and code of each section of a page."""

from bs4 import BeautifulSoup, Tag

# A search must not give an answer away.
_UNSEARCHED = ".solution, .quiz details, .output, .note, .anchor-link, #about, script, style"


def sections(page: bytes) -> list[dict[str, str]]:
    """Each section's `id`, `heading` and `text`."""
    soup = BeautifulSoup(page, "html.parser")
    for element in soup.select(_UNSEARCHED):
        element.extract()
    found = [{"id": "", "heading": "", "text": ""}]
    for node in soup.main.descendants if soup.main else []:
        if not isinstance(node, Tag):
            found[-1]["text"] += node.get_text()
        elif node.name in {"h1", "h2", "h3"}:
            found.append({"id": str(node.get("id", "")), "heading": node.get_text(), "text": ""})
    for section in found:
        section["text"] = " ".join(section["text"].removeprefix(section["heading"]).split())
    return [section for section in found if section["heading"] or section["text"]]
