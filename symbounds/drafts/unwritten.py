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
    ("weights", r"(sums?|adds?)( up)? to (one|1)|convex combination|simplex", {"sum", "dot"}),
    ("symmetry", r"symmetric|commut", {"matmul"}),
]
_PATTERNS = [(name, re.compile(words), ops) for name, words, ops in _PROPERTIES]
_LABELS = re.compile(r"perceptron|binary (label|classif)|labels are (binary|signs)")
_SUPPOSES = re.compile(r"\b(assum\w+|suppose|throughout|without loss|we (normali|cent|scale))")
_BREAK = re.compile(r"[.;] ")


def properties_in(prose: str, lasting: bool = False) -> set[str]:
    """Of its last sentences; or, if they are to be ``lasting``, of all that suppose something."""
    sentences = _BREAK.split(" ".join(prose.lower().split()))
    sentences = list(filter(_SUPPOSES.search, sentences)) if lasting else sentences[-3:]
    bare = [sentence for sentence in sentences if "$" not in sentence]
    found = {name for name, words, _ in _PATTERNS if any(map(words.search, bare))}
    return found | ({"labels"} if any(map(_LABELS.search, sentences)) else set())


def hedges_for(claim: Term, properties: set[str]) -> list[str]:
    own = {part.op for part in claim.walk()}
    found = [name for name, _, ops in _PATTERNS if name in properties and ops & own]
    is_labelled = "labels" in properties and "y" in claim.names and claim.op == "eq"
    return [*(f"the text speaks of {name}" for name in found), *["y may be a label"] * is_labelled]
