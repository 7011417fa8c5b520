"""A sentence with no formula may give a step all that it needs: "the labels are binary"."""

import re
from typing import NamedTuple

from symbounds.kernel.terms import Term


class _Property(NamedTuple):
    hedge: str
    words: str
    operations: str  # a step that it may bear on has one of these; with none, any step
    is_of_equations: bool = False
    beside_formulas: bool = False  # its sentence may have one, and the words still go unread
    letter: str = ""  # that the step must have

    def bears_on(self, claim: Term) -> bool:
        own = (part.op for part in claim.walk())
        return (
            (not self.operations or not set(self.operations.split()).isdisjoint(own))
            and (claim.op == "eq" or not self.is_of_equations)
            and (not self.letter or self.letter in claim.names)
        )


_SPEAKS = "the text speaks of "
_PROPERTIES = [
    _Property(
        _SPEAKS + "unit length",
        r"unit[- ](length|norm|sphere|vector)|normali[sz]ed?\b|norm one",
        "vector_norm dot sum",
    ),
    _Property(
        _SPEAKS + "orthogonality",
        "orthogonal|orthonormal|perpendicular",
        "vector_norm dot sum matmul",
    ),
    _Property(
        _SPEAKS + "Gram-Schmidt", r"gram\W+schmidt", "vector_norm dot matmul", beside_formulas=True
    ),
    _Property(
        _SPEAKS + "terms that vanish",
        r"(cross|mixed|middle)[- ]terms? (\w+ )?(vanish|zero|disappear|drop)|uncorrelated"
        r"|martingale difference|zero[- ]mean|mean[- ]zero|\bcent(re|er)e?d?\b|unbiased",
        "expect sum variance vector_norm dot",
    ),
    _Property(
        _SPEAKS + "weights", r"(sums?|adds?)( up)? to (one|1)|convex combination|simplex", "sum dot"
    ),
    _Property(
        _SPEAKS + "an order", r"\bsorted\b|(in|de)creasing order|\bare ordered", "abs max min"
    ),
    _Property(
        _SPEAKS + "monotonicity",
        r"never (in|de)crease|(is|are|and) (non-?)?(in|de)creasing",
        "abs max",
    ),
    _Property(_SPEAKS + "signs", "plus or minus one|hypercube|are (random )?signs", "abs pow"),
    _Property(_SPEAKS + "symmetry", "symmetric|commut", "matmul"),
    _Property(
        "y may be a label",
        r"perceptron|binary (label|classif)|labels are (binary|signs)|are (\w+ )?indicators",
        "",
        is_of_equations=True,
        beside_formulas=True,
        letter="y",
    ),
    _Property(
        "an indicator is its own square",
        r"\$ (be|is|denotes?) (the|an) indicator",
        "pow",
        is_of_equations=True,
        beside_formulas=True,
    ),
    _Property(
        "the case at hand may settle which branch is taken",
        r"\bcase\b.*\$ (exceeds|is (\w+ than|at (most|least)|above|below)) ",
        "min max abs",
        beside_formulas=True,
    ),
    _Property(
        "it may be meant only up to constants", r"(ignor|suppress|omit)\w* (\w+ ){0,2}constants", ""
    ),
]
_SUPPOSES = re.compile(r"\b(assum\w+|suppose|throughout|without loss|we (normali|cent|scale))")
_COMPARES = re.compile(
    r"\b(is|are) (no |not )?(at (most|least)|(small|larg|great|bigg)er|less|more|below|above)\b"
    r"|\bexceeds?\b"
)
_LEADS_ON = re.compile(r"\b(is|are) at (most|least)\s*$")  # to the display, which is the bound
_LIFE = 6  # displays
_BREAK = re.compile(r"[.;] ")


class Properties:
    def __init__(self) -> None:
        self.supposed: dict[str, int] = {}  # each with the display that it was last said before

    def at(self, lead_in: str, display: int) -> set[str]:
        """Those of its last sentences, and those that were supposed a few displays ago."""
        sentences = _BREAK.split(" ".join(lead_in.lower().split()))
        self.supposed |= dict.fromkeys(_in(list(filter(_SUPPOSES.search, sentences))), display)
        standing = {name for name, since in self.supposed.items() if display - since < _LIFE}
        return standing | _in(sentences[-3:])


def _in(sentences: list[str]) -> set[str]:
    return {
        each.hedge
        for each in _PROPERTIES
        for sentence in sentences
        if (each.beside_formulas or "$" not in sentence) and re.search(each.words, sentence)
    }


def conditions_in(reason: str) -> list[str]:
    """As "since the exponent is at most one": a reason that compares sizes with no formula."""
    clauses = (clause.strip(" (),") for clause in re.split(r"[,|]", reason) if "$" not in clause)
    clauses = (clause for clause in clauses if not _LEADS_ON.search(clause))
    return [f"the text says {c[:80]}, which was not read" for c in clauses if _COMPARES.search(c)]


def hedges_for(claim: Term, properties: set[str]) -> list[str]:
    return [each.hedge for each in _PROPERTIES if each.hedge in properties and each.bears_on(claim)]
