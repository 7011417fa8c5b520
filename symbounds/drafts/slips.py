"""Small edits of a failing step: a sign, a factor 2, a bracket."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from symbounds.budget import Budget
from symbounds.kernel.binding import substitute
from symbounds.kernel.certified import exact
from symbounds.kernel.defined import conditions
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import MIRRORED, ONE, RELATIONS, Term, add_all, mul_all, num
from symbounds.kernel.verdict import Status
from symbounds.search.decide import decide
from symbounds.search.refute.points import find_counterexample
from symbounds.syntax.spellings import Layout, laid_out

_WITHOUT_FENCES = laid_out(Layout.OPERATOR, Layout.ROOT, Layout.EXPONENTIAL)
Edit = tuple[Term, str]  # the edited term, and the kind of slip that it mends
_MAX_EDITS = 400
_MAX_PROOFS = 6
_OPPOSITE = {"le": "ge", "lt": "ge", "ge": "le", "gt": "le"}
_TWO = num(2)


def _negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else -term


def _in_place(term: Term, k: int, part: Term) -> Term:
    return term.with_args((*term.args[:k], part, *term.args[k + 1 :]))


def _doubled(term: Term) -> Term:
    first, *rest = term.args if term.op == "mul" else (term,)
    return mul_all([num(first.value * 2), *rest] if first.op == "num" else [_TWO, first, *rest])


def _halved(term: Term) -> Term | None:
    """Half of a product that starts with an even number."""
    first, *rest = term.args if term.op == "mul" else (term,)
    if first.op != "num" or first.value % 2:
        return None
    return mul_all(rest if first.value == 2 else [num(first.value / 2), *rest])


def _scaled(term: Term) -> list[Term]:
    """Twice the term and half of it, as its author would write them."""
    if term.op == "neg":
        return [-part for part in _scaled(term.args[0])]
    if term.op == "mul" and term.args[0].op == "div":
        return [
            mul_all([a for a in (part, *term.args[1:]) if a is not ONE])
            for part in _scaled(term.args[0])
        ]
    top, bottom = term.args if term.op == "div" else (term, ONE)
    half_top, half_bottom = _halved(top), _halved(bottom)
    twice = (_doubled(top), bottom) if half_bottom is None else (top, half_bottom)
    half = (top, _doubled(bottom)) if half_top is None else (half_top, bottom)
    return [above if below is ONE else above / below for above, below in (twice, half)]


def _brackets(term: Term) -> Iterator[Term]:
    args = term.args
    if term.op == "add":
        for k, part in enumerate(args[:-1]):
            sign, body = (-1, part.args[0]) if part.op == "neg" else (1, part)
            for end in range(k + 2, len(args) + 1):
                rest = args[k + 1 : end]
                wider = [add_all([body, *rest])] if sign < 0 else []
                if body.op == "mul":
                    wider += [
                        mul_all([*body.args[:cut], add_all([mul_all(body.args[cut:]), *rest])])
                        for cut in range(1, len(body.args))
                    ]
                elif body.op in _WITHOUT_FENCES:
                    wider.append(_in_place(body, 0, add_all([body.args[0], *rest])))
                elif body.op == "div":
                    wider.append(body.args[0] / add_all([body.args[1], *rest]))
                for whole in wider:
                    yield add_all([*args[:k], whole if sign > 0 else -whole, *args[end:]])
        if args[-1].op == "div":
            yield add_all([*args[:-1], args[-1].args[0]]) / args[-1].args[1]
    elif term.op == "mul" and args[-1].op == "add":
        yield add_all([mul_all([*args[:-1], args[-1].args[0]]), *args[-1].args[1:]])
    elif term.op == "mul" and args[-1].op == "pow":
        yield mul_all([*args[:-1], args[-1].args[0]]) ** args[-1].args[1]
    elif term.op == "div" and args[0].op == "add":
        yield add_all([*args[0].args[:-1], args[0].args[-1] / args[1]])


def _edits(term: Term, parent: str) -> Iterator[Edit]:
    # Turning a whole side of an inequality negative would mend far too many.
    if parent in ("add", "exp", "eq") or (parent in RELATIONS and term.op == "neg"):
        yield _negated(term), "a sign"
    yield from ((edit, "a bracket") for edit in _brackets(term))
    if parent not in ("mul", "div", "neg", "pow") and not term.is_formula:
        yield from ((edit, "a factor 2") for edit in _scaled(term))
    count = 0 if term.op in ("index", "call") else 1 if term.bound else len(term.args)
    for k, part in enumerate(term.args[:count]):
        yield from ((_in_place(term, k, edit), kind) for edit, kind in _edits(part, term.op))


def edits(claim: Term) -> list[Edit]:
    found = list(islice(_edits(claim, ""), _MAX_EDITS))
    if claim.op in ("le", "lt", "ge", "gt"):
        found.append((Term(MIRRORED[claim.op], claim.args), "the direction"))
    return list({edit: (edit, kind) for edit, kind in reversed(found)}.values())[::-1]


def _slack(claim: Term, point: Mapping[Term, Term]) -> float | None:
    """How far apart the sides are at the point, relatively; None unless the claim holds there."""
    instance = substitute(claim, point)
    if exact.truth(instance) is not True:
        return None
    if claim.op not in RELATIONS:
        return 1.0
    left, right = (float(exact.enclose(side).low) for side in instance.args)
    return abs(left - right) / (abs(left) + abs(right) + 1e-300)


def _may_be_a_condition(problem: Problem, budget: Budget) -> bool:
    """Whether an inequality, as a + c <= b + c does, holds if a symbol of one side is right."""
    left, right = problem.claim.args
    if (
        problem.claim.op not in _OPPOSITE
        or left.names == right.names
        or len(problem.claim.names) < 2
    ):
        return False
    opposite = Term(_OPPOSITE[problem.claim.op], problem.claim.args)
    trial = Problem(opposite, problem.assumptions)
    return not trial.is_real or find_counterexample(trial, budget, quick=True) is not None


def _is_tight(edited: Problem, budget: Budget) -> bool:
    apart = Problem(Term("ne", edited.claim.args), edited.assumptions)
    return find_counterexample(apart, budget, quick=True) is not None


def mend(
    problem: Problem, guesses: Sequence[Term], point: Mapping[Term, Term] | None, budget: Budget
) -> Edit | None:
    """A provable edit. Those that hold most tightly at the failing point are tried first."""
    candidates = edits(problem.claim)
    if point is not None:
        slacks = {}
        for edit, _ in candidates:
            if not budget.left:
                return None
            slacks[edit] = _slack(edit, point)
        candidates = [pair for pair in candidates if slacks[pair[0]] is not None]
        left = problem.claim.args[0]  # it was the last step's right side, and is likelier right
        candidates.sort(
            key=lambda pair: (round(slacks[pair[0]] or 0, 9), pair[0].args[0] is not left)
        )
    proofs = 0
    usual = Problem(problem.claim, (*problem.assumptions, *guesses))
    is_doubtful = _may_be_a_condition(usual, budget.share(0.2))
    for edit, kind in candidates:
        if not budget.left or proofs == _MAX_PROOFS * (1 if point is not None else 5):
            break
        needs = [c.formula for c in conditions(edit)] if guesses else []
        edited = Problem(edit, (*problem.assumptions, *guesses, *needs))
        if point is not None and find_counterexample(edited, budget.share(0.3), quick=True):
            continue
        # Turning a term negative or small would mend any such step, with room to spare.
        if is_doubtful and kind != "a factor 2" and not _is_tight(edited, budget.share(0.2)):
            continue
        proofs += 1
        if decide(edited, budget.share(0.5 if point is not None else 0.15)).status == Status.PROVED:
            return edit, kind
    return None
