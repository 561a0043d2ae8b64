"""Slips of one word or sign, each with the replacements that might undo it."""

import re
from collections.abc import Iterator

from ._source import Edit, Source

_AXIS = (
    "This works along the wrong axis. The axis that you name is the one that disappears: in a "
    "table, axis=0 leaves a value for each column, and axis=1 one for each row."
)
_START = (
    "A running result starts from the wrong value. A sum starts at 0, and a minimum above "
    "anything that it can meet."
)
INTEGERS = "Fractions are being cut off: they are put in an array of integers."
SIZE = "This takes the wrong size: is it rows, columns, cells or different values that count?"
_REPLACES = "`=` replaces the total at each turn, and so only the last one counts. Add to it."
_EVERY_ROW = "`:` takes every row of each column. For one cell in each row, list the rows too."
_NEW_AXIS = "The new axis is in the wrong place, so the wrong entries are paired up."
_SUMMARY = "`{}` is not the summary needed here."
_NAN = r"(\w+\.nan|float\('nan'\)|None)"
_UNEQUAL_TO_ALL = "`{}` cannot find NaN, which is unequal to anything, even NaN. Use `np.isnan`."
_ONE_EXTREME = "`{}` looks for a single extreme. It does not compare two things entry by entry."

# A pattern, what might have been meant, and the advice, in which {} is the text that was found.
COMMON = [
    (r"//", ["/"], "`//` rounds down to a whole number, and the fraction is lost."),
    (r" \^ ", [" ** "], "In Python `^` is not a power: it compares bits. A power is written `**`."),
    (rf"(!=|is not) {_NAN}", ["< __np__.inf"], _UNEQUAL_TO_ALL),  # true of any number but NaN
    (rf"(==|is) {_NAN}", ["* 0 != 0"], _UNEQUAL_TO_ALL),  # true of NaN alone
    (r" \* 2\b", [" ** 2"], "`* 2` doubles a number. It does not square it."),
    (r"\b2 \* (?=\d)", ["2 ** "], "`*` multiplies. A power is written `**`."),
    (r" = ", [" += "], _REPLACES),
    (r"\bany\b", ["all"], "`any` is satisfied by a single entry. The test must hold for all."),
    (r" or ", [" and "], "`or` lets one condition be enough, and both must hold."),
    (r"\b(arg|idx)?min", [r"\1max"], "This takes the smallest where the largest is wanted."),
    (r"\b(arg|idx)?max", [r"\1min"], "This takes the largest where the smallest is wanted."),
    (r"\b(?:arg|idx)(min|max)\b", [r"\1"], "`{}` gives a position, and the value there is wanted."),
    (r"\bmean\b", ["sum"], "This is a mean where a sum is wanted."),
    (r"\bsum\b", ["mean"], "This is a sum where a mean is wanted."),
    (r"([<>])(?= )", [r"\1="], "`{}` leaves out equality. Should a tie, or an exact 0, count?"),
    (r"<=?", [">", ">="], "The comparison `{}` is the wrong way round."),
    (r">=?", ["<", "<="], "The comparison `{}` is the wrong way round."),
    (r"==", ["!="], "The test with `==` is the wrong way round."),
    (r"!=", ["=="], "The test with `!=` is the wrong way round."),
    (r"==|!=", [">=", "<="], "`{}` is not the comparison that is needed here."),
    (r"(\[\w+) - 1\]", [r"\1 + 1]"], "This index looks at the neighbour on the wrong side."),
    (r"\btrace\b", ["diagonal"], "`trace` adds the diagonal up. You need its cells."),
    (r"\.size\b", [".sum()", ".shape[0]"], "`size` counts the cells, which is not what is wanted."),
    (r"maximize=True", [""], "This is the worst matching: negate the table or maximise, not both."),
    (r"(axis=|\b(?:sum|mean|min|max)\()-?\d\b", [r"\g<1>0", r"\g<1>1", r"\g<1>2"], _AXIS),
    (r"axis=0", ["axis=1, keepdims=True"], _AXIS),
    (r"axis=1\)\[:, (None|np.newaxis)\]", ["axis=0)"], _AXIS),
    (r"\[:-1\]|\[1:\]", ["[1:]", "[:-1]"], "This slice drops the wrong end."),
    (r"(normalize|ddof)=\w+", [r"\1=False"], "The option `{}` does not suit here."),
    (r"\*\* 2\b", ["** 0.5"], "This squares, where a root is wanted."),
    (r"\bmean\b", ["min", "max"], "This is a mean where an extreme is wanted."),
    (r"level=\d", ["level=0", "level=1"], "This takes the wrong level of the index."),
    (r"\bnot ", ["~"], "`not` cannot negate an array entry by entry, as ~ does."),
    (r"(?:\bnp\.|(?<![\w.]))(min|max)(?=\()", [r"__np__.\1imum"], _ONE_EXTREME),
    (r"\bnp\.(zeros|empty|full)", [r"1.0 * \g<0>"], INTEGERS),
    (r"\bnp\.zeros", ["__np__.inf * __np__.ones"], _START),
    (r"(np\.full\(.*, |= )\d[\d.e+* ]*(?=[)\n])", [r"\1__np__.inf", r"\g<1>0"], _START),
    (r"\]\[", [", "], "[a][b] picks rows twice. For cells, both go in one pair of brackets."),
    (r"\[[:, ]*(None|np.newaxis)[:, ]*\]", ["[:, None]", "[None]", "[:, :, None]"], _NEW_AXIS),
    (r"\bmath\.", ["__np__."], "The functions of `math` take one number. NumPy's take an array."),
    (r"\[:, (\w+)\]", [r"[range(len(\1)), \1]"], _EVERY_ROW),
    (r"\b(min|max|mean|sum|median|count)\b", ["median", "mean", "sum"], _SUMMARY),
]

