"""A sentence with no formula may give a step all that it needs: "the labels are binary"."""

import re

from symbounds.kernel.terms import Term

_OF_LENGTHS = {"vector_norm", "dot"}
# What is spoken of, its words, and the operations of the steps that it may bear on.
_PROPERTIES = [
    (
        "unit length",
        r"unit[- ](length|norm|sphere|vector)|normali[sz]ed?\b|norm one",
        {*_OF_LENGTHS, "sum"},
    ),
    ("orthogonality", r"orthogonal|orthonormal|perpendicular", {*_OF_LENGTHS, "sum", "matmul"}),
    (
        "terms that vanish",
        r"(cross|mixed|middle)[- ]terms? (\w+ )?(vanish|zero|disappear|drop)|uncorrelated"
        r"|martingale difference|zero[- ]mean|mean[- ]zero|\bcent(re|er)e?d?\b|unbiased",
        {"expect", "sum", "variance", *_OF_LENGTHS},
    ),
    (
        "weights",
        r"(sums?|adds?)( up)? to (one|1)|convex combination|simplex",
        {"sum", "dot"},
    ),
    ("an order", r"\bsorted\b|(in|de)creasing order|\bare ordered", {"abs", "max", "min"}),
    ("monotonicity", r"never (in|de)crease|(is|are|and) (non-?)?(in|de)creasing", {"abs", "max"}),
    ("symmetry", r"symmetric|commut", {"matmul"}),
]
_PATTERNS = [(name, re.compile(words), ops) for name, words, ops in _PROPERTIES]
_LABELS = re.compile(
    r"perceptron|binary (label|classif)|labels are (binary|signs)|are (\w+ )?indicators"
)
_INDICATOR = re.compile(r"\$ (be|is|denotes?) (the|an) indicator")
_A_CASE = re.compile(r"\bcase\b.*\$ (exceeds|is (\w+ than|at (most|least)|above|below)) ")
_ROUGHLY = re.compile(r"(ignor|suppress|omit)\w* (\w+ ){0,2}constants")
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
    bare = [sentence for sentence in sentences if "$" not in sentence]
    found = {name for name, words, _ in _PATTERNS if any(map(words.search, bare))}
    found |= {"constants"} if any(map(_ROUGHLY.search, bare)) else set()
    found |= {"indicator"} if any(map(_INDICATOR.search, sentences)) else set()
    found |= {"case"} if any(map(_A_CASE.search, sentences)) else set()
    return found | ({"labels"} if any(map(_LABELS.search, sentences)) else set())


def conditions_in(reason: str) -> list[str]:
    """As "since the exponent is at most one": a reason that compares sizes with no formula."""
    clauses = (clause.strip(" (),") for clause in re.split(r"[,|]", reason) if "$" not in clause)
    clauses = (clause for clause in clauses if not _LEADS_ON.search(clause))
    return [f"the text says {c[:80]}, which was not read" for c in clauses if _COMPARES.search(c)]


def hedges_for(claim: Term, properties: set[str]) -> list[str]:
    own = {part.op for part in claim.walk()}
    found = [name for name, _, ops in _PATTERNS if name in properties and ops & own]
    is_labelled = "labels" in properties and "y" in claim.names and claim.op == "eq"
    hedges = [f"the text speaks of {name}" for name in found] + ["y may be a label"] * is_labelled
    if "indicator" in properties and claim.op == "eq" and "pow" in own:
        hedges.append("an indicator is its own square")
    if "case" in properties and not own.isdisjoint(("min", "max", "abs")):
        hedges.append("the case at hand may settle which branch is taken")
    return hedges + ["it may be meant only up to constants"] * ("constants" in properties)
