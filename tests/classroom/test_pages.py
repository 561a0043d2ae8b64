import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook, new_output

from clusterlesson.classroom._markdown import markdown_to_html
from clusterlesson.classroom._notebook import read_notebook
from clusterlesson.classroom._pages import Entry, index_page, lesson_page

ENTRIES = [Entry(f"0{n}_x.html", f"{n}. Title", "Why?") for n in (1, 2, 3)]


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def page_of(*cells, place=0):
    return parsed(lesson_page(new_notebook(cells=list(cells)), ENTRIES, place))


def test_the_index_gives_each_title_and_question(course):
    index = parsed(index_page([Entry.of(path, read_notebook(path)) for path in course]))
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
    assert {a["rel"][0]: a["href"] for a in page_of(place=place).select("nav a[rel]")} == links


def test_solutions_are_folded(course):
    page = page_of(*read_notebook(course[0]).cells)
    (solution,) = page.select("details.solution:not([open])")
    assert "return 2 * x" in solution.text
    assert "SOLUTION" not in page.text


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


def test_prices_and_code_are_not_formulas():
    assert parsed(markdown_to_html(r"\$5, \$6 and `$x$`")).text.strip() == "$5, $6 and $x$"
