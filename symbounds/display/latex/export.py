"""``symbounds.latex``."""

import re
from collections.abc import Collection, Mapping

from symbounds.chain.checkable import Checkable
from symbounds.chain.records import CheckedChain, CheckedResult
from symbounds.display.latex.displays import Typesetter
from symbounds.display.latex.documents import (
    ARTICLE_WIDTH,
    STANDALONE_WIDTH,
    STYLES,
    document,
    passage,
)
from symbounds.display.latex.source import Source
from symbounds.display.outline import Checked
from symbounds.errors import InputError, at_place, quoted
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Verdict
from symbounds.syntax.inputs import linear_names, to_flag, to_names, to_term
from symbounds.syntax.latex.write import formula
from symbounds.syntax.latex.write.names import GREEK

_ID = re.compile(r"[A-Za-z]\w*(\.[A-Za-z]\w*)+|[A-Za-z]\w{3,}")
_WIDTHS = (200, 10_000)


def latex(
    thing: object,
    *,
    macros: Mapping[str, str] | None = None,
    standalone: bool = False,
    preamble: str = "",
    width: float | None = None,
    label: str | None = None,
    style: str = "paper",
    functions: Collection[str] = (),
    vectors: Collection[str] = (),
    matrices: Collection[str] = (),
) -> str:
    r"""LaTeX for a formula, a verdict, a chain, a result or a catalogue id.

    A formula comes out bare, for math mode; the others as passages for the body of a paper.
    ``macros`` maps names to your own LaTeX, as in ``{"eps": r"\eps"}``. ``standalone`` gives a
    whole document, with ``preamble`` added to its own. Rows are broken to fit a text ``width``
    in points; given one, a formula comes out as a display. ``label`` starts each \label.
    ``style="listing"`` lists the hypotheses by name, and keeps the checker's step numbers.
    ``functions``, ``vectors`` and ``matrices`` declare the names of a formula given as text.
    """
    if not isinstance(preamble, str) or not isinstance(label, str | None):
        raise InputError("preamble and label must be text")
    if not isinstance(style, str) or style not in STYLES:
        raise InputError(f"the style must be {' or '.join(map(repr, STYLES))}, not {quoted(style)}")
    standalone, functions = to_flag(standalone, "standalone"), to_names(functions, "functions")
    if preamble and not standalone:
        raise InputError("a preamble is only for a standalone document")
    points = text_width(width, standalone)
    with at_place("the thing to write"):
        subject = checked(thing, functions, *linear_names(vectors, matrices))
    if not isinstance(subject, Term):
        text = passage(subject, macros, points, label, style)
    elif standalone or width is not None:
        text = Typesetter([subject], macros, points / 10).display([subject])
    else:
        text = formula(subject, macros)
    return Source(document([text], preamble, points) if standalone else text)


def text_width(width: object, standalone: bool) -> float:
    if width is None:
        return STANDALONE_WIDTH if standalone else ARTICLE_WIDTH
    least, most = _WIDTHS[0], 560 if standalone else _WIDTHS[1]
    if not isinstance(width, int | float) or not least <= width <= most:
        raise InputError(f"the width must be from {least} to {most:,} points, not {quoted(width)}")
    return width


def checked(
    thing: object,
    functions: Collection[str] = (),
    vectors: Collection[str] = (),
    matrices: Collection[str] = (),
) -> Term | Checked:
    """A term, or the outcome of checking a chain, a result or an entry of the catalogue."""
    if isinstance(thing, str) and _ID.fullmatch(name := thing.strip()) and name not in GREEK:
        from symbounds import catalog

        if "." in name or catalog.is_id(name):
            thing = catalog.get(name)
    if isinstance(thing, Checkable):
        thing = thing.check()
    if isinstance(thing, Verdict | CheckedChain | CheckedResult):
        return thing
    return to_term(thing, functions, vectors, matrices)
