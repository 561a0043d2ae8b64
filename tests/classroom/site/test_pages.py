import base64
import json
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from clusterlesson.classroom.checking._result import STATUS_KEY
from clusterlesson.classroom.copies._notebook import read_notebook
from clusterlesson.classroom.copies._student import STUB, student_version
from clusterlesson.classroom.site._markdown import markdown_to_html
from clusterlesson.classroom.site._pages import Page, index_page, notebook_page, search_page
from clusterlesson.classroom.site._search import sections

MARKUP = '</script></title><img src="x">'


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def page_from(name, cells):
    notebook = new_notebook(cells=list(cells))
    return Page(Path(name), notebook, student_version(notebook, name))


def page_of(*cells, place=0):
    pages = [page_from(f"0{n}_x.ipynb", cells) for n in (1, 2, 3)]
    return parsed(notebook_page(pages[place], pages))


def test_the_index_gives_each_title_and_question(course):
    index = parsed(
        index_page("Course", [page_from(p.name, read_notebook(p).cells) for p in course])
    )
    assert [(a["href"], a.strong.text, a.p.text) for a in index.select(".lessons a")] == [
        ("01_first.html", "1. First", "Why first?"),
        ("02_second.html", "2. Second", "Why second?"),
    ]


@pytest.mark.parametrize(
    ("place", "links"),
    [
        (0, {"next": "02_x.html"}),
        (1, {"prev": "01_x.html", "next": "03_x.html"}),
        (2, {"prev": "02_x.html"}),
    ],
)
def test_a_page_links_to_its_neighbours(place, links):
    assert {a["rel"][0]: a["href"] for a in page_of(place=place).select("a[rel]")} == links


def test_an_exercise_shows_its_stub_and_folds_its_solution(course):
    written = new_markdown_cell("By chance.", metadata={"tags": ["written"]})
    page = page_of(*read_notebook(course[0]).cells, written)
    assert [stub.text.strip() for stub in page.select(".stub")] == [
        f"def double(x):\n    {STUB}",
        "Write your answer here.",
    ]
    code, prose = page.select(".stub + details.solution:not([open])")
    assert "return 2 * x" in code.text
    assert "By chance." in prose.text
    assert "SOLUTION" not in page.text


def test_the_notebook_on_offer_is_the_students(course):
    link = page_of(*read_notebook(course[0]).cells).select_one("h1 + #about a[download]")
    notebook = nbformat.reads(base64.b64decode(link["href"].partition(",")[2]).decode(), 4)
    assert link["download"] == "01_x.ipynb"
    assert notebook.cells[1].source == f"def double(x):\n    {STUB}"
    assert page_of(new_markdown_cell("# Only prose")).select("a[download]") == []


def test_the_contents_lead_to_each_heading_even_when_two_are_alike():
    page = page_of(*map(new_markdown_cell, ["# T", "## Try `it`", "### Why?", "## Try `it`"]))
    links = page.select("#contents a")
    assert [link.text for link in links] == ["Try it", "Why?", "Try it"]
    for link, heading in zip(links, page.select("h2, h3"), strict=True):
        assert page.find(id=link["href"][1:]) is heading


@pytest.mark.parametrize(
    ("tags", "metadata"), [(["check"], {}), (["saves-file"], {}), ([], {STATUS_KEY: "passed"})]
)
def test_what_the_reader_did_not_do_is_not_reported(tags, metadata):
    output = new_output("display_data", {"text/plain": "Done!"}, metadata=metadata)
    page = page_of(new_code_cell("act()", outputs=[output], metadata={"tags": tags}))
    assert "act()" in page.text
    assert "Done!" not in page.text


def test_the_search_holds_prose_and_code_by_section_but_no_answer(course):
    quiz = "## Quiz\n\nWhich?\n\n<details><summary>This</summary>Yes.</details>"
    cells = [*read_notebook(course[0]).cells, new_markdown_cell(quiz, metadata={"tags": ["quiz"]})]
    assert sections(page_of(*cells).encode()) == [
        {
            "id": "1.-First",
            "heading": "1. First",
            "text": f"Why first? def double(x): {' '.join(STUB.split())} print(double(21))",
        },
        {"id": "Quiz", "heading": "Quiz", "text": "Which?"},
    ]


def test_titles_headings_code_and_raw_cells_stay_text(tmp_path):
    cells = [f"# `{MARKUP}`", f"## `{MARKUP}`"]
    cells = [*map(new_markdown_cell, cells), new_code_cell(MARKUP), new_raw_cell(MARKUP)]
    page = page_from("a&b #1.ipynb", cells)
    (tmp_path / page.name).write_bytes(own := notebook_page(page, [page], note=MARKUP))
    own, index, search = map(
        parsed, [own, index_page("Course", [page]), search_page([page], tmp_path)]
    )
    assert [html.img for html in (own, index, search)] == [None] * 3
    assert own.select_one("#contents a").text == MARKUP
    assert index.select_one(".lessons a")["href"] == "a%26b%20%231.html"
    assert json.loads(search.select_one("#index").string)[-1]["text"] == f"{MARKUP} {MARKUP}"


