"""Proofs in one step: by signs, or by Z3 with the laws that the goal's terms call for."""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations, permutations

from symbounds.budget import Budget
from symbounds.kernel.core import Goal, Refusal, Theorem, settles
from symbounds.kernel.real.algebra import Algebra
from symbounds.kernel.real.laws import Law, instance
from symbounds.kernel.real.logic import have
from symbounds.kernel.real.signs import evident, is_evident, is_whole
from symbounds.kernel.real.solver import Satisfiable, arithmetic
from symbounds.kernel.terms import (
    FALSE,
    ONE,
    RELATIONS,
    ZERO,
    E,
    Term,
    add_all,
    literal,
    mul_all,
    node,
    num,
)
from symbounds.search.prove.real.grid import fails_on_grid
from symbounds.search.prove.real.samples import (
    needs_more_than_order,
    plain_bounds,
    sample,
    subterms,
    variables,
)
from symbounds.search.traits import ROUNDINGS, is_transcendental, laws_about

_LINEAR_WORK = 300_000  # such goals are decided soon, whichever way
_LONG, _HIGH = 150, 6  # nodes, and an exponent
_BULKY = 60  # nodes
_MAX_PAIRS = 7  # terms of one kind that are compared with each other
_MAX_ROUNDS = 4  # a law may bring in new terms without end, as a recurrence does
_CIRCULAR = ("sin", "cos", "tan")


@lru_cache(maxsize=50_000)
def grade(term: Term) -> int:
    """0 for a linear term, 1 for an algebraic one, 2 for any other."""
    if is_transcendental(term):
        return 2
    varying = [part for part in term.args if part.free]
    curved = (
        term.op in ("pow", "sqrt")
        or (term.op == "mul" and len(varying) > 1)
        or (term.op == "div" and literal(term.args[1]) is None)
    )
    return max([int(curved), *map(grade, term.args)])


def is_bulky(formula: Term) -> bool:
    return formula.size > _BULKY and grade(formula) == 2


def connected(facts: Sequence[Term], claim: Term) -> tuple[Term, ...]:
    """The facts that share a variable with the claim, directly or through each other."""
    reached, size = set(claim.free), -1
    if not reached:
        return tuple(facts)
    while size != len(reached):
        size = len(reached)
        for formula in facts:
            if not reached.isdisjoint(formula.free):
                reached |= formula.free
    return tuple(formula for formula in facts if formula.free <= reached)


def _definitions(term: Term) -> list[Law]:
    if term.op == "pow" and is_transcendental(term):
        return [(name, term.args) for name in ("power edge", "power sign", "power")]
    if _has_own_choice(term):
        return []
    return [law for law in laws_about(term) if not law[0].endswith("Stirling")]


def _addition(term: Term) -> list[Law]:
    """For the sine or cosine of a sum, a negative or a small multiple."""
    angle = term.args[0]
    if angle.op == "neg":
        return [(f"{term.op} mirror", (angle.args[0], angle))]
    if angle.op == "add":
        return [(f"{term.op} sum", (add_all(angle.args[:-1]), angle.args[-1], angle))]
    if angle.op == "mul" and (count := literal(angle.args[0])) in (2, 3, 4):
        unit = mul_all(angle.args[1:])
        return [(f"{term.op} sum", (unit if count == 2 else num(count - 1) * unit, unit, angle))]
    return []


def _has_own_choice(term: Term) -> bool:
    """The laws of exp and log are many, and ``laws_for`` picks among them."""
    return term.op in ("exp", "log") and len(term.args) == 1


def _parity(base: Term, exponent: Term, facts: tuple[Term, ...]) -> list[Law]:
    if not is_whole(exponent, facts) or is_evident(node("ge", base, 0), facts):
        return []
    algebra = Algebra((), lambda goal: None)
    for half in (exponent / 2, (exponent - 1) / 2):
        half = algebra.write_sum(algebra.expand(algebra.form(half)))
        if is_whole(half, facts):
            return [("power parity", (base, exponent, half))]
    half = node("floor", exponent / 2)
    gaps: list[Law] = [("gap", (exponent, 2 * half + rest)) for rest in (0, 1, 2)]
    return [("power parity", (base, exponent, half)), *gaps]


