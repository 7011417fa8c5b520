"""The laws of measurability, independence and equality in law."""

from itertools import pairwise

from symbounds.kernel.binding import binds_function, body_at, fresh, function_of_call
from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.laws.registry import (
    Instance,
    applied,
    for_each_of,
    law,
    operands,
    require_fixed,
)
from symbounds.kernel.probability.meaning import expect, for_each
from symbounds.kernel.probability.support import bundle, masked, reads, support
from symbounds.kernel.terms import (
    RANGED,
    Term,
    all_of,
    any_of,
    fact,
    implies,
    literal,
    negate,
    node,
)


@law("")
def function_of(term: Term, given: Term) -> Instance:
    """A term is known from ``given`` if its operands are."""

    def part(operand: Term) -> Term:
        value = node("indicator", operand) if operand.is_formula else operand
        return fact("measurable", value, given)

    known = part(term)
    seen = {given, *(given.args if given.op == "tuple" else ())}
    if term in seen or seen.issuperset(reads(term, fresh("j", [term]))):
        return Instance([], known)
    if term.op == "random":
        raise Refusal(f"needs {term} to be a function of {given}")
    args = term.args
    if term.reads_law:
        return Instance([part(args[1])], known)
    if term.op == "if" and not args[0].is_random:
        return Instance(
            [implies(args[0], part(args[1])), implies(negate(args[0]), part(args[2]))], known
        )
    if term.op == "indicator":
        return Instance(function_of(args[0], given).premises, known)
    if binds_function(term) or (function_of_call(term) and args[0].args):
        return Instance([part(support(term))], known)  # a lambda is known at the integers only
    if not term.bound:
        return Instance([part(operand) for operand in args if operand.is_random], known)
    is_range = term.op in RANGED and len(args) == 4
    if len(term.bound) > 1 or (not is_range and term.op != "lambda" and args[0].is_random):
        return Instance([part(support(term))], known)  # null sets could add up over all values
    leaf = fresh(args[1].value, [term, given])
    outside = [part(operand) for operand in args[2:] if operand.is_random]
    body = part(body_at(term, leaf))
    each = for_each(leaf, body) if outside and is_range else for_each_of(term, body, leaf)
    return Instance([*outside, each], known)


@law("")
def known_through(term: Term, middle: Term, given: Term) -> Instance:
    premises = [fact("measurable", term, middle), fact("measurable", middle, given)]
    return Instance(premises, fact("measurable", term, given))


@law("")
def independent_constant(term: Term, constant: Term) -> Instance:
    require_fixed(constant)
    return Instance([], fact("independent", term, constant))


@law("")
def independent_functions(whole: Term, first: Term, second: Term, *sides: Term) -> Instance:
    """Functions of disjoint groups of independent values; ``sides`` is 0 or 1 for each value."""
    values = operands(whole, "fact", size=len(sides))
    if whole.value != "independent" or len(values) < 2:
        raise Refusal("needs the independence of two or more values")
    groups = [
        bundle([v for v, side in zip(values, sides, strict=True) if literal(side) == k])
        for k in (0, 1)
    ]
    premises = [whole, fact("measurable", first, groups[0]), fact("measurable", second, groups[1])]
    return Instance(premises, fact("independent", first, second))


@law("")
def independent_one_more(*values: Term) -> Instance:
    *earlier, last = values
    if len(earlier) < 2:
        raise Refusal("needs three or more values")
    premises = [fact("independent", *earlier), fact("independent", bundle(earlier), last)]
    return Instance(premises, fact("independent", *values))


@law("")
def independent_entries(sequence: Term, kept: Term) -> Instance:
    """The entries at some indices are independent of all the others."""
    test, index = operands(kept, "lambda", size=2)
    require_fixed(kept)
    j = fresh(index.value, [sequence, kept])
    test = body_at(kept, j)
    halves = [masked(sequence, j, condition) for condition in (test, negate(test))]
    return Instance([fact("independent", sequence)], fact("independent", *halves))