@pytest.mark.parametrize("drawn", [True, False])
def test_prose_about_a_figure_is_shown_only_with_that_figure(drawn):
    figure = new_output("display_data", {"image/png": "AAAA"})
    page = page_of(
        new_code_cell("earlier()", outputs=[figure]),
        new_code_cell("plot()", outputs=[figure if drawn else new_output("stream", text="No.")]),
        new_markdown_cell("The line rises.", metadata={"tags": ["needs-figure"]}),
        new_markdown_cell("Try your own."),
    )
    assert ("The line rises." in page.text) == drawn
    assert "Try your own." in page.text


@pytest.mark.parametrize("kind", ["display_data", "execute_result"])
def test_a_figure_is_embedded_with_its_alt_text(kind):
    about = {"image/png": {"alt": 'A "heat" <map>', "width": 300}}
    figure = new_output(kind, {"image/png": "AAAA", "text/plain": "Figure"}, metadata=about)
    image = page_of(new_code_cell("plot()", outputs=[figure])).img
    assert image.attrs == {
        "src": "data:image/png;base64,AAAA",
        "alt": 'A "heat" <map>',
        "width": "300",
    }


def test_printed_text_is_not_read_as_html():
    output = new_output("stream", text="From: <b>someone</b>")
    page = page_of(new_code_cell("show()", outputs=[output]))
    assert page.select_one(".output pre").text == "From: <b>someone</b>"


@pytest.mark.parametrize(
    ("text", "wraps"), [("A long sentence.\n", True), ("a   1\nbb  2\n", False), ("[1 2]", False)]
)
def test_sentences_wrap_and_columns_do_not(text, wraps):
    page = page_of(new_code_cell("show()", outputs=[new_output("stream", text=text)]))
    assert bool(page.select("pre.wrap")) == wraps


def test_a_slider_gives_way_to_a_note():
    widget = new_output("display_data", {"text/plain": "VBox(children=())"})
    page = page_of(new_code_cell("slider", outputs=[widget], metadata={"tags": ["interactive"]}))
    assert "slider" in page.select_one(".note").text
    assert "VBox" not in page.text


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("[a](02_x.ipynb)", "02_x.html"),
        ("[a](02_x.ipynb#Part)", "02_x.html#Part"),
        ("[a](glossary.ipynb#Row)", "glossary.html#Row"),
        ('<details><a href="02_x.ipynb">a</a></details>', "02_x.html"),
        ("[a](https://example.org/02_x.ipynb)", "https://example.org/02_x.ipynb"),
    ],
)
def test_links_between_lessons_lead_to_pages(source, target):
    assert parsed(markdown_to_html(source)).a["href"] == target


@pytest.mark.parametrize(
    ("source", "display", "shown"),
    [
        ("so $a<b$.", "inline", "a<b"),
        (r"$$\arg\min_k \lVert x \rVert$$", "block", "argmink‖x‖"),
        (r"$$\operatorname*{arg\,max}_k 1{,}200$$", "block", "argmaxk1,200"),
        (r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$", "block", "a=b=c"),
        ("<details><summary>$K!$</summary><code>$x$</code></details>", "inline", "K!"),
    ],
)
def test_formulas_become_mathml(source, display, shown):
    (formula,) = parsed(markdown_to_html(source)).select("math")
    assert (formula["display"], formula.text) == (display, shown)


@pytest.mark.parametrize("tex", [r"\nosuchcommand x", r"\left( x", "x^"])
def test_a_formula_beyond_the_converter_is_shown_as_marked_source(tex):
    assert parsed(markdown_to_html(f"${tex}$")).select_one(".unconverted-formula").text == tex


def test_a_picture_whose_attachment_is_gone_leaves_its_description():
    assert parsed(markdown_to_html("![a < b](attachment:map.png)")).p.text == "a < b"


def test_with_no_folder_only_attachments_are_embedded(tmp_path):
    (tmp_path / "map.png").write_bytes(b"PNG")
    source = f"![a](<{(tmp_path / 'map.png').as_posix()}>) ![b](attachment:b.png)"
    local, attached = parsed(markdown_to_html(source, {"b.png": {"image/png": "AAAA"}}))("img")
    assert local["src"].endswith("map.png")
    assert attached["src"] == "data:image/png;base64,AAAA"


def test_prices_and_code_are_not_formulas():
    assert parsed(markdown_to_html(r"\$5, \$6 and `$x$`")).text.strip() == "$5, $6 and $x$"
