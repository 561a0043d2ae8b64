"""The real site, built from the stored outputs, and read from disk in a browser."""

import base64
import json
import re
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

import clusterlesson as cl
from clusterlesson.classroom.checking._notebooks import without_boundaries
from clusterlesson.classroom.copies._notebook import code_cells, read_notebook, tags, title
from clusterlesson.classroom.copies._student import student_version
from clusterlesson.cli import main
from clusterlesson.course import COURSE

pytestmark = pytest.mark.slow

PATHS = COURSE.course_paths()
LESSONS = [f"{path.stem}.html" for path in COURSE.lesson_paths()]
PAGES = [f"{path.stem}.html" for path in PATHS] + ["api.html", "index.html", "search.html?q=k"]
PHONE = {"width": 390, "height": 844}

RAW_FORMULAS = r"""texts => texts.flatMap(text => {
    const copy = text.cloneNode(true);
    copy.querySelectorAll("code, pre").forEach(code => code.remove());
    return copy.textContent.match(/\\[a-zA-Z]+|\$[^\s\d]/g) ?? [];
})"""
BAD_FIGURES = """images => images.filter(image =>
    !image.naturalWidth || !image.alt || image.alt.startsWith("No description")).length"""
UNFOLD = "() => document.querySelectorAll('details').forEach(part => part.open = true)"
CUT_WITH_NO_SIGN = """parts => parts.filter(part => {
    const style = getComputedStyle(part);
    const cut = style.overflowX !== "visible" && part.scrollWidth > part.clientWidth + 1;
    return cut && !(style.overflowX === "auto" && style.backgroundImage.includes("gradient"));
}).map(part => part.outerHTML.slice(0, 200))"""
WRAPPED_COLUMNS = r"""blocks => blocks.filter(block => {
    const lines = block.textContent.replace(/\n$/, "").split("\n").length;
    const range = document.createRange();
    range.selectNodeContents(block);
    const tops = new Set([...range.getClientRects()].map(box => Math.round(box.top)));
    return /\S  +\S/.test(block.textContent) && tops.size > lines;
}).map(block => block.textContent)"""
# For each text, WCAG's ratio between its colour and the nearest background behind it.
LEAST_CONTRAST = r"""() => {
    const light = colour => colour.match(/[\d.]+/g).slice(0, 3).map(v => v / 255)
        .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
        .reduce((sum, v, at) => sum + v * [0.2126, 0.7152, 0.0722][at], 0.05);
    const behind = part => {
        const colour = getComputedStyle(part).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? behind(part.parentElement) : colour;
    };
    const hasText = part => [...part.childNodes].some(n => n.nodeType === 3 && n.data.trim());
    const parts = [...document.body.querySelectorAll(":not(script, style)")].filter(hasText);
    return parts.map(part => {
        const ratio = light(getComputedStyle(part).color) / light(behind(part));
        return [Math.max(ratio, 1 / ratio), part.outerHTML.slice(0, 200)];
    }).sort((a, b) => a[0] - b[0])[0];
}"""
# The text and figures that do not lie whole on one slide, or that are too small for a projector.
UNREADABLE_ON_SLIDES = """main => {
    const stage = main.getBoundingClientRect();
    const faults = [];
    const look = (part, boxes, text) => {
        for (const box of boxes) {
            const left = (box.left + main.scrollLeft) % innerWidth;
            const across = left >= stage.left - 1 && left + box.width <= stage.right + 1;
            const down = box.top >= 0 && box.bottom <= stage.bottom + 1;
            if (box.width && !(across && down)) faults.push(`cut off: ${text}`);
        }
        const size = parseFloat(getComputedStyle(part.closest("math") ?? part).fontSize);
        if (size < 18 && !part.closest("figure")) faults.push(`${size} px: ${text}`);
    };
    const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode, range = new Range();
        range.selectNode(text);
        if (text.data.trim() && text.parentElement.checkVisibility())
            look(text.parentElement, range.getClientRects(), text.data);
    }
    main.querySelectorAll("img").forEach(image => look(image, image.getClientRects(), image.alt));
    if (stage.right > innerWidth || stage.bottom > innerHeight) faults.push("the slide itself");
    return faults;
}"""
# Questions that share a slide with their answer, and printed results that are parted from the
# figure that they lead up to.
ON_THE_WRONG_SLIDE = """main => {
    const slides = part => [...part.getClientRects()].map(box => Math.floor(box.left / innerWidth));
    const givenAway = [...main.querySelectorAll(".quiz, .puzzle")].filter(question =>
        slides(question.lastElementChild).at(-1) === slides(question.nextElementSibling)[0]);
    const parted = [...main.querySelectorAll(".output > figure ~ pre:has(+ figure)")].filter(text =>
        slides(text)[0] !== slides(text.nextElementSibling.querySelector("img"))[0]);
    return [...givenAway, ...parted].map(part => part.textContent);
}"""


