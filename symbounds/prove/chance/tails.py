"""Bound a tail probability or a moment generating function by the textbook method, then go on.

Each bound is proved afresh from the primitive laws.
"""

from collections.abc import Iterator

from symbounds.kernel.chance.meaning import expect, within
from symbounds.kernel.chance.normal import Normaliser
from symbounds.kernel.chance.polynomial import render
from symbounds.kernel.core import Theorem
from symbounds.prove.chance import forward
from symbounds.prove.chance.algebra import Force, from_lemmas
from symbounds.prove.chance.ground import Selection
from symbounds.prove.chance.prover import LEAF, ROUTINE, SIDE, Effort, Prover
from symbounds.prove.chance.shapes import as_sign, parts_of, polarities, swap_parts
from symbounds.terms.binding import body_at
from symbounds.terms.reader import parse
from symbounds.terms.tree import ZERO, Term, node

_ORDER = ("le", "lt", "ge", "gt")
# Hoeffding's lemma at one outcome: the last term has mean 0 when w has.
_SLOPE = "(exp(b*U) - exp(b*L))/(U - L)"
_FRAME = "ForAll(implies(L <= w <= U and L <= 0 <= U and L < U, {}), w, L, U, b)"
_CHORD = parse(_FRAME.format(f"exp(b*w) <= exp(b*L) + (w - L)*{_SLOPE}"))
_AT_ZERO = parse(_FRAME.format("U/(U - L)*exp(b*L) - L/(U - L)*exp(b*U) <= exp(b**2*(U - L)**2/8)"))
_LEMMAS: dict[Term, Theorem] = {}


def ends_of(prover: Prover, value: Term) -> tuple[Term | None, Term | None]:
    """Fixed bounds below and above a value, from what is known about it."""
    selection = Selection(prover, node("eq", value, 0), [])
    selection.gather(touching=True)
    relations = [part for f in selection.lemmas for part in f.walk() if part.op in (*_ORDER, "eq")]
    about = [r for r in relations if set(parts_of([r])) & set(parts_of([value]))]
    sides = [
        s
        for r in about
        for s in r.args
        if not s.is_random and set(parts_of([s])).isdisjoint(parts_of([value]))
    ]
    candidates = list(dict.fromkeys([*sides, *(-side for side in sides)]))[:8]

    def tightest(op: str) -> Term | None:
        best = None
        for end in candidates:
            better = best is None or prover.prove(node(op, best, end), ROUTINE)
            if better and prover.prove(node(op, end, value), ROUTINE):
                best = end
        return best

    return tightest("le"), tightest("ge")


def _at(prover: Prover, lemma: Theorem | None, *values: Term) -> Theorem | None:
    for value in values:
        lemma = lemma and forward.specialised(lemma, value)
    return prover.detach(lemma, SIDE)


def _real_lemma(prover: Prover, formula: Term) -> Theorem | None:
    """It needs no facts, so a process proves it only once."""
    theorem = _LEMMAS.get(formula) or Prover(prover.run).prove(formula, LEAF[True])
    return theorem and _LEMMAS.setdefault(formula, theorem)


def _hoeffding(prover: Prover, value: Term, rate: Term, ends: tuple[Term, Term]) -> Theorem | None:
    """E[exp(rate*(X - E[X]))] <= exp(rate**2*(high - low)**2/8)."""
    mean, (low, high) = expect(value), ends
    bound = node("exp", rate**2 * (high - low) ** 2 / 8)
    claim = node("le", expect(node("exp", rate * (value - mean))), bound)
    inside = prover.all([node("le", low, mean), node("le", mean, high)], SIDE)
    if inside is None:
        return None
    lemmas = [_real_lemma(prover, lemma) for lemma in (_CHORD, _AT_ZERO)]
    context = prover.knowing(inside, pinned=True)

    def wide(context: Prover) -> Theorem | None:
        values = (rate, high - mean, low - mean, value - mean)
        chord = _at(context, lemmas[0], *values)
        at_zero = _at(context, lemmas[1], *values[:3], ZERO)
        if chord is None or at_zero is None:
            return None
        gap = as_sign(chord.goal.claim)[1]
        averaged = context.knowing([chord], True).law("mean_sign", node("ge", expect(gap), 0))
        if averaged is None:
            return None
        middle = swap_parts(chord.goal.claim.args[1], {value: mean})
        links = [
            from_lemmas(context, node("le", claim.args[0], middle), [averaged]),
            from_lemmas(context, node("eq", middle, at_zero.goal.claim.args[0]), []),
            at_zero,
            from_lemmas(context, node("eq", at_zero.goal.claim.args[1], bound), []),
        ]
        return forward.chained(list(filter(None, links))) if all(links) else None

    split = node("lt", low, high)
    if context.prove(split, ROUTINE):
        return wide(context)
    first = wide(context.supposing(split))
    if first is None:
        return None
    return context.knowing([forward.discharged(split, first)]).by_cases(claim, split, SIDE)


