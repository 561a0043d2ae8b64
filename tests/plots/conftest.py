"""Draw in the lessons' style, and leave neither that style nor a figure behind."""

import io
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import pytest

from clusterlesson.notebook import use_style


@pytest.fixture(autouse=True)
def lesson_style():
    with plt.rc_context():
        use_style()
        yield
    plt.close("all")


@pytest.fixture
def saved_text():
    """The saved figure as SVG, in which plain text stays whole and mathematics does not."""

    def saved_text(figure):
        with plt.rc_context({"svg.fonttype": "none"}):
            figure.savefig(svg := io.StringIO(), format="svg")
        return {text.text for text in ElementTree.fromstring(svg.getvalue()).findall(".//{*}text")}

    return saved_text
