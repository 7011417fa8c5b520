"""Passages and whole documents, in either style."""

import zlib
from collections.abc import Collection, Mapping, Sequence

from symbounds.chain.records import CheckedChain, CheckedResult
from symbounds.display import outline
from symbounds.display.latex.displays import Typesetter, block
from symbounds.display.latex.listing import ListingWriter
from symbounds.display.latex.paper import PaperWriter
from symbounds.display.outline import Checked
from symbounds.display.sources import with_prose_set
from symbounds.kernel.verdict import Verdict

ARTICLE_WIDTH, STANDALONE_WIDTH = 345, 440  # in points
STYLES = ("paper", "listing")
_PREAMBLE = r"""\documentclass{article}
\usepackage[textwidth=%gpt,vmargin=1in]{geometry}
\usepackage{amsmath,amssymb,amsthm,booktabs,graphicx}
\theoremstyle{definition}
\newtheorem{theorem}{Theorem}
\allowdisplaybreaks
\emergencystretch=3em"""


def document(passages: Sequence[str], preamble: str = "", width: float = STANDALONE_WIDTH) -> str:
    head = block(_PREAMBLE % width, preamble.strip(), r"\begin{document}")
    return "\n\n".join([head, *passages, "\\end{document}\n"])


def passage(
    thing: Checked,
    macros: Mapping[str, str] | None = None,
    width: float = ARTICLE_WIDTH,
    label: str | None = None,
    style: str = "paper",
    beside: Collection[str] = (),
) -> str:
    """``beside`` holds the ids of the results in the same document, which can be referred to."""
    if label is None and isinstance(thing, CheckedResult):
        label = thing.statement.id
    if not label:  # two chains in one paper must not share their labels
        label = f"chain-{zlib.crc32(str(list(outline.terms_of(thing))).encode()):08x}"
    typesetter = Typesetter(outline.terms_of(thing), macros, width / 10)
    writer: ListingWriter | PaperWriter
    if style == "listing":
        writer = ListingWriter(typesetter, label)
    else:
        writer = PaperWriter(typesetter, label, thing, beside)
        thing = with_prose_set(thing, typesetter.printer.notation, in_paper=True)
    if isinstance(thing, Verdict):
        return writer.claim(outline.of_verdict(thing))
    if isinstance(thing, CheckedChain):
        return writer.chain(outline.of_chain(thing))
    return writer.result(outline.of_result(thing))
