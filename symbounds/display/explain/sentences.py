"""What each rule says to a reader, from the theorem and the arguments that it keeps.

A rule with no entry, or an empty sentence, is bookkeeping that an explanation may leave out.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from symbounds.kernel.analysis import laws as analysis
from symbounds.kernel.core import Goal, Sentence, Theorem
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.probability.laws import LAWS, instance_of
from symbounds.kernel.probability.logic import instance
from symbounds.kernel.problem import Problem
from symbounds.kernel.real.algebra import STRICT, TRIVIAL
from symbounds.kernel.real.solver import Law
from symbounds.kernel.terms import ONE, ZERO, Term, all_of, conjuncts, node

Pairs = Sequence[tuple[Term, Term]]


def says(theorem: Theorem) -> Sentence:
    rule, arguments = theorem.application
    return _SENTENCES[rule](theorem, *arguments) if rule in _SENTENCES else ()


def joined(formulas: Iterable[str | Term], between: str = ", ") -> Sentence:
    return tuple(part for formula in formulas for part in (between, formula))[1:]


def _evident(theorem: Theorem) -> Sentence:
    claim = theorem.goal.claim
    if claim in theorem.goal.facts:
        return ("By assumption.",)
    return ("It is built from integers." if claim.op == "fact" else "By the signs of its parts.",)


def _arithmetic(_: Theorem, laws: Sequence[Law], *limits: object) -> Sentence:
    topics = sorted({name.split()[0] for name, _ in laws} - {"gap", "inverse", "e"})
    basis = f" and the basic laws of {', '.join(topics)}" if topics else ""
    return (f"By arithmetic{basis}.",)


def _combination(theorem: Theorem, _: object, parts: Pairs) -> Sentence:
    if not parts:
        return ("The two sides simplify to the same thing.",)
    if len(parts) > 1:
        words: Sentence = ()
        for weight, relation in parts:
            scale: Sentence = () if weight is ONE else (weight, " times ")
            words += (" and " if words else "Add ", *scale, relation)
        return (*words, ".")
    [(weight, relation)] = parts
    if relation is TRIVIAL:
        sign = "positive" if theorem.goal.claim.op in STRICT else "not negative"
        return ("The two sides differ by ", weight, f", which is {sign}.")
    if weight.op == "num":
        return ("Simplify.",)
    return ("Simplify, and cancel the factor ", weight, ".")


def _special_case(_: Theorem, general: Goal, values: Pairs) -> Sentence:
    return ("This is ", general.claim, " at ", *joined(node("eq", *pair) for pair in values), ".")


def _inside(theorem: Theorem) -> Sentence:
    function = theorem.goal.claim.args[0].op
    way = "increasing" if OPERATORS[function].trend > 0 else "decreasing"
    return (f"Compare the arguments, since {function} is {way}.",)


def _monotone(_: Theorem, x: Term, anchor: Term, direction: int, *rest: object) -> Sentence:
    start = ("It holds at ", node("eq", x, anchor), ", and the gap between the sides grows as ", x)
    if not direction:
        sign = x if anchor is ZERO else x - anchor
        return (*start, " moves away: its derivative has the sign of ", sign, ".")
    way, trend = ("above", "negative") if direction > 0 else ("below", "positive")
    return (*start, f" moves {way} it: its derivative is not {trend}.")


def _towards_infinity(_: Theorem, x: Term, direction: int, *rest: object) -> Sentence:
    way = "grows" if direction > 0 else "falls"
    return ("As ", x, f" {way} without bound, the gap shrinks to a limit that is not negative.")


def _concave(_: Theorem, x: Term, low: Term, high: Term, region: object, scale: Term) -> Sentence:
    ends = ("It holds at ", node("eq", x, low), " and at ", node("eq", x, high))
    if scale is ONE:
        return (*ends, ", and the gap between the sides is concave in ", x, ".")
    shape = ", and the gap between the sides can only rise and then fall: its derivative over "
    return (*ends, shape, scale, " never increases.")


def _boxes(
    _: Theorem, box: Sequence[tuple[Term, tuple[Fraction, Fraction]]], pieces: int, budget: None
) -> Sentence:
    ranges = [all_of([node("le", low, x), node("le", x, high)]) for x, (low, high) in box]
    count = f", cut into {pieces} pieces." if pieces > 1 else "."
    return ("By interval arithmetic on ", *joined(ranges, " and "), count)


def _law(_: Theorem, name: str, terms: Sequence[Term]) -> Sentence:
    title = LAWS[name][0]
    return (f"by {title}: ", instance_of(name, terms).conclusion) if title else ()


def _analysis(theorem: Theorem, name: str, _: Sequence[Term]) -> Sentence:
    title = analysis.LAWS[name][0]
    return (f"by {title}: ", theorem.goal.claim) if title else ()


def _result(_: Theorem, problem: Problem, values: Pairs, name: str) -> Sentence:
    conclusion = instance(problem, dict(values))[1]
    return (f"by {name}, whose hypotheses hold here: ", conjuncts(conclusion)[0])


def _normal_form(theorem: Theorem, others: Sequence[Term], _: object) -> Sentence:
    laws = "linearity" if theorem.rule == "rearrange" else theorem.rule
    return () if others else (f"by {laws}: ", theorem.goal.claim)


def _abstraction(_: Theorem, lemmas: object, answers: object, variables: Pairs) -> Sentence:
    words: Sentence = ()
    for term, leaf in variables:
        words += (", ", node("gt", leaf, 0) if term.is_formula else leaf, " for ", term)
    return ("by algebra, writing ", *words[1:]) if words else ()


_BOTH_SIDES = {
    "log": "Take logarithms.",
    "exp": "Take exponentials.",
    "square": "Square both sides.",
}
_SENTENCES: dict[str, Callable[..., Sentence]] = {
    "real.evident": _evident,
    "real.compute": lambda _: ("By computing both sides.",),
    "real.arithmetic": _arithmetic,
    "real.rearrange": _combination,
    "real.cases": lambda _, *cases: ("By cases: ", *joined(cases), "."),
    "real.contrapose": lambda _, fact: ("If not, the assumption ", fact, " would fail."),
    "real.define": lambda _, name, value: ("Let ", node("eq", name, value), "."),
    "real.replace": lambda _, old, new: ("Put ", new, " for ", old, "."),
    "real.specialise": _special_case,
    "real.both_sides": lambda _, function: (_BOTH_SIDES[function],),
    "real.compare_inside": _inside,
    "real.monotone": _monotone,
    "real.towards_infinity": _towards_infinity,
    "real.concave": _concave,
    "real.induct": lambda _, n, start, region: ("By induction from ", node("eq", n, start), "."),
    "real.subdivide": _boxes,
    "probability.write_out": lambda _: ("by writing out the sums",),
    "probability.cases": lambda _, condition: ("consider separately whether ", condition),
    "probability.induction": lambda theorem, _: ("by induction on ", theorem.goal.claim.args[1]),
    "probability.by_analysis": _analysis,
    "probability.by_law": _law,
    "probability.by_result": _result,
    "probability.rearrange": _normal_form,
    "probability.pointwise": _abstraction,
}
