"""The conclusion. Only the search for groups decides what is called separated."""

from collections.abc import Iterator

from ._clusterings import STABLE, VERY_STABLE, independent_rows
from ._findings import Findings
from ._words import clusters_named, counted, listed, number, quoted

_FEW_ROWS = 20  # two segments of ten
_SEGMENTS = "segments: convenient slices of the data, whose borders we drew"


def headline(found: Findings) -> str:
    rows = found.rows
    subject = f"{len(rows.frame):,} {'documents' if rows.is_text else 'rows'}"
    if found.groups:
        return f"The {subject} fall into {found.groups.k} separated groups."
    if rows.has_only_categories:
        return f"The {subject} hold only categories, so they have no gaps to test."
    return f"No gap was found among the {subject}, so there are no separated groups to report."


def details(found: Findings) -> list[str]:
    """The rest of the conclusion, as short paragraphs."""
    parts = (_about_groups, _about_clusters, _about_far_values, _about_trust, _about_data)
    paragraphs = (" ".join(part(found)) for part in parts)
    return [text for text in paragraphs if text]


def _about_groups(found: Findings) -> Iterator[str]:
    if not found.groups:
        if not found.rows.has_only_categories:
            yield (
                "A gap is a thinly filled stretch between two crowds of similar rows. Groups may "
                "still exist if they overlap, or have too few rows to show one."
            )
        return
    sizes = listed(f"{size:,}" for size in found.groups.sizes)
    yield f"The groups have {sizes} rows."
    yield "A gap, where few rows lie, separates each from the others."
    if found.groups.space.scaling == "unscaled" and found.rows.settings.scaling is None:
        yield "The gaps show in the columns' own units, but not once the columns are standardised."
    if column := found.gap_column:
        name, left = quoted(column.name), column.groups_without
        if left == 1:
            yield f"The column {name} makes the gap: without it, no gap is found."
        else:
            yield f"The column {name} makes a gap: without it, {left} groups remain."
        if column.n_codes:
            yield (
                f"It holds only {column.n_codes} different whole numbers, so they may be codes, as "
                "postcodes are, and not amounts. If so, the gap means nothing: run again with "
                f"roles={ {column.name: 'category'} }."
            )


def _about_clusters(found: Findings) -> Iterator[str]:
    kept = found.kept
    others = sorted((cut for cut in found.segments if cut.k != kept.k), key=lambda cut: cut.k)
    if kept is found.groups:
        yield f"This report describes the groups as {_all_clusters(kept.k)}."
    elif found.rows.settings.k is None:
        yield f"The rows can still be cut into {_SEGMENTS}."
        yield (
            f"This report describes the most stable cut, into {kept.k} segments, as "
            f"{_all_clusters(kept.k)}."
        )
    else:
        yield f"This report describes {kept.k} clusters, because that number was asked for."
        if not found.apart:
            yield f"They are {_SEGMENTS}."
        elif len(found.apart) == kept.k:
            yield "Their borders follow the gaps."
        else:
            yield f"A gap surrounds {clusters_named(found.apart)}. We drew the other borders."
    if others:
        ks = listed((cut.k for cut in others), last="or")
        yield f"If you need another number, the report also offers {ks} segments."
    if weak := listed((cut.k for cut in others if cut.stabilities.min() < STABLE), last="or"):
        yield f"With {weak} segments, at least one has low stability, so treat it with care."


def _all_clusters(k: int) -> str:
    return "clusters 0 and 1" if k == 2 else f"clusters 0 to {k - 1}"


def _about_far_values(found: Findings) -> Iterator[str]:
    for far, clusters in found.clusters_of_far_values.items():
        yield (
            f"In {clusters_named(clusters)}, most or all rows have {number(far.value)} under "
            f"{quoted(far.column)}, which lies far from the column's other values. If it is a code "
            "for “missing”, those rows share only a missing value: run again with "
            f"{far.as_missing}."
        )


def _about_trust(found: Findings) -> Iterator[str]:
    which = clusters_named(found.unstable)
    repeat = "when we repeated the work on random halves of the rows"
    if found.kept.stabilities.min() >= VERY_STABLE:
        yield f"Every cluster is stable: it came back {repeat}."
    elif not found.unstable:
        yield f"Every cluster is at least fairly stable: it mostly came back {repeat}."
    elif found.kept is found.groups:
        if (checked := len(found.kept.sample)) < len(found.kept.labels):
            repeat = f"when we repeated the work on random halves of a sample of {checked:,} rows"
        yield f"The evidence for {which} is weaker: the gap often did not show {repeat}."
    else:
        yield f"Treat {which} with care: a random half of the rows was often cut in other places."
    if found.depends_on:
        choices = " or ".join(found.depends_on)
        yield f"Another {choices} can put more than a tenth of the rows in other clusters."
    else:
        choices = " and ".join(f"{kind}s" for kind in found.rivals.index.unique(0))
        yield f"The other {choices} that we tried gave much the same clusters."
    for name, share in found.repeated_categories.items():
        how = "exactly" if share == 1 else "nearly"
        if found.kept.space.has_categories:
            yield f"The clusters {how} repeat the column {quoted(name)}, which you already had."
        else:
            yield f"The clusters {how} match the column {quoted(name)}, which did not make them."
    if agreement := found.agreement:
        yield (
            f"The clusters agree with the {agreement.n_classes:,} known classes on "
            f"{agreement.accuracy:.0%} of the rows, where chance would give {agreement.chance:.0%}."
        )


def _about_data(found: Findings) -> Iterator[str]:
    rows = found.rows
    n_units = len(independent_rows(rows))
    if unused := len(rows.data.dropped) + int((~rows.usable).sum()):
        yield f"We set aside {counted(unused, 'other row')}: see “Rows and values”."
    if rows.group:
        yield (
            f"Rows with the same {quoted(rows.group)} count as one piece of evidence, which "
            f"leaves {n_units:,} pieces."
        )
    if not found.groups and n_units < _FEW_ROWS:
        yield "So few rows can hardly show a gap, and they make any cut look stable."
    yield from rows.cautions()