def _linear(prover: Prover, term: Term) -> tuple[Term, Term, Term] | None:
    """(slope, part, rest), if the term is slope*part + rest with just that one part random."""
    form = Normaliser(prover.oracle).value(term)
    parts = {factor for monomial in form for factor, _ in monomial if factor.is_random}
    if len(parts) != 1 or any(dict(m).get(p, 1) != 1 for m in form for p in parts):
        return None
    [part] = parts
    slope = {m - {(part, 1)}: c for m, c in form.items() if (part, 1) in m}
    return render(slope), part, render({m: c for m, c in form.items() if (part, 1) not in m})


def _moment_bounds(prover: Prover, mean: Term) -> Iterator[Theorem | None]:
    """Upper bounds on E[exp(...)]."""
    exponent = mean.args[0].args[0]
    shape = _linear(prover, exponent)
    if shape is None or shape[1].op == "sum":
        return
    slope, value, rest = shape
    if prover.prove(node("le", exponent, 1), LEAF[False]):
        quadratic = expect(1 + exponent + exponent**2)
        yield prover.prove(node("le", mean, quadratic), Effort(1, True, 3))
    low, high = ends_of(prover, value)
    if low is not None and high is not None:
        lemma = _hoeffding(prover, value, slope, (low, high))
        bound = lemma and node("exp", slope * expect(value) + rest) * lemma.goal.claim.args[1]
        if lemma and bound:
            yield from_lemmas(prover, node("le", mean, bound), [lemma])


def _chernoff(prover: Prover, chance: Term, gap: Term) -> Theorem | None:
    """For the event gap >= 0, where the gap is linear in a sum of bounded independent terms."""
    shape = _linear(prover, gap)
    if shape is None or shape[1].op != "sum":
        return None
    slope, total, rest = shape
    index = prover.fresh(total.args[1], chance)
    scope, value = (index, *total.args[2:]), body_at(total, index)
    inside = prover.supposing(within(*scope))
    low, high = ends_of(inside, value)
    if low is None or high is None:
        return None
    distance = -(rest + slope * node("sum", expect(value), *scope))
    spread = prover.normal(slope**2 * node("sum", (high - low) ** 2, *scope))
    distance = prover.normal(distance)
    rate = 4 * distance / spread
    factors = node("product", node("exp", rate * slope * (value - expect(value))), *scope)
    split = prover.law("mean_of_product", factors)
    signs = split and prover.all([node("ge", distance, 0), node("gt", spread, 0)], SIDE)
    each = signs and _hoeffding(inside, value, rate * slope, (low, high))
    if not (split and signs and each):
        return None
    claim = each.goal.claim
    each = forward.generalised(
        node("forall", claim, *scope), index, forward.discharged(within(*scope), each)
    )
    context = prover.knowing([each, *signs], pinned=True)
    products = [node("product", side, *scope) for side in claim.args]
    order = context.detach(context.law("product_order", *products), SIDE)
    weight = node("exp", rate * gap)
    context = context.knowing(context.all([node("ge", rate, 0)], SIDE) or [], pinned=True)
    markov = context.law(
        "mean_sign", node("ge", expect(weight - chance.args[0]), 0), effort=LEAF[False]
    )
    if order is None or markov is None:
        return None
    top = node("exp", -rate * distance) * products[1]
    joint, scale = split.goal.claim.args[0], node("exp", -rate * distance)
    links = [
        prover.rearranged(node("le", chance, scale * joint), [markov]),
        from_lemmas(prover, node("le", scale * joint, top), [split, order]),
        from_lemmas(prover, node("eq", top, node("exp", -2 * distance**2 / spread)), signs),
    ]
    centre = ends_of(inside, expect(value))
    if centre[0] is not None and centre[0] is centre[1]:  # the mean is known, so put it in
        means = node("sum", expect(value), *scope)
        known = prover.prove(node("eq", means, (scope[2] - scope[1] + 1) * centre[0]), SIDE)
        if known:
            exact = prover.normal(-(rest + slope * known.goal.claim.args[1]))
            ends = (node("exp", -2 * size**2 / spread) for size in (distance, exact))
            links.append(from_lemmas(prover, node("eq", *ends), [known]))
    return forward.chained(list(filter(None, links))) if all(links) else None


