"""What each law does, in words. A law that has no entry here goes by its title."""

from collections.abc import Collection, Sequence

from symbounds.chain.derivations import INDEPENDENCE, TAKING_OUT, TOWER
from symbounds.display.explain.arguments import SHORT, THAT, USE, Argument, Scope, clauses
from symbounds.display.explain.wording import KNOWN, is_readable, listed, size_of
from symbounds.kernel.binding import body_at, canonical
from symbounds.kernel.core import Sentence
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.real.laws import Law, instance
from symbounds.kernel.terms import RELATIONS, Term, conjuncts, node, var
from symbounds.search.connectives import core

# Those that the kernel leaves untitled, and those whose title does not say enough.
_STATEMENTS = {
    "function_of": "it is built from values that are known",
    "known_through": "what is known from something known is known",
    "independent_constant": "a constant is independent of everything",
    "independent_functions": "functions of independent variables are independent",
    "independent_one_more": "one more variable that is independent of the rest may be added",
    "independent_entries": "disjoint groups of independent variables are independent",
    "independent_rows": "independent sequences may be read side by side",
    "independent_images": "functions of separate independent entries are independent",
    "law_chain": "equality in law is an equivalence",
    "law_of_image": "a function of variables with the same law has the same law",
    "mean_of_law": "variables with the same law have the same mean",
    "law_of_tuple": "independent parts with the same laws have the same joint law",
    "law_of_sequence": "independent entries with the same laws have the same joint law",
    "fair_signs": "all fair signs have the same law",
    "exchange": "swapping independent copies, wherever a sign says so, keeps their joint law",
    "variance_of_sum": "the variances of independent terms add",
    "mean_of_product": "the mean of a product of independent factors is the product of the means",
    "least_bound": "a supremum with an upper bound is the least upper bound",
    "one_term": "a sum of nonnegative terms is at least each of them",
    "exception": "a claim for each index can fail only at some index",
    "congruence": "equal parts give equal values",
    "equals_for_equals": "equals may be put for equals",
    "square_sign": "a square is not negative",
    "norm_sign": "a norm is not negative",
    "definite": "only the zero vector has norm 0",
    "own_transpose": "a symmetric matrix is its own transpose",
    "dimension": "the dimension is a positive integer",
    "unit_length": "a unit vector has length 1",
    "above_tangent": "a convex function lies above its tangents",
    "stationary_point": "the gradient vanishes at a minimum",
    "constant_sign": "the constant of such a bound is not negative",
    "constant_order": "the lower bound on the curvature is at most the upper one",
    "weaker_curvature": "a stronger bound on the curvature gives a weaker one",
    "from_some_value_on": "what holds from some value on holds eventually",
    "limit_at_infinity": "this is how the value of a limit is defined",
    "fails_on_an_interval": "what fails on a whole interval does not hold almost everywhere",
    "almost_everywhere": "finitely many points do not affect an integral",
}
_FUNCTION_LAWS = {
    "sign": "the sign of {}",
    "range": "the range of {}",
    "step": "the recurrence of {}",
    "Stirling": "Stirling's bounds for {}",
    "series": "a term of the series of {}",
    "sum": "the addition formula for {}",
    "mirror": "the symmetry of {}",
    "order": "the monotonicity of {}",
}
_REAL_LAWS = {
    "gap": "that distinct integers differ by at least 1",
    "inverse": "that exp and log are inverse",
    "e": "the definition of e",
    "log base": "the change of base",
    "sin circle": "Pythagoras' identity",
}
_ONE_TERM = {"the last term apart": "last ", "the first term apart": "first "}


def title_of(name: str, title: str) -> str:
    """As it follows the word "use". The kernel gives an untitled law its name for a title."""
    if title != name:
        return title
    return f"the fact that {_STATEMENTS[name]}" if name in _STATEMENTS else name.replace("_", " ")


def law_in_words(name: str, title: str, terms: Sequence[Term], used: Term, at: Scope) -> Sentence:
    """``used`` is the part of the law's conclusion that the proof goes on with."""
    if name == "sup_bounds":
        return (USE, *_of_a_supremum(core(used)))
    if name == "freeze" and is_readable(given := at.value(terms[1])):
        return ("hold fixed what is known given ", *given, " and average over the independent rest")
    if name == "jensen" and terms[1].op == "lambda" and len(terms[1].bound) == 1:
        leaf = next(
            var(x) for x in "xyzuvw" if x not in terms[1].names | at.wording.fixed or x == "w"
        )
        function = at.term(body_at(terms[1], leaf))
        return (f"apply {title} to the convex function ", function, " of ", leaf)
    if name == "equals_for_equals" and is_readable(equation := at.formula(terms[2])):
        return ("substitute ", *equation)
    if name in _STATEMENTS:
        return (USE, THAT, _STATEMENTS[name])
    return (USE, title_of(name, title))


