"""Execute notebooks, and write them as a site that reads offline."""

from ._markdown import markdown_to_html as markdown_to_html
from ._run import run as run