def readable(folder):
    """Every text that can be got out of a site: pages, the search's index and the notebooks."""
    texts = []
    for path in folder.iterdir():
        soup = BeautifulSoup(path.read_bytes(), "html.parser")
        texts += [
            soup.text,
            *(s["text"] for i in soup("script", id=True) for s in json.loads(i.string)),
        ]
        for link in soup.select("a[download]"):
            notebook = json.loads(base64.b64decode(link["href"].partition(",")[2]))
            texts += ["".join(cell["source"]) for cell in notebook["cells"]]
    return " ".join(" ".join(texts).split())


def test_only_the_complete_site_holds_the_solutions(site, tmp_path):
    assert main(["run", "glossary", "--no-solutions", "--out", str(tmp_path)]) == 0
    complete, blank = readable(site), readable(tmp_path)
    for path in PATHS:
        for cell in read_notebook(path).cells:
            if "solution" in tags(cell):
                for answer in re.findall(r"(?s)# BEGIN SOLUTION(.*?)# END SOLUTION", cell.source):
                    assert " ".join(answer.split()) in complete
                    assert " ".join(answer.split()) not in blank


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_the_page_reads_offline_and_offers_its_notebook(path, visit):
    lesson = read_notebook(path)
    page = visit("index.html")
    page.locator("main").get_by_role("link", name=title(lesson)).click()
    page.wait_for_url(f"**/{path.stem}.html")
    assert page.title() == title(lesson)
    assert page.locator("img").evaluate_all(BAD_FIGURES) == 0
    assert page.locator(".text").evaluate_all(RAW_FORMULAS) == []
    solutions = [cell.source for cell in lesson.cells if "solution" in tags(cell)]
    folded = page.locator(".stub + details.solution:not([open]) .highlight").all_text_contents()
    assert [text.strip() for text in folded] == list(map(without_boundaries, solutions))
    assert not re.search("Passed|Saved", " ".join(page.locator(".output").all_text_contents()))

    page.locator("#contents .h2 a").last.click()
    assert page.locator("h2:target").bounding_box()["y"] < page.viewport_size["height"]
    if code_cells(lesson):
        with page.expect_download() as started:
            page.get_by_role("link", name="Download the notebook").click()
        assert started.value.suggested_filename == path.name
        assert read_notebook(started.value.path()).cells == student_version(lesson, "").cells


def test_every_link_within_the_site_leads_somewhere(site):
    pages = {path.name: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.iterdir()}
    places = {f"{name}#" for name in pages}
    places |= {unquote(f"{name}#{tag['id']}") for name in pages for tag in pages[name](id=True)}
    links = [
        (link["href"].partition("#")[0] or name) + "#" + link["href"].partition("#")[2]
        for name in pages
        for link in pages[name].select("a[href]")
        if not re.match("https?:|data:", link["href"])
    ]
    assert sorted(set(map(unquote, links)) - places) == []


def test_the_reference_gives_public_names_with_their_modules(site):
    page = BeautifulSoup((site / "api.html").read_bytes(), "html.parser")
    names = {f"cl.{name}" for name in cl.__all__} | {f"cl.plots.{n}" for n in cl.plots.__all__}
    assert names - {heading.text for heading in page.select("h3 code")} == set()
    assert "cl.purity(labels_true, labels_pred, *, noise='auto')" in page.text
    assert page.select("main math, main blockquote") == []  # no docstring was taken for markup


def found(page, query):
    """Where the results of a query lead, best first."""
    page.get_by_role("searchbox").fill(query)
    return page.locator("#results a").evaluate_all("all => all.map(a => a.getAttribute('href'))")


def test_a_search_from_a_lesson_leads_to_the_section(visit):
    page = visit("06_choosing_k.html")
    page.get_by_role("searchbox").fill("Hungarian ALGORITHM")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    assert page.locator("#results mark").first.inner_text() == "Hungarian"
    page.locator("#results li:nth-child(-n + 3) a[href^='04_']").first.click()
    page.wait_for_url("**/04_*")
    assert page.locator(":target").is_visible()


def test_the_search_finds_what_people_type(visit):
    page = visit("search.html")
    for query in ["compare", "cl.compare", "compare()", "`cl.compare()`", "clusterlesson.compare"]:
        assert found(page, query)[0] == "api.html#cl.compare", query
    assert found(page, "match_clusters")[0] == "api.html#cl.match_clusters"
    assert found(page, "plots.comparison")[0] == "api.html#cl.plots.comparison"
    assert found(page, "internal validation")[0].startswith("glossary")
    phrase = found(page, '"Hungarian algorithm"')
    assert phrase and set(phrase) <= set(found(page, "algorithm Hungarian"))
    assert found(page, "“Hungarian algorithm”") == phrase
    assert found(page, '"algorithm Hungarian"') == []
    for typed, written in {"DBSCAN": "HDBSCAN", "standardize": "standardise"}.items():
        assert set() < set(found(page, written)) <= set(found(page, typed))
    assert found(page, "aria") == [] != found(page, "variance")


