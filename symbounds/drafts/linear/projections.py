"""Seen from a projection, or from a minimiser over a set, no member of the set lies downhill."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from symbounds.drafts.derivatives import gradient
from symbounds.drafts.facts import Grade
from symbounds.drafts.instances import Binders, Instance
from symbounds.drafts.linear.conventions import (
    MINIMISER,
    PROJECTION,
    Conventions,
    Derived,
    key_of,
)
from symbounds.drafts.question import Premise
from symbounds.kernel.binding import substitute
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import Term, node, var
from symbounds.syntax.latex.read.names import flat_name

Site = tuple[Term, Binders]
_PROJECTION = re.compile(r"(?:Pi|[Pp]roj|[Pp]roject)_(\w+)")
_MOST = 4


def _plain(spelled: str) -> str:
    r"""Kcal for \mathcal{K}, as it is in a name."""
    return re.sub(r"\W", "", re.sub(r"\\math(cal|bb|scr)\{(\w)\}", r"\2\1", spelled))


def _onto(term: Term) -> str:
    """The set of a projection."""
    if term.op != "call" or len(term.args) != 2 or not term.sort is term.args[1].sort is VECTOR:
        return ""
    found = _PROJECTION.fullmatch(flat_name(term.args[0]))
    return found[1] if found else ""


def _members(name: str, sites: Sequence[Site], known: Conventions) -> dict[Site, frozenset[int]]:
    """Those among the step's points, each with the source that says so."""
    sources = {symbol: k for symbol, members, k in known.members if _plain(members) == name}
    found = {}
    for part, binders in (site for site in sites if site[0].sort is VECTOR):
        if _onto(part) == name:
            found[part, binders] = frozenset[int]()
        elif key_of(part) in sources:
            found[part, binders] = frozenset({sources[key_of(part)]})
    return found


def _closed(formula: Term, *around: Binders) -> Term | None:
    inner = max(around, key=len)
    is_nested = all(inner[: len(binders)] == binders for binders in around)
    return Instance(formula, (), inner, frozenset()).closed(formula) if is_nested else None


def of_projections(sites: Sequence[Site], known: Conventions) -> Iterator[Derived]:
    for image, binders in islice((s for s in sites if known.are_convex and _onto(s[0])), _MOST):
        others = _members(_onto(image), sites, known).items()
        for (member, around), sources in islice((o for o in others if o[0][0] is not image), _MOST):
            angle = node("le", node("dot", image.args[1] - image, member - image), 0)
            if formula := _closed(angle, binders, around):
                yield Derived(formula, sources | {known.sources[PROJECTION]})


def of_minimisers(
    sites: Sequence[Site], premises: Sequence[Premise], known: Conventions
) -> Iterator[Derived]:
    """From f(x) <= f(z) for each z in a set, with x in it too. The step must have the gradient."""
    slopes = {part for part, _ in sites if part.op == "grad"}
    for premise in premises if slopes and known.are_convex else ():
        if premise.grade == Grade.POSSIBLE or premise.guards or len(premise.domains) != 1:
            continue
        [(letter, members)] = premise.domains
        z, others = var(letter, VECTOR), _members(_plain(members), sites, known)
        for (x, binders), own in others.items():
            slope = None if binders else _slope_at(x, z, premise.term)
            if slope is None or slopes.isdisjoint(slope.walk()):
                continue
            for (member, around), sources in islice(others.items(), _MOST):
                angle = _closed(node("ge", node("dot", slope, member - x), 0), around)
                if angle and member is not x:
                    used = {premise.source, known.sources[MINIMISER], *own, *sources}
                    yield Derived(angle, frozenset(used))


def _slope_at(x: Term, z: Term, relation: Term) -> Term | None:
    """The gradient at x of what the relation says is least there."""
    if relation.op not in ("le", "ge") or z not in relation.free:
        return None
    least, other = relation.args[:: 1 if relation.op == "le" else -1]
    if z in least.free or substitute(other, {z: x}) is not least:
        return None
    slope = gradient(other, z)
    return slope and substitute(slope, {z: x})