def known_in_words(known: Term, parts: Sequence[Argument], at: Scope) -> Sentence:
    """Why a value is known, where ``parts`` say that its operands are."""
    value, given = known.args
    source = at.value(given) if is_readable(at.value(given)) else ("what is given",)
    operands = listed(part.claim[:1] for part in parts)
    if not value.is_random:
        words: Sentence = ("it is not random",)
    elif value.reads_law and value.args[1:] == (given,):
        words = ("it is a mean given ", *source)
    elif not parts:
        words = ("it can be read off from ", *source)
    elif all(part.claim[1:2] == (KNOWN,) for part in parts) and size_of(operands) <= SHORT:
        words = ("it is built from ", *operands, ", known given ", *source)
    else:
        words = ("it is built from values that are known given ", *source)
    return (USE, THAT, *words)


def _of_a_supremum(used: Term) -> Sentence:
    if used.op == "eq":
        return (THAT, "a supremum over finitely many terms is attained")
    if used.op == "le" and used.args[1].op == "sup":
        return (THAT, "no term exceeds the supremum")
    return ("the definition of a supremum",)


def rewriting_in_words(
    laws: Sequence[str], sides: Sequence[Term], claim: Term, at: Scope
) -> Sentence:
    """The laws of a normal form. ``sides`` are the conditions that it asked for."""
    facts = [core(side) for side in sides if core(side).op == "fact"]
    givens = dict.fromkeys(at.value(f.args[1]) for f in facts if f.value == "measurable")
    said: list[Sentence] = []
    for law in laws:
        if law == TAKING_OUT:
            is_clear = len(givens) == 1 and all(map(is_readable, givens))
            said.append(("take out what is known", *((" given ", *listed(givens)) * is_clear)))
        elif law == INDEPENDENCE:
            pairs = list(
                dict.fromkeys(at.formula(s) for s in sides if core(s).value == "independent")
            )
            is_clear = len(pairs) == 1 and is_readable(pairs[0])
            apart = {f.args[-1] for f in facts if f.value == "independent"}
            conditions = {p.args[1] for p in claim.walk() if p.op == "expect" and p.args[1:]}
            is_given = set(map(canonical, apart)) <= set(map(canonical, conditions))
            outcome = "drop the condition from its mean" if is_given else "factor its mean out"
            said.append(("as ", *pairs[0], f", {outcome}") if is_clear else ("use independence",))
        elif law.endswith(" apart"):
            which = _ONE_TERM.get(law)
            said.append((f"split off {f'the {which}' if which else 'one '}term",))
        else:
            said.append(("use the tower property" if law == TOWER else f"use {law}",))
    return clauses(*said, between=", ") if len(said) > 2 else listed(said)


def real_laws_in_words(laws: Sequence[Law], claims: Collection[Term], at: Scope) -> Sentence:
    """To follow the word "use". A bound that is itself one of the claims goes by its name."""
    bounded = {name.split()[0] for name, _ in laws if name.endswith(("tangent", "pole"))}
    laws = [law for law in laws if law[0].removesuffix(" sign") not in bounded]
    said = [_real_law(name, values, at) for name, values in laws]
    said = [
        _real_law(name, (), at) if words[0] in claims else words
        for (name, _), words in zip(laws, said, strict=True)
    ]
    bounds = [words for words in dict.fromkeys(said) if isinstance(words[0], Term)]
    if len(bounds) > 3 or not all(map(is_readable, bounds)):
        said = [_real_law(name, (), at) for name, _ in laws]
    return listed(dict.fromkeys(said))


def _real_law(name: str, values: Sequence[Term], at: Scope) -> Sentence:
    function, _, kind = name.partition(" ")
    if name in _REAL_LAWS:
        return (_REAL_LAWS[name],)
    if function == "power":
        return ("the laws of powers",)
    if kind in ("tangent", "pole") or name in ("floor", "ceil"):
        bound = _bound_in(instance(name, *values)) if values else None
        return (at.term(bound),) if bound else (f"a standard bound on {function}",)
    entry = OPERATORS.get(function)
    if kind == "order" and entry and entry.trend:
        return (f"that {function} is {'increasing' if entry.trend > 0 else 'decreasing'}",)
    return (_FUNCTION_LAWS.get(kind, "the definition of {}").format(function),)


def _bound_in(law: Term) -> Term | None:
    """The inequality that a law states, without its conditions and its case of equality."""
    law = core(law)
    if law.op == "or" and law.args[0].op in ("lt", "gt"):
        return node(law.args[0].op[0] + "e", *law.args[0].args)
    return law if all(part.op in RELATIONS for part in conjuncts(law)) else None