def test_back_shows_a_query_with_its_own_results(visit):
    from playwright.sync_api import expect

    page = visit("search.html?q=silhouette")
    box, results = page.get_by_role("searchbox"), page.locator("#results")
    first = results.text_content()
    box.clear()
    box.press_sequentially("purity")
    box.press("Enter")
    second = results.text_content()
    assert first != second
    results.get_by_role("link").first.click()
    page.locator(":target").wait_for()
    for query, text in [("purity", second), ("silhouette", first)]:
        page.go_back()
        expect(box).to_have_value(query)
        expect(page.get_by_role("status")).to_contain_text(query)
        assert results.text_content() == text


def test_a_query_stays_text(visit):
    page = visit("search.html")
    query = "<img src=x> (*\\"
    page.get_by_role("searchbox").fill(query)
    assert page.get_by_role("status").inner_text() == f"No sections hold “{query}”."
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_legible_in_both_themes_and_scrolls_what_is_too_wide(visit, name):
    page = visit(name)
    page.evaluate(UNFOLD)
    for theme, width in [("light", 1280), ("dark", PHONE["width"])]:
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({**PHONE, "width": width})
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(re.findall(r"\d+", paper)[0]) < 128) == (theme == "dark")
        ratio, text = page.evaluate(LEAST_CONTRAST)
        assert ratio >= 4.5, text
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("main *").evaluate_all(CUT_WITH_NO_SIGN) == []
        assert page.locator(".output pre").evaluate_all(WRAPPED_COLUMNS) == []


def test_on_a_phone_a_tap_enlarges_a_figure(visit, page):
    page.set_viewport_size(PHONE)
    figures = visit(LESSONS[0]).locator(".output img").all()
    assert figures
    for figure in figures:
        assert figure.bounding_box()["width"] < PHONE["width"]
        figure.click()
        assert figure.bounding_box()["width"] == int(figure.get_attribute("width"))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize("name", LESSONS)
def test_every_slide_can_be_read_on_a_projector(visit, name):
    slides = visit(f"{name}#slide-1").locator(".presenting main")
    assert slides.evaluate(UNREADABLE_ON_SLIDES) == []
    assert slides.evaluate(ON_THE_WRONG_SLIDE) == []
    slides.evaluate(UNFOLD)
    assert slides.evaluate(UNREADABLE_ON_SLIDES) == []


def test_a_teacher_presents_a_lesson(visit):
    from playwright.sync_api import expect

    page = visit(LESSONS[0])
    counter = page.locator("#controls output")
    page.get_by_role("button", name="Present").click()
    expect(counter).to_have_text(re.compile(r"^1 / \d\d"))
    for key, number in [("Space", 2), ("PageDown", 3), ("ArrowLeft", 2)]:
        page.keyboard.press(key)
        expect(counter).to_have_text(re.compile(f"^{number} /"))
    expect(page.locator("h1")).not_to_be_in_viewport()

    quiz = page.locator(".quiz").first
    quiz.locator("summary").last.focus()
    page.keyboard.press("Enter")
    expect(quiz.locator("blockquote").last).to_be_in_viewport(ratio=1)
    answer = page.locator(".quiz + * > *").first
    expect(answer).not_to_be_in_viewport()
    page.keyboard.press("Space")
    expect(answer).to_be_in_viewport()

    last = page.locator("h2").last
    page.get_by_label("Section").select_option(last.text_content().removesuffix("#"))
    slide = counter.text_content()
    page.set_viewport_size({"width": 1024, "height": 768})
    page.reload()
    expect(counter).to_have_text(slide)
    expect(last).to_be_in_viewport(ratio=0.999)
    page.keyboard.press("Escape")
    expect(counter).to_be_hidden()
    expect(last).to_be_in_viewport()


def test_what_was_opened_on_the_page_is_closed_for_the_class(visit):
    page = visit(LESSONS[0])
    page.locator(".quiz summary").last.click()
    page.locator(".solution > summary").first.click()
    assert page.locator("details[open]").count() == 2
    page.get_by_role("button", name="Present").click()
    page.locator(".presenting").wait_for()
    page.keyboard.press("Space")
    assert page.locator("details[open]").count() == 0
    assert page.locator("#controls output").text_content().startswith("2 /")


def test_tab_goes_round_one_slide_and_its_controls(visit):
    page = visit(f"{LESSONS[0]}#slide-1")
    counter = page.locator("#controls output")
    options = page.locator(".quiz").nth(1).locator("summary")
    options.last.focus()
    for key in ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"]:
        page.keyboard.press(key)
    slide, visited = counter.text_content(), []
    for key in ["Tab"] * 12 + ["Shift+Tab"] * 12:
        page.keyboard.press(key)
        assert counter.text_content() == slide
        visited.append(page.evaluate("document.activeElement.textContent"))
    assert visited[:3] == options.all_text_contents()
    assert "Close" in visited[:12] and visited[12:23] == visited[10::-1]
