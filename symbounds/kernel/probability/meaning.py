"""What the derived notions mean, in terms of the primitive ones.

The primitive facts are integer, measurable, independent (of one sequence, or of several values)
and same_law (of two values). The primitive operators leave out P, Var, Inf, Norm and Exists.
"""

from functools import lru_cache
from itertools import permutations

from symbounds.kernel.binding import apply, fresh
from symbounds.kernel.terms import ONE, ZERO, Term, all_of, any_of, fact, implies, node

DISTRIBUTIONS = ("normal", "bernoulli", "subgaussian")


def for_each(index: Term, formula: Term) -> Term:
    """The formula, for every integer."""
    return node("forall", implies(fact("integer", index), formula), index)


def within(position: Term, low: Term, high: Term) -> Term:
    return all_of(
        [fact("integer", position), node("le", low, position), node("le", position, high)]
    )


def expect(body: Term, *given: Term) -> Term:
    return node("expect", body, *given)


def meaning(named: Term) -> Term:
    """A named hypothesis written out one level, or itself if it is primitive."""
    args = named.args
    i = fresh("i", args)
    j = fresh("j", args)
    if named.value in DISTRIBUTIONS and any(parameter.is_random for parameter in args[1:]):
        return named
    match named.value, len(args):
        case "bernoulli", _:
            is_bit = any_of([node("eq", args[0], 0), node("eq", args[0], 1)])
            return all_of([is_bit, node("eq", expect(args[0]), args[1])])
        case "normal" | "subgaussian", _:  # a law is fixed by its moment generating function
            s = fresh("s", args)
            tilted, exponent = node("exp", s * args[0]), s**2 * args[-1] / 2
            if named.value == "normal":
                bound = node("eq", expect(tilted), node("exp", s * args[1] + exponent))
            else:
                bound = node("le", expect(tilted), node("exp", exponent))
            is_finite = fact("moment", tilted, ONE, ZERO)
            return all_of([node("forall", bound, s), node("forall", is_finite, s)])
        case "same_law", 1:
            return for_each(i, for_each(j, fact("same_law", args[0][i], args[0][j])))
        case "same_law", count if count > 2:
            return all_of(fact("same_law", *pair) for pair in permutations(args, 2))
        case "iid", _:
            return all_of([fact("independent", *args), fact("same_law", *args)])
        case "stationary", _:
            return for_each(j, fact("same_law", args[0], node("lambda", args[0][i + j], i)))
        case "rademacher", _:
            sign = args[0][i]
            fair = [
                any_of([node("eq", sign, 1), node("eq", sign, -1)]),
                node("eq", expect(sign), 0),
            ]
            return all_of([fact("independent", *args), *(for_each(i, part) for part in fair)])
        case "ghost", _:
            copies = for_each(i, fact("same_law", args[0][i], args[1][i]))
            return all_of([fact("independent", args[0]), fact("independent", *args), copies])
        case "filtration", _:
            grows = implies(node("le", i, j), fact("measurable", args[0][i], args[0][j]))
            return for_each(i, for_each(j, grows))
        case "adapted" | "predictable", _:
            known = fact(
                "measurable", args[0][i], args[1][i if named.value == "adapted" else i - 1]
            )
            return all_of([fact("filtration", args[1]), for_each(i, known)])
        case "centred", 1:
            return node("eq", expect(args[0]), 0)
        case "centred", _:
            return for_each(i, node("eq", expect(args[0][i], args[1][i - 1]), 0))
        case "bounded", _:
            return all_of([node("le", args[1], args[0]), node("le", args[0], args[2])])
        case "bounded_differences", _:
            g, c, n = args
            v, z = fresh("v", args), fresh("z", args)
            entries = (v[j], node("if", node("eq", j, i), z, v[j]))
            before, after = (apply(g, [node("seq", entry, j, ONE, n)]) for entry in entries)
            small = node("le", node("abs", before - after), apply(c, [i], "index"))
            return node("forall", node("forall", node("forall", small, z), v), i, ONE, n)
    return named


@lru_cache(maxsize=100_000)
def plain(term: Term) -> Term:
    """The same term with primitive operators alone. Named hypotheses keep their names."""
    if term.is_real:
        return term
    args = [plain(a) for a in term.args]
    match term.op:
        case "prob":
            return expect(node("indicator", args[0]), *args[1:])
        case "variance":
            return expect((args[0] - expect(*args)) ** 2, *args[1:])
        case "inf":
            return -node("sup", -args[0], *args[1:])
        case "norm":
            return node("sqrt", node("sum", args[0] ** 2, *args[1:]))
        case "exists":
            return node("not", node("forall", node("not", args[0]), *args[1:]))
    return term.with_args(args)
