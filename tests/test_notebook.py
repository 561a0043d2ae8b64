"""What figures, source code, sliders and warnings put on a notebook's page."""

import io
import warnings

import matplotlib.pyplot as plt
import pytest

from clusterlesson import notebook


@pytest.fixture
def page(monkeypatch):
    """Each output, as (data, metadata)."""
    outputs = []

    def display(data, *, raw, metadata=None):
        assert raw
        outputs.append((data, metadata))

    monkeypatch.setattr(notebook, "display", display)
    monkeypatch.setattr(notebook, "get_ipython", object)
    return outputs


def swatch(colour):
    return plt.figure(figsize=(2, 1), facecolor="black").add_subplot(facecolor=colour)


def pixels(png):
    return plt.imread(io.BytesIO(png), format="png")


@pytest.mark.parametrize("whole_figure", [False, True])
def test_show_gives_one_png_on_white_with_its_alt_text(page, whole_figure):
    ax = swatch("red")
    notebook.show(ax.figure if whole_figure else ax, "A red box")
    (data, metadata), _ = page
    image = pixels(data["image/png"])
    assert image.shape == (120, 240, 4)
    assert (image[60, 120].tolist(), image[0, 0].tolist()) == ([1, 0, 0, 1], [1, 1, 1, 1])
    assert metadata == {"image/png": {"alt": "A red box", "width": 176}}
    assert data["text/plain"] == "<Figure: A red box>"
    assert b"Matplotlib" not in data["image/png"]  # or each upgrade would change stored images
    assert not plt.fignum_exists(ax.figure.number)  # or Jupyter would show it a second time


def test_the_description_follows_the_figure_as_a_caption_and_stays_text(page):
    notebook.show(swatch("red"), "a <b> & c")
    assert page[1][0] == {
        "text/html": '<p class="caption"><b>Figure.</b> a &lt;b&gt; &amp; c</p>',
        "text/plain": "Figure. a <b> & c",
    }


def test_a_script_gets_the_caption_and_not_the_bytes_of_an_image(capsys, monkeypatch):
    monkeypatch.setattr(notebook, "get_ipython", lambda: None)
    ax = swatch("red")
    notebook.show(ax, "A red box")
    assert capsys.readouterr().out == "Figure. A red box\n"
    assert not plt.fignum_exists(ax.figure.number)


def double(x):
    return 2 * x  # twice


def test_show_source_gives_the_code_as_written(page):
    notebook.show_source(double)
    code = "def double(x):\n    return 2 * x  # twice\n"
    assert page == [({"text/markdown": f"```python\n{code}```", "text/plain": code}, None)]


def test_moving_the_slider_changes_the_image_and_draws_each_step_once():
    drawn, figures = [], plt.get_fignums()

    def draw(colour):
        drawn.append(colour)
        return swatch(colour)

    control, image = notebook.slider(draw, iter(["red", "lime", "blue"])).children
    assert (control.min, control.max) == (0, 2)
    seen = []
    for control.value in (0, 2, 0):
        seen.append(pixels(image.value)[60, 120, :3].tolist())
    assert seen == [[1, 0, 0], [0, 0, 1], [1, 0, 0]]
    assert drawn == ["red", "blue"]
    assert plt.get_fignums() == figures


def test_a_stored_slider_says_how_to_get_it_back():
    assert "Run this cell" in notebook.slider(swatch, ["red"])._repr_mimebundle_()["text/plain"]


def test_a_slider_with_no_steps_is_refused():
    with pytest.raises(ValueError, match="at least one step"):
        notebook.slider(swatch, [])


def test_warnings_are_plain_notes_each_time_and_only_within_the_block(capsys):
    with warnings.catch_warnings(record=True, action="default") as caught:
        with notebook.print_warnings():
            for _ in range(2):
                warnings.warn("3 rows are empty.", stacklevel=1)
        warnings.warn("afterwards", stacklevel=1)
    assert capsys.readouterr() == ("Note: 3 rows are empty.\n" * 2, "")
    assert [str(warning.message) for warning in caught] == ["afterwards"]


def test_a_claim_that_fails_a_student_is_a_note_and_the_cell_goes_on(capsys, monkeypatch):
    monkeypatch.delenv("CLUSTERLESSON_STRICT")
    sizes = {"a": 1}
    with notebook.as_the_text_says():
        assert sizes["a"] == 1
    assert capsys.readouterr().out == ""
    for key in "ab":  # one is false, and the other cannot be worked out
        with notebook.as_the_text_says():
            assert double(sizes[key]) == 3
        note, line = capsys.readouterr().out.splitlines()
        assert note.startswith("Note: ") and line == "    assert double(sizes[key]) == 3"


def test_under_the_tests_a_claim_that_fails_is_an_error():
    with pytest.raises(AssertionError), notebook.as_the_text_says():
        assert double(1) == 3