def _two_sided(prover: Prover, chance: Term, op: str, value: Term, level: Term) -> Theorem | None:
    above = op.replace("l", "g")
    halves = [expect(node("indicator", node(above, side, level))) for side in (value, -value)]
    return prover.prove(node("le", chance, halves[0] + halves[1]), Effort(1, level=3))


def _tail_bounds(prover: Prover, chance: Term, is_exponential: bool) -> Iterator[Theorem | None]:
    """Upper bounds on the probability that a random value is above a fixed one."""
    event = chance.args[0].args[0]
    if event.op not in _ORDER:
        return
    value, level = event.args if event.op in ("ge", "gt") else event.args[::-1]
    if level.is_random:
        value, level = -level, -value
    if level.is_random:
        return

    def below(bound: Term) -> Theorem | None:
        return prover.prove(node("le", chance, bound), Effort(1, level=3))

    if is_exponential:
        yield _chernoff(prover, chance, value - level)
    if prover.prove(node("gt", level, 0), SIDE):
        if value.op == "abs" and parts_of(value.args, "sum") and is_exponential:
            yield _two_sided(prover, chance, event.op, value.args[0], level)
            return
        if prover.prove(node("ge", value, 0), ROUTINE) and value.op != "abs":
            yield below(expect(value) / level)
        inner = value.args[0] if value.op == "abs" else value
        yield below(expect(inner**2) / level**2)
        if value.op == "abs":
            yield below(expect(value) / level)
            yield _two_sided(prover, chance, event.op, inner, level)
        elif not parts_of([value], "sum"):  # Cantelli's shift
            shift = expect(value**2) / level
            if prover.prove(node("ge", shift, 0), SIDE):
                yield below(expect((value + shift) ** 2) / (level + shift) ** 2)


def by_known_bounds(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    # Within a longer proof the earlier lines are the likelier way, so this waits for a later pass.
    is_due = effort.thorough and effort.level <= 1 and (effort.depth > 1 or prover.parent is None)
    if claim.op not in _ORDER or not is_due:
        return None
    small = [p for p, sign in polarities(claim) if sign < 0 and p.op == "expect" and not p.args[1:]]
    for mean in dict.fromkeys(small):
        kind = mean.args[0].op
        is_exponential = any(part.op == "exp" for part in claim.walk())
        bounds = _tail_bounds(prover.sure, mean, is_exponential) if kind == "indicator" else ()
        for lemma in filter(None, _moment_bounds(prover.sure, mean) if kind == "exp" else bounds):
            rest = swap_parts(claim, {mean: lemma.goal.claim.args[1]})
            further = any(part.args[0].op == "indicator" for part in parts_of([rest], "expect"))
            theorem = prover.prove(rest, Effort(2, True, 1) if further else Effort(3))
            theorem = theorem or prover.prove(rest, Effort(1, True, 3))
            if theorem := theorem and from_lemmas(prover, claim, [theorem, lemma], Force.QUICK):
                return theorem
    return None


def for_a_sum(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """As ``by_known_bounds``, but at once, for a lone claim about the tail of a sum."""
    events = [mean.args[0] for mean in parts_of([claim], "expect")]
    is_tail = len(events) == 1 and events[0].op == "indicator" and parts_of(events, "sum")
    if is_tail and prover.parent is None and effort == Effort(1):
        return by_known_bounds(prover, claim, Effort(1, thorough=True))
    return None