def _series_terms(goal: Goal) -> list[Law]:
    """For u**k beside k! and a function of u, in whose series they make a term."""
    terms, laws = subterms(*goal.terms), list[Law]()
    counts = {term.args[0] for term in terms if term.op == "factorial" and term.free}
    for power in (t for t in terms if t.op == "pow" and t.args[1] in counts) if counts else ():
        u, k = power.args
        halves = [values[2] for name, values in _parity(-ONE, k, goal.facts)[:1]]
        for function in ("exp", "cosh", "sinh"):
            if node(function, u) in terms:
                laws += [(f"{function} series", (k, u, half)) for half in halves or [ZERO]]
    return laws


def laws_for(goal: Goal, curved: bool, is_discrete: bool = False) -> list[Law]:
    """Definitions, signs and order; with ``curved``, the laws that are not linear too."""
    laws: dict[Law, None] = {}
    terms: dict[Term, None] = {}
    for term in subterms(*goal.terms):
        if term.op == "pow" and is_transcendental(term):
            laws.update(dict.fromkeys(_parity(term.args[0], term.args[1], goal.facts)))
    laws.update(dict.fromkeys(_series_terms(goal)))
    fresh = [*goal.terms, *(instance(name, *values) for name, values in laws)]
    angles = {t.args[0] for t in subterms(*goal.terms) if t.op in _CIRCULAR and t.free}
    for _ in range(_MAX_ROUNDS):
        found = [term for term in subterms(*fresh) if term not in terms]
        terms.update(dict.fromkeys(found))
        new = [law for term in found for law in _definitions(term) if law not in laws]
        if len(angles) > 1:
            waves = [term for term in found if term.op in _CIRCULAR[:2]]
            new += [law for term in waves for law in _addition(term)]
        laws.update(dict.fromkeys(new))
        fresh = [instance(name, *values) for name, values in new]
    exps = [t.args[0] for t in terms if t.op == "exp"]
    logs = [t.args[0] for t in terms if t.op == "log" and len(t.args) == 1]
    more: list[Law] = [("e", ())] if E in terms and (ONE in exps or E in logs) else []
    for name, arguments in (("exp", exps), ("log", logs)):
        kinds = ("sign", "tangent", "pole") if curved else ("sign", "tangent")
        more += [(f"{name} {kind}", (a,)) for a in arguments for kind in kinds]
        more += [(f"{name} order", pair) for pair in combinations(arguments[-_MAX_PAIRS:], 2)]
    more += [("inverse", (a, b)) for a in exps[-4:] for b in logs[-4:]]
    others = [t for t in terms if t.args and is_transcendental(t) and not _has_own_choice(t)]
    for first, second in combinations(others[-_MAX_PAIRS:], 2):
        more += laws_about(first, second) if first.op == second.op else ()
    powers = [t for t in terms if t.op == "pow" and is_transcendental(t)][-_MAX_PAIRS:]
    for first, second in permutations(powers, 2):
        if first.args[1] is second.args[1]:
            more.append(("power base", (first.args[0], second.args[0], first.args[1])))
        elif first.args[0] is second.args[0]:
            more.append(("power step", (*first.args, second.args[1])))
    if any(formula.op == "fact" for formula in terms):
        more += [
            ("power whole", t.args) for t in powers if all(is_whole(a, goal.facts) for a in t.args)
        ]
    return [*laws, *more, *_gaps(goal, terms, is_discrete)]


def _gaps(goal: Goal, terms: Iterable[Term], is_discrete: bool) -> list[Law]:
    rounded = [t for t in terms if t.op in ROUNDINGS]
    if not rounded and not any(formula.op == "fact" for formula in goal.facts):
        return []
    formulas = goal.terms
    if is_discrete and all(grade(term) == 0 for term in formulas):  # Z3 wants no help with these
        formulas = (*(f for f in goal.facts if f.op not in ("le", "ge", "eq")), goal.claim)
    pairs = [t.args for t in subterms(*formulas) if t.op in RELATIONS]
    pairs += [(t, bound) for t in rounded for bound in (ZERO, ONE)]
    pairs += combinations(rounded[:4], 2)
    return [("gap", pair) for pair in pairs if all(is_whole(side, goal.facts) for side in pair)]


