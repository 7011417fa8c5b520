"""Seen from a projection, or from a minimiser over a set, no member of the set lies downhill."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from symbounds.drafts.context.facts import Grade
from symbounds.drafts.context.question import Premise
from symbounds.drafts.judging.derivatives import gradient
from symbounds.drafts.judging.instances import Binders, Matcher, Unfolder, throughout
from symbounds.drafts.linear.conventions import (
    MINIMISER,
    PROJECTION,
    PROXIMAL,
    Conventions,
    Derived,
    key_of,
)
from symbounds.kernel.binding import substitute
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.terms import ONE, Term, fact, node, var
from symbounds.syntax.latex.read.names import flat_name

Site = tuple[Term, Binders]
_PROJECTION = re.compile(r"(?:Pi|[Pp]roj|[Pp]roject)_(\w+)")
_PROXIMAL = re.compile(r"[Pp]rox_(eta|gamma|lambda|alpha|tau)?(?:_([tk]))?_?([a-zA-Z]|psi|phi)")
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


def is_projection_onto(term: Term, members: str) -> bool:
    return bool(members) and _onto(term) == _plain(members) != ""


def _members(name: str, sites: Sequence[Site], known: Conventions) -> dict[Site, frozenset[int]]:
    """Those among the step's points, each with the source that says so."""
    sets = {symbol: members for symbol, members, _ in known.members if _plain(members) == name}
    found = {}
    for part, binders in (site for site in sites if site[0].sort is VECTOR):
        if _onto(part) == name:
            found[part, binders] = frozenset[int]()
        elif (source := known.placing(part, sets.get(key_of(part), ""))) is not None:
            found[part, binders] = frozenset({source})
    return found


def _closed(formula: Term, *around: Binders) -> Term | None:
    inner = max(around, key=len)
    is_nested = all(inner[: len(binders)] == binders for binders in around)
    return throughout(formula, inner) if is_nested else None


def of_projections(sites: Sequence[Site], known: Conventions) -> Iterator[Derived]:
    is_nearest = known.are_convex and known.is_euclidean
    for image, binders in islice((s for s in sites if is_nearest and _onto(s[0])), _MOST):
        others = _members(_onto(image), sites, known).items()
        for (member, around), sources in islice((o for o in others if o[0][0] is not image), _MOST):
            angle = node("le", node("dot", image.args[1] - image, member - image), 0)
            if formula := _closed(angle, binders, around):
                yield Derived(formula, sources | {known.sources[PROJECTION]})


def of_proximal_points(
    sites: Sequence[Site], premises: Sequence[Premise], known: Conventions
) -> Iterator[Derived]:
    """(y - p)/c is a subgradient of a convex g at p = prox_{cg}(y)."""
    calls = [
        part for part, binders in sites if part.op == "call" and len(part.args) == 2 and not binders
    ]
    for image in (call for call in calls if call.sort is call.args[1].sort is VECTOR):
        if not (found := _PROXIMAL.fullmatch(flat_name(image.args[0]))):
            continue
        rate = var(found[1]) if found[1] else ONE
        g, rate = var(found[3]), rate[var(found[2])] if found[2] else rate
        said = (p for p in premises if p.grade < Grade.POSSIBLE and not p.guards)
        if (convex := next((p for p in said if p.term is fact("convex", g)), None)) is None:
            continue
        points = [
            c.args[1] if c.args[0] is g else c for c in calls if c.args[0] in (g, image.args[0])
        ]
        for point in [p for p in dict.fromkeys(points) if p is not image and p.sort is VECTOR][
            :_MOST
        ]:
            gain = rate * (node("call", g, point) - node("call", g, image))
            bound = node("le", node("dot", image.args[1] - image, point - image), gain)
            yield Derived(bound, frozenset({known.sources[PROXIMAL], convex.source}))


def of_minimisers(
    sites: Sequence[Site], premises: Sequence[Premise], known: Conventions, matcher: Matcher
) -> Iterator[Derived]:
    """From f(x) <= f(z) for each z in a set, with x in it too.

    The step must have the gradient, or the value of a strongly convex function there.
    """
    slopes = {part for part, _ in sites if part.op == "grad"}
    formulas = [
        p for p in premises
        if p.defines and p.grade < Grade.POSSIBLE and p.term.args[0].op == "call" and not p.guards
    ]  # fmt: skip
    curved = {p.term.args[0] for p in premises if p.term.value == "strongly_convex"}
    values = {part for part, _ in sites if part.op == "call" and part.args[0] in curved}
    slopes |= {node("grad", *value.args) for value in values if value.args[1].sort is VECTOR}
    for premise in premises if slopes and known.are_convex else ():
        if premise.grade == Grade.POSSIBLE or premise.guards or len(premise.domains) != 1:
            continue
        [(letter, members)] = premise.domains
        z, others = var(letter, VECTOR), _members(_plain(members), sites, known)
        for (x, binders), own in others.items():
            unfolder = Unfolder(matcher, formulas, premise.term, lambda *_: True)
            slope = None if binders else _slope_at(x, z, premise.term, unfolder)
            if slope is None or slopes.isdisjoint(slope.walk()):
                continue
            for (member, around), sources in islice(others.items(), _MOST):
                angle = _closed(node("ge", node("dot", slope, member - x), 0), around)
                if angle and member is not x:
                    used = {
                        premise.source,
                        known.sources[MINIMISER],
                        *own,
                        *sources,
                        *unfolder.used,
                    }
                    yield Derived(angle, frozenset(used))


def _slope_at(x: Term, z: Term, relation: Term, unfolder: Unfolder) -> Term | None:
    """The gradient at x of what the relation says is least there."""
    if relation.op not in ("le", "ge") or z not in relation.free:
        return None
    least, other = relation.args[:: 1 if relation.op == "le" else -1]
    if z in least.free or substitute(other, {z: x}) is not least:
        return None
    slope = gradient(other, z) or gradient(unfolder.unfolded(other), z)
    return slope and substitute(slope, {z: x})
