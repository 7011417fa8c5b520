"""Strategies for sums and products as wholes: their terms, parts, variances and induction."""

from collections.abc import Iterator
from itertools import combinations, permutations

from symbounds.kernel.chance import logic
from symbounds.kernel.chance.meaning import expect, within
from symbounds.kernel.core import Goal, Theorem
from symbounds.prove.chance import forward
from symbounds.prove.chance.algebra import Force, from_lemmas
from symbounds.prove.chance.ground import Selection, atoms_of, settle, settle_harder
from symbounds.prove.chance.prover import ROUTINE, SIDE, Effort, Prover
from symbounds.prove.chance.shapes import as_sign, parts_of, polarities, swap_parts
from symbounds.terms.binding import body_at, canonical, substitute
from symbounds.terms.tree import RELATIONS, ZERO, Term, fact, implies, node, num


def _finish(
    prover: Prover, claim: Term, lemmas: list[Theorem | None], effort: Effort
) -> Theorem | None:
    """The claim from lemmas, alone or by whatever else applies."""
    found = [lemma for lemma in lemmas if lemma and not prover.recall(canonical(lemma.goal.claim))]
    if not found:
        return None
    theorem = settle(prover, claim, found)
    return theorem or prover.knowing(found, pinned=True).prove(claim, effort.less)


def _rewritten(
    prover: Prover, claim: Term, equations: list[Theorem], effort: Effort
) -> Theorem | None:
    """The claim, after putting the right side of each equation for its left."""
    if not equations:
        return None
    changes = {e.goal.claim.args[0]: e.goal.claim.args[1] for e in equations}
    changed = swap_parts(claim, changes)
    if changed is claim:
        return _finish(prover, claim, [*equations], effort)
    theorem = prover.prove(changed, effort.less)
    return theorem and from_lemmas(prover, claim, [theorem, *equations])


