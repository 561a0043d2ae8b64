"""Take out of a document what its reader would not count as words."""

import html
import re

_MARKUP = re.compile(
    r"""(?isx)
      <!--.*?--> | <!doctype[^<>]*+>
    | <(script|style)\b[^<>]*+>.*?</\1>
    | </?[a-z][a-z\d:-]*+ (?: \s*+/? | \s[^<>=]*+=[^<>]*+ ) >  # but not "a<b and c>d"
    | (?:https?://|\bwww\.) [!#-;=?-~]++  # ASCII, up to a space, a quote or an angle bracket
    """
)


def without_markup(text: str) -> str:
    """The text without HTML tags and web addresses, and with entities as their characters.

    >>> without_markup("<p class=a>Caf&eacute;<br/>at https://example.org/menu</p>").split()
    ['Café', 'at']
    >>> without_markup("if a<b and c>d")
    'if a<b and c>d'
    """
    return html.unescape(_MARKUP.sub(" ", text))