@lru_cache(maxsize=20_000)
def _attempts(goal: Goal) -> dict[tuple[str, bool], Theorem | float]:
    """For each way of asking Z3, the theorem, or the most work that has been spent in vain."""
    return {}


def _is_unwieldy(claim: Term) -> bool:
    """On a long polynomial of high degree Z3 heeds neither its limit nor an interruption."""
    if claim.size < _LONG or len(claim.free) < 2:
        return False
    powers = (term.args for term in subterms(claim) if term.op == "pow")
    return any(base.free and (literal(exponent) or 0) >= _HIGH for base, exponent in powers)


def ask(goal: Goal, engine: str, work: int, budget: Budget, curved: bool = False) -> Theorem | None:
    attempts, way = _attempts(goal), (engine, curved)
    before = attempts.get(way, 0)
    if isinstance(before, Theorem):
        return before
    if before >= work:
        return None
    if _is_unwieldy(goal.claim) or fails_on_grid(goal.facts, goal.claim):
        attempts[way] = float("inf")
        return None
    laws = laws_for(goal, curved, engine == "integers")
    budget.check()
    # Z3's work limit does not always bind, so it gets CPU time too, well beyond the usual need.
    seconds = min(0.2 + work / 100_000, budget.left)
    try:
        theorem = arithmetic(goal, laws, engine, work, seconds).close()
    except Satisfiable:
        attempts[way] = float("inf")
    except Refusal:
        budget.check()  # a try that was cut short says nothing about the next
        attempts[way] = work
    else:
        attempts[way] = theorem
        return theorem
    return None


def by_signs(goal: Goal) -> Theorem | None:
    if not is_evident(goal.claim, goal.facts):
        return None
    own = tuple(formula for formula in goal.facts if not formula.free.isdisjoint(goal.claim.free))
    return evident(Goal(own, goal.claim) if is_evident(goal.claim, own) else goal).close()


def _has_integers(goal: Goal) -> bool:
    return any(t.op == "fact" or t.op in ROUNDINGS for t in subterms(*goal.terms))


def if_easy(goal: Goal, budget: Budget) -> Theorem | None:
    """A brief try, for a claim that is linear, or algebraic and short."""
    claim = goal.claim
    is_easy = grade(claim) == 0 or (grade(claim) == 1 and claim.size < 25)
    return directly(goal, budget, 3_000) if is_easy else None


def directly(goal: Goal, budget: Budget, work: int = 10_000) -> Theorem | None:
    """Try the simplest facts first: those that do not matter slow Z3 down."""
    if theorem := by_signs(goal):
        return theorem
    earlier = _proofs_of(goal.claim)
    for theorem in earlier:
        if settles(theorem, goal):
            return theorem
    if theorem := _from_parts(goal, budget, work) or _by_z3(goal, budget, work):
        earlier.appendleft(theorem)
    return theorem


@lru_cache(maxsize=20_000)
def _proofs_of(claim: Term) -> deque[Theorem]:
    return deque(maxlen=8)


def sign_of(
    term: Term, facts: tuple[Term, ...], budget: Budget, work: int = 10_000
) -> Theorem | None:
    """The best that is easily shown of the sign that the term has at all points seen."""
    sign = sample(facts, tuple(variables(term, *facts))).sign(term)
    for relation in {1: ("gt", "ge"), -1: ("lt", "le")}.get(sign or 0, ()):
        if theorem := directly(Goal(facts, node(relation, term, 0)), budget, work):
            return theorem
    return None