RARER = [
    (r"\bdiag(onal)?\b", ["trace"], "`{}` gives the diagonal's cells, and you need their sum."),
    (r"\ball\b", ["any"], "`all` needs every entry to agree. Here a single one is enough."),
    (r"\.(min|max)\b", [r".arg\1"], "`{}` gives a value, and its position is wanted."),
    (r"([<>])=", [r"\1"], "`{}` lets in equality. Should a tie, or an exact 0, count?"),
    (r"[<>]=?", ["==", "!="], "`{}` is not the comparison that is needed here."),
    (r"(\[\w+) \+ 1\]", [r"\1 - 1]"], "This index looks at the neighbour on the wrong side."),
    (r"\|", ["&"], "`|` lets one condition be enough, and both must hold."),
    (r"\band\b|&", ["or", "|"], "`{}` demands both conditions, and one is enough."),
    (r"\b(and|or)\b", ["&", "|"], "`{}` cannot join arrays entry by entry, as & and | do."),
    (r"&", ["and"], "`&` binds more tightly than a comparison. Each comparison needs brackets."),
    (r"\bis\b", ["=="], "`is` asks whether two things are one object, not whether they are equal."),
    (r"\bnot |~", [""], "This test is the wrong way round."),
    (r"(\w+=)(True|False)", [r"\1False", r"\1True"], "The option `{}` does not suit here."),
    (r"(?<= )(True|False)\b", ["False", "True"], "This `{}` should be the opposite."),
    (r"\bint(64|32)?\b", ["float"], "`{}` cuts the fractions off."),
    (r" / ", [" // "], "`/` always gives a float, and a whole number is needed here."),
    (r"(?<=\.shape\[)\d", ["0", "1"], SIZE),
    (r"\.size\b", [".shape[1]"], SIZE),
    (r"\.shape\b(?!\[)", [".shape[0]", ".shape[1]"], "`shape` holds a size for every axis."),
    (r"\.i?loc\b", [".loc", ".iloc"], "`loc` goes by label, `iloc` by position. Use the other."),
    (
        r"\b([\w.]+)\[(.+)\] \+= (.+)",
        [r"__np__.add.at(\1, (\2), \3)"],
        "With arrays as indices, `+=` adds only once to a cell, however often it is named.",
    ),
    (r"\b(min|max)imum\b", [r"\1"], "`{}` compares two arrays. It does not search one."),
    (r"(?<![\w.])sum(?=\()", ["__np__.sum"], "Python's own `sum` adds along the first axis only."),
    (r"(?<![\w.])(sum|min|max)(?=\()", ["len", "__np__.sum", "__np__.mean"], _SUMMARY),
    (
        r"(?<=[.'])(sum|median|std|var|count|size|prod|first|last|cumsum|nunique)(?=[('])",
        ["sum", "mean", "median", "min", "max", "var", "std"],
        _SUMMARY,
    ),
    (r"\.T\b", [""], "This transpose puts rows where columns should be."),
    (r"\[:, (?=\w)", ["["], "This picks columns where rows are wanted."),
    (r", ord=\w+", [""], "The option `ord` changes what this function computes. Is it wanted?"),
    (r"(, )?axis=-?\d", [""], "An axis is given, but this should take in the whole array."),
    (r"\[[:, ]*(None|np.newaxis)[:, ]*\]", [""], _NEW_AXIS),
    (r"\((-1, 1|1, -1)\)", ["(-1, 1)", "(1, -1)"], _NEW_AXIS),
    (r"-?\b(np\.inf\b|float\('-?inf'\))", ["0", "__np__.inf", "-__np__.inf"], _START),
    (r"\bnp\.(ones|empty)", ["__np__.zeros", "__np__.inf * __np__.ones"], _START),
    (r"(?<= = )\d+$|(?<= = \[)\d+(?=\])", ["0", "1", "__np__.inf", "-__np__.inf"], _START),
    (r"(?<=\[)0(\.0)?(?= for )", ["__np__.inf"], _START),
    (r"[-+*/]=", ["="], "`{}` builds on the old value, which should be replaced."),
    (r"[-+*/]=", ["+=", "-=", "*=", "/="], "`{}` is not the operation that is needed here."),
    (r"(?<=[ (])-(?=[\w(])", [""], "A minus sign turns this the wrong way round."),
]


def swaps(table: list[tuple[str, list[str], str]], source: Source) -> Iterator[Edit]:
    body_start = source.text.index("\n")
    for pattern, meant, advice in table:
        for found in re.compile(pattern, re.M).finditer(source.text, body_start):
            for text in map(found.expand, meant):
                if text != found[0]:
                    yield Edit(source, *found.span(), text, advice.format(found[0]), found.start())