@law("")
def independent_rows(*sequences: Term) -> Instance:
    """Independent sequences with independent entries, read side by side."""
    i = fresh("i", sequences)
    if len(sequences) < 2:
        raise Refusal("needs two or more sequences")
    premises = [fact("independent", *sequences), *(fact("independent", s) for s in sequences)]
    rows = node("lambda", Term("tuple", [sequence[i] for sequence in sequences]), i)
    return Instance(premises, fact("independent", rows))


@law("")
def independent_images(image: Term, sequence: Term, place: Term) -> Instance:
    """Entry i is a function of entry place(i) of an independent sequence, each used once."""
    require_fixed(place)
    i = fresh("i", [image, sequence, place])
    j = fresh("j", [image, sequence, place])
    here, there = applied(place, [i]), applied(place, [j])
    premises = [
        fact("independent", sequence),
        for_each(i, all_of([fact("integer", here), fact("measurable", image[i], sequence[here])])),
        for_each(i, for_each(j, implies(node("eq", here, there), node("eq", i, j)))),
    ]
    return Instance(premises, fact("independent", image))


@law("")
def law_chain(*values: Term) -> Instance:
    """Reflexivity for one value, symmetry for two, transitivity for three."""
    if not 1 <= len(values) <= 3:
        raise Refusal("needs one, two or three values")
    links = [fact("same_law", b, a) for a, b in pairwise(values)]
    return Instance(links, fact("same_law", values[0], values[-1]))


@law("")
def law_of_image(function: Term, first: Term, second: Term) -> Instance:
    require_fixed(function)
    many = len(function.bound) > 1
    images = [applied(function, operands(v, "tuple") if many else [v]) for v in (first, second)]
    return Instance([fact("same_law", first, second)], fact("same_law", *images))


@law("equality in law")
def mean_of_law(first: Term, second: Term) -> Instance:
    return Instance([fact("same_law", first, second)], node("eq", expect(first), expect(second)))


@law("")
def law_of_tuple(first: Term, second: Term) -> Instance:
    """Tuples whose first parts have the same law, as have the rests, independently."""
    a, *a_rest = operands(first, "tuple")
    b, *b_rest = operands(second, "tuple", size=len(first.args))
    rests = bundle(a_rest), bundle(b_rest)
    premises = [fact("same_law", a, b), fact("same_law", *rests)]
    premises += [fact("independent", a, rests[0]), fact("independent", b, rests[1])]
    return Instance(premises, fact("same_law", first, second))


@law("")
def law_of_sequence(first: Term, second: Term) -> Instance:
    i = fresh("i", [first, second])
    premises = [for_each(i, fact("same_law", first[i], second[i]))]
    premises += [fact("independent", first), fact("independent", second)]
    return Instance(premises, fact("same_law", first, second))


@law("the law of a fair sign")
def fair_signs(first: Term, second: Term) -> Instance:
    premises = []
    for sign in (first, second):
        premises += [
            any_of([node("eq", sign, 1), node("eq", sign, -1)]),
            node("eq", expect(sign), 0),
        ]
    return Instance(premises, fact("same_law", first, second))


@law("exchanging independent copies")
def exchange(first: Term, second: Term, signs: Term) -> Instance:
    """Swap the two sequences at each index where the sign is not 1."""
    i = fresh("i", [first, second, signs])
    kept = node("eq", signs[i], 1)
    swapped = [
        node("lambda", node("if", kept, a[i], b[i]), i)
        for a, b in ((first, second), (second, first))
    ]
    pair = node("tuple", first, second)
    premises = [
        fact("independent", first),
        fact("independent", second),
        fact("independent", first, second),
        for_each(i, fact("same_law", first[i], second[i])),
        fact("independent", signs, pair),
    ]
    return Instance(premises, fact("same_law", pair, Term("tuple", swapped)))