def _from_parts(goal: Goal, budget: Budget, work: int) -> Theorem | None:
    """A sign from those of the operands, or of a variable's bound, where Z3 would be slow."""
    claim, facts = goal.claim, goal.facts
    if claim.op not in RELATIONS or claim.args[1] is not ZERO:
        return None
    term = claim.args[0]
    if term.op == "var":
        for formula in facts:
            for relation, bound in plain_bounds((formula,), term):
                if grade(bound) == 2 and relation[0] == claim.op[0]:
                    others = tuple(f for f in facts if term not in f.free)
                    if signed := sign_of(bound, others, budget, work):
                        closing = ask(
                            Goal((formula, signed.goal.claim), claim), "linear", work, budget
                        )
                        return closing and _joined(claim, [signed], closing, formula)
        return None
    if grade(term) < 2 or term.op not in ("add", "mul", "div", "neg", "pow", "sqrt"):
        return None
    if term.op == "add":
        points = sample(facts, tuple(variables(*goal.terms)))
        if {points.sign(part) for part in term.args} not in ({1}, {-1}):
            return None
    parts = term.args[:1] if term.op == "pow" else term.args
    signs = [theorem for part in parts if (theorem := sign_of(part, facts, budget, work))]
    closing = by_signs(Goal(tuple(theorem.goal.claim for theorem in signs), claim))
    return closing and _joined(claim, signs, closing)


def _joined(claim: Term, steps: Sequence[Theorem], closing: Theorem, *more: Term) -> Theorem:
    goal = Goal((), claim).assuming(*more, *(f for theorem in steps for f in theorem.goal.facts))
    return have(goal, *(theorem.goal.claim for theorem in steps)).close(*steps, closing)


def _by_z3(goal: Goal, budget: Budget, work: int) -> Theorem | None:
    claim = goal.claim
    near = connected(goal.facts, claim)
    if fails_on_grid(near, claim):
        _attempts(Goal(near, claim))["cells", False] = float("inf")
        return None
    own = [f for f in near if f.free <= claim.free and grade(f) <= grade(claim)]
    simple = connected([f for f in near if grade(f) == 0 or f in own], claim)
    local = tuple(f for f in simple if f.free <= claim.free)
    is_crowded = claim.free and len(simple) > len(local) + 3
    # That a long divisor is not zero seldom matters to other terms, and it brings many laws.
    idle = [f for f in near if f.op == "ne" and is_bulky(f) and f not in simple]
    needed = subterms(claim, *(f for f in near if f not in idle)) if idle else {}
    most = tuple(f for f in near if f not in idle or f.args[0] in needed)
    for facts in dict.fromkeys([local if is_crowded else simple, simple, most]):
        part = Goal(facts, claim)
        level = max(map(grade, part.terms))
        if level == 2 and needs_more_than_order(near, claim) and not _series_terms(part):
            return None
        if theorem := ask(
            part, "cells" if level else "linear", work if level else _LINEAR_WORK, budget
        ):
            return theorem
    # On larger nonlinear problems in integers Z3 overruns its limits by far.
    is_tame = not level or sum(term.size for term in part.terms) <= 50
    if is_tame and _has_integers(part) and (theorem := ask(part, "integers", work, budget)):
        return theorem
    if level and _attempts(part)["cells", False] != float("inf"):
        return ask(part, "linear", work, budget)
    return None


def from_clash(goal: Goal, budget: Budget) -> Theorem | None:
    """Anything follows if the linear facts contradict each other, whatever they are about."""
    linear = Goal(tuple(formula for formula in goal.facts if grade(formula) == 0), FALSE)
    clash = ask(linear, "linear", _LINEAR_WORK, budget) if len(linear.facts) > 1 else None
    closing = clash and ask(Goal((FALSE,), goal.claim), "linear", _LINEAR_WORK, budget)
    return _joined(goal.claim, [clash], closing) if clash and closing else None


def is_hopeless(goal: Goal) -> bool:
    """Whether Z3 has found a counterexample, with nothing hidden from it."""
    if any(grade(term) == 2 for term in goal.terms) or _has_integers(goal):
        return False
    return float("inf") in _attempts(goal).values()