def by_independence(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Variances add, and expectations multiply, over independent terms."""
    equations: list[Theorem | None] = []
    for mean in parts_of([claim], "expect"):
        inner = parts_of(mean.args[:1], "sum", "product")
        if mean.args[0].op == "product":
            equations.append(prover.law("mean_of_product", mean.args[0]))
        elif mean.args[0].op == "pow" and len(mean.args) == 1:
            for total in [part for part in inner if part.op == "sum" and part.is_random]:
                equations.append(_variance(prover, mean, total))
    for product in parts_of([claim], "product"):
        if product.args[0].op == "expect" and len(product.args[0].args) == 1:
            equations.append(
                prover.law(
                    "mean_of_product", node("product", product.args[0].args[0], *product.args[1:])
                )
            )
    found = [equation for equation in equations if equation]
    theorem = settle(prover, claim, found) if found else None
    return theorem or _rewritten(prover, claim, found, effort)


def _variance(prover: Prover, mean: Term, total: Term) -> Theorem | None:
    """A mean square that is quadratic in a sum, written with the variances of the terms."""
    law = prover.law("variance_of_sum", total)
    if law is None:
        return None
    body, centre = mean.args[0], expect(total)
    at = [swap_parts(body, {total: centre + k}) for k in (0, 1, -1)]
    scale = prover.normal((at[1] + at[2] - 2 * at[0]) / 2)
    value = prover.normal(at[0]) + scale * law.goal.claim.args[1]
    return law if value.is_random else from_lemmas(prover, node("eq", mean, value), [law])


def by_products(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    products = parts_of([claim], "product")
    lemmas = [
        prover.detach(prover.law("product_order", a, b), effort.less)
        for a, b in permutations(products, 2)
    ]
    if any(lemmas) and (theorem := settle(prover, claim, list(filter(None, lemmas)))):
        return theorem
    for product in products:  # against a product of exponentials, or of one constant
        rivals = [
            node("product", node("exp", s.args[0]), *s.args[1:])
            for s in _exponent_sums(prover, claim)
        ]
        rivals += [
            node("product", p.args[0], *product.args[1:])
            for p in claim.walk()
            if p.op == "pow" and not product.args[3].free.isdisjoint(p.args[1].free)
        ]
        for rival in [*rivals, node("product", num(1), *product.args[1:])]:
            for pair in ((product, rival), (rival, product)):
                lemma = prover.detach(prover.law("product_order", *pair), effort.less)
                if lemma and (theorem := settle(prover, claim, [lemma])):
                    return theorem
    logs = [prover.detach(prover.law("positive_product", product), SIDE) for product in products]
    return _rewritten(prover, claim, list(filter(None, logs)), effort)


def _exponent_sums(prover: Prover, claim: Term) -> list[Term]:
    """Each exponent in the claim, as one sum over the range of a product."""
    found = []
    for product in parts_of([claim], "product"):
        index, limits = prover.fresh(product.args[1], claim), product.args[2:]
        size = limits[1] - limits[0] + 1
        for side in claim.args:
            if side.op == "exp":
                sums = [s for s in parts_of(side.args, "sum") if s.args[2:] == limits]
                terms = swap_parts(side.args[0], {s: body_at(s, index) for s in sums})
                found.append(node("sum", terms if sums else terms / size, index, *limits))
    return found


def by_one_term(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """A sum of nonnegative terms is at least any one of them: the union bound rests on this."""
    totals = [part for part, sign in polarities(claim) if part.op == "sum" and sign > 0]
    if not totals:
        return None
    selection = Selection(prover, claim, [])
    selection.gather(touching=False)
    chosen = [part for part in selection.parts if part.op == "argmax"]
    entries = [part.args[1] for part in parts_of([claim], "index")]
    lemmas = []
    for total in dict.fromkeys(totals):
        for position in dict.fromkeys([*chosen, *prover.nearby([claim]), *entries]):
            law = prover.law("one_term", total, position)
            signs = law and prover.prove(law.goal.claim.args[0].args[0], SIDE)
            if law and signs:
                inside = law.goal.claim.args[0].args[1]
                both = forward.joined(
                    law.goal.claim.args[0],
                    [signs, prover.prove(inside, ROUTINE) or forward.supposed(inside)],
                )
                lemma = forward.detached(law, both)
                lemmas.append(
                    lemma if prover.prove(inside, ROUTINE) else forward.discharged(inside, lemma)
                )
    if not lemmas:
        return None
    for lemma in lemmas:
        selection.insist(lemma)
    selection.signs()
    return selection.attempt() or next(
        filter(None, (selection.attempt() for _ in selection.rounds(2))), None
    )


def by_union_bound(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """As ``by_one_term``, where a supremum or a quantifier over the same range picks the term."""
    ranges = {part.args[2:] for part in parts_of([claim], "sup", "forall")}
    is_likely = any(total.args[2:] in ranges for total in parts_of([claim], "sum"))
    return by_one_term(prover, claim, effort) if is_likely else None


def by_splitting(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Two sums of the same terms differ by the terms between their ends."""
    for form in dict.fromkeys([claim, prover.normal(claim)]):
        equations = []
        for first, second in permutations(parts_of([form], "sum"), 2):
            if (
                canonical(node("sum", *first.args[:2], *second.args[2:])) is canonical(second)
                and first.args[2] is second.args[2]
            ):
                equations.append(
                    prover.detach(prover.law("split_sum", first, second.args[3]), ROUTINE)
                )
        if theorem := _finish(prover, claim, equations, effort):
            return theorem
    return None


def by_geometric_sum(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """Where each term is a fixed multiple of the last, the sum has a closed form."""
    for total in parts_of([claim], "sum") if effort.thorough else ():
        body, index, low, high = total.args
        powers = [p for p in body.walk() if p.op in ("pow", "exp") and index in p.args[-1].free]
        if len(powers) != 1 or not body.is_real:
            continue
        [power] = powers
        step = prover.normal(substitute(power.args[-1], {index: index + 1}) - power.args[-1])
        ratio = power.with_args([*power.args[:-1], step])
        ratio = 1 / ratio if body.op == "div" and power in body.args[1].walk() else ratio
        end = prover.fresh(index, claim, index)
        closed = node(
            "eq",
            (1 - ratio) * node("sum", body, index, low, end),
            body_at(total, low) - body_at(total, end + 1),
        )
        each = index not in ratio.free and _induct(
            prover.sure, node("forall", closed, end, low, high), Effort(1, True)
        )
        lemma = prover.detach(forward.specialised(each, high), ROUTINE) if each else None
        if lemma and (theorem := from_lemmas(prover, claim, [lemma], Force.THOROUGH)):
            return theorem
    return None


def by_averaging_facts(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """What holds at each outcome holds on average, as does the product of two such gaps."""
    means = [mean for mean in parts_of([prover.normal(claim)], "expect") if len(mean.args) == 1]
    if not means:
        return None
    inside = Selection(prover.sure, node("eq", node("add", *(m.args[0] for m in means)), 0), [])
    inside.gather(touching=False)
    relations = [f for f in inside.lemmas if f.op in ("le", "lt", "ge", "gt") and f.is_random]
    gaps = [as_sign(relation)[1] for relation in relations]
    guesses = parts_of([mean.args[0] for mean in means], "expect")
    gaps = [(g.args[0] - g) ** 2 for g in guesses if g.is_random] + gaps
    gaps += [a * b for a, b in combinations(gaps[:4], 2)]
    gaps += [(m.args[0] - m) ** 2 for m in means if m.args[0].op in ("random", "index", "call")]
    lemmas = [
        prover.law("mean_sign", node("ge", expect(gap), ZERO), effort=ROUTINE) for gap in gaps[:14]
    ]
    lemmas += [
        prover.law("mean_sign", node("gt", expect(as_sign(r)[1]), ZERO), effort=ROUTINE)
        for r in relations
        if r.op in ("lt", "gt")
    ]
    found = [*filter(None, lemmas), *_unconditioned(prover, claim)]
    if not found:
        return None
    return settle_harder(prover, claim, effort, found) or (
        from_lemmas(prover, claim, found, Force.THOROUGH) if effort.thorough else None
    )


def _unconditioned(prover: Prover, claim: Term) -> Iterator[Theorem]:
    """The means of what is known about conditional expectations."""
    selection = Selection(prover.sure, claim, [])
    selection.gather(touching=False)
    for formula in list(selection.offers):
        if formula.op in RELATIONS and any(
            part.is_random for part in parts_of([formula], "expect")
        ):
            sign, gap = as_sign(formula)
            relation = node(sign, expect(gap), 0)
            if atoms_of(prover, relation) & selection.atoms:
                yield from filter(None, [prover.law("mean_sign", relation, effort=ROUTINE)])


def is_whole(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """A sum of integers is an integer."""
    lemmas = [
        prover.detach(prover.law("integer_sum", part), SIDE)
        for part in parts_of([claim], "sum", "product")
    ]
    return settle(prover, claim, list(filter(None, lemmas))) if any(lemmas) else None


def by_induction(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    """For a claim about each index in a range, or about a sum to a symbolic end."""
    prover = prover.sure
    if claim.op == "forall" and len(claim.args) == 4:
        return _induct(prover, claim, effort)
    if claim.op not in RELATIONS:
        return None
    ends = [
        leaf
        for p in claim.walk()
        if p.op in ("sum", "product")
        for leaf in p.args[3].free & claim.free
    ]
    for end in dict.fromkeys(leaf for leaf in ends if leaf.op == "var"):
        start = next(
            (k for k in (3, 2, 1, 0) if prover.prove(within(end, num(k), end), ROUTINE)), None
        )
        if start is not None:
            index = prover.fresh(end, claim)
            each = _induct(
                prover, node("forall", substitute(claim, {end: index}), index, start, end), effort
            )
            if theorem := each and prover.detach(forward.specialised(each, end), ROUTINE):
                return forward.restated(theorem, claim)
    return None


def _induct(prover: Prover, claim: Term, effort: Effort) -> Theorem | None:
    low, high = claim.args[2:]
    index = prover.fresh(claim.args[1], claim)
    starts = prover.all(
        [fact("integer", low), implies(node("le", low, high), body_at(claim, low))], effort.less
    )
    if starts is None:
        return None
    extra = (within(index, low, high - 1), body_at(claim, index))
    inside = prover.supposing(extra[0]).knowing([forward.assumed(extra[1])], pinned=True)
    step = inside.prove(body_at(claim, index + 1), effort.less)
    if step is None:
        return None
    facts = [
        *(f for t in starts for f in t.goal.facts),
        *(f for f in step.goal.facts if f not in extra),
    ]
    return logic.induction(Goal(tuple(dict.fromkeys(facts)), claim), index).close(*starts, step)
