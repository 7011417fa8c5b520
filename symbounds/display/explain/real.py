"""Retell a derivation about real variables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from symbounds.chain.derivations import (
    METHODS,
    balanced,
    has_idea,
    is_about_integers,
    is_clerical,
    is_sign,
)
from symbounds.display.explain.arguments import (
    ASSUMED,
    BECOMES,
    SHORT,
    TO_GET,
    USE,
    Argument,
    Scope,
    clauses,
    combined,
)
from symbounds.display.explain.laws import real_laws_in_words
from symbounds.display.explain.wording import is_readable, listed, size_of
from symbounds.kernel.core import Goal, Sentence, Theorem
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.real.algebra import STRICT, TRIVIAL
from symbounds.kernel.real.cones import Part, Piece
from symbounds.kernel.real.laws import Law
from symbounds.kernel.terms import ONE, ZERO, Term, add_all, all_of, conjuncts, literal, node
from symbounds.syntax.text.tidy import tidy

Tell = Callable[[Theorem, Scope], Argument]

_BOTH_SIDES = {"log": "take logarithms", "exp": "take exponentials", "square": "square both sides"}
_OF_THE_GAP = {
    "concavity": "the concavity of the gap between the sides",
    "the sign of a derivative": "the derivative of the gap between the sides",
}
_REARRANGE: Sentence = ("rearrange",)
_QUOTED = 30  # nodes


def about_reals(theorem: Theorem, at: Scope, tell: Tell) -> Argument:
    """The moves that change the claim, then the one that settles it."""
    claim = at.formula(theorem.goal.claim)
    moves: list[Sentence] = []
    lemmas: list[Argument] = []
    routine: list[Argument] = []
    while step := _move(theorem, at):
        move, onward = step
        moves += [move] * bool(move and move not in moves[-1:])
        for premise in theorem.premises:
            if premise is not onward:
                is_lemma = theorem.rule in ("have", "replace") and not _is_routine(premise)
                is_lemma = is_lemma or has_idea(premise)
                (lemmas if is_lemma else routine).append(tell(premise, at))
        for sign in theorem.signs:
            (lemmas if has_idea(sign) else routine).append(tell(sign, at))
        theorem = onward
    end = _ending(theorem, at, tell)
    if method := METHODS.get(theorem.application.rule):
        end = replace(end, name=_OF_THE_GAP.get(method, method), is_key=True)
    is_algebra = not (end.how or end.parts)
    moves = [move for move in moves if move != _REARRANGE or not (is_algebra or moves[1:])]
    how, parts = end.how, end.parts
    if end.claim != claim and moves and not is_algebra:
        if is_readable(end.claim) and size_of(end.claim) <= _QUOTED:
            how = clauses((*listed(moves), TO_GET, *end.claim), end.how)
        else:
            how = clauses(listed(moves), ("then ", *end.how))
            parts = (Argument(end.claim, lead=(BECOMES,)), *parts)
    elif moves:
        how = clauses(listed(moves), end.how)
    then = replace(end, claim=claim, how=how, parts=parts, routine=(*routine, *end.routine))
    if moves or lemmas:
        then = replace(then, source=())
    plain = [lemma for lemma in lemmas if not (lemma.how or lemma.parts)]
    then = replace(then, routine=(*then.routine, *plain))
    lemmas = [lemma for lemma in lemmas if lemma not in plain]
    return combined(claim, lemmas, then) if lemmas else then


def _is_routine(theorem: Theorem) -> bool:
    claim = theorem.goal.claim
    is_plain = is_sign(claim) or is_clerical(claim) or claim.op in ("or", "implies", "ne")
    return (is_plain or theorem.rule == "evident") and not has_idea(theorem)


def _move(theorem: Theorem, at: Scope) -> tuple[Sentence, Theorem] | None:
    """What a step does, if it leaves one thing to show; and the theorem of that."""
    premises = theorem.premises
    match theorem.application:
        case "real.have", _:
            return (), premises[-1]
        case "real.define", (Term() as name, Term() as value):
            return ("let ", node("eq", at.term(name), at.term(value))), premises[-1]
        case "real.replace", (Term() as old, Term() as new):
            words = ("substitute ", at.term(new), " for ", at.term(old))
            return words if is_readable(words) else ("substitute",), premises[-1]
        case "real.both_sides", (str() as function,):
            return (_BOTH_SIDES[function],), premises[0]
        case "real.compare_inside", _:
            function = theorem.goal.claim.args[0].op
            way = "increasing" if OPERATORS[function].trend > 0 else "decreasing"
            return (f"compare the arguments of the {way} function {function}",), premises[0]
        case "real.contrapose", (Term() as fact,):
            return ("suppose the contrary, so as to contradict ", *at.formula(fact)), premises[0]
        case "real.rearrange", (_, ((_, Term() as relation),)) if relation is not TRIVIAL:
            return _REARRANGE, premises[0]
    return None


def _ending(theorem: Theorem, at: Scope, tell: Tell) -> Argument:
    goal, premises = theorem.goal, theorem.premises
    claim = at.formula(goal.claim)

    def argument(how: Sentence, main: Sequence[Argument] = (), skipped: int = 0) -> Argument:
        """The premises that follow the main ones are routine, unless they hold an idea."""
        rest = [*premises[skipped or len(main) :], *theorem.signs]
        parts = (*main, *(tell(premise, at) for premise in rest if has_idea(premise)))
        routine = tuple(tell(premise, at) for premise in rest if not has_idea(premise))
        return Argument(claim, how, parts, routine)

    def part(position: int, *lead: str | Term, known: Term | None = None) -> Argument:
        inner = at.knowing(known, "the induction hypothesis") if known else at
        return replace(tell(premises[position], inner), lead=lead)

    match theorem.application:
        case "real.evident", _ if goal.claim in goal.facts:
            source = at.sources.get(goal.claim)
            return Argument(claim, source=(source,) if source else ASSUMED)
        case "real.evident", _:
            is_whole = is_about_integers(goal.claim)
            said = "it is built from integers" if is_whole else "read off the signs of its parts"
            return Argument(claim, beside_claim=(said,))
        case "real.compute", _:
            return argument(("work out both sides, with certified error bounds",))
        case "real.arithmetic", _:
            return argument(basic_laws([theorem], at))
        case "real.rearrange", (_, tuple() as pairs):
            count = sum(relation is not TRIVIAL for _, relation in pairs)
            told = [tell(premise, at) for premise in premises[:count]]
            how = _combination(theorem, pairs, at)
            if count:
                return argument(how, told, count)
            signs = [*premises, *theorem.signs]
            main = [s for s in signs if has_idea(s) or not (s.rule == "evident" or _is_routine(s))]
            routine = tuple(tell(sign, at) for sign in signs if sign not in main)
            return _by_signs(Argument(claim, how, tuple(tell(s, at) for s in main), routine))
        case "real.read_coefficients", (Term() as weight, tuple() as pairs, tuple() as pieces, _):
            added = {r for _, r in pairs if r.op != "eq" and r.free}
            told = [tell(premise, at) for premise in premises if premise.goal.claim in added]
            routine = tuple(tell(p, at) for p in premises if p.goal.claim not in added)
            return Argument(claim, _coefficients(weight, pairs, pieces, at), tuple(told), routine)
        case "real.cases", alternatives:
            cases = [at.formula(case) for case in alternatives if isinstance(case, Term)]
            told = [replace(part(k, "where ", *case), claim=()) for k, case in enumerate(cases)]
            return argument(by_cases(told), told)
        case "real.specialise", (Goal() as general, tuple() as values):
            return _special_case(theorem, general, values, at, tell)
        case "real.monotone", (Term() as x, Term() as anchor, int() as direction, *_):
            x, anchor = at.term(x), at.term(anchor)
            told = [part(0, "at ", x, " = ", anchor)]
            for way, relation in ((1, "gt"), (-1, "lt")):
                if direction in (0, way):
                    side = node(relation, x, anchor)
                    told.append(part(len(told), "the derivative of the gap, for ", side))
            start = (
                "it holds at ",
                x,
                " = ",
                anchor,
                ", and the gap between the sides grows as ",
                x,
            )
            if direction:
                trend = "rises" if direction > 0 else "falls"
                return _smooth(
                    argument((*start, f" {trend} from there, as its derivative shows"), told)
                )
            sign = x if anchor is ZERO else x - anchor
            how = (*start, " moves away, since its derivative has the sign of ", sign)
            return _smooth(argument(how, told))
        case "real.towards_infinity", (Term() as x, int() as direction, *_):
            going = "grows" if direction > 0 else "falls"
            how = ("as ", at.term(x), f" {going} without bound, the gap between the sides shrinks")
            told = [part(0, "the limit of the gap"), part(1, "its derivative")]
            return _smooth(argument((*how, " to a limit that is not negative"), told))
        case "real.concave", (Term() as x, Term() as low, Term() as high, _, Term() as scale):
            x, low, high = map(at.term, (x, low, high))
            told = [part(0, "at ", x, " = ", low), part(1, "at ", x, " = ", high)]
            how = ("it holds at ", x, " = ", low, " and at ", x, " = ", high)
            if scale is ONE:
                told.append(part(2, "the second derivative of the gap"))
                how += (", and in between the gap between the sides is concave in ", x)
            else:
                told.append(part(2, "the gap's derivative over ", at.term(scale), " never rises"))
                how += (", and in between the gap between the sides can only rise and then fall",)
            return _smooth(argument(how, told))
        case "real.induct", (Term() as n, Term() as base, _):
            n, first = at.term(n), at.term(base)
            step = part(1, "from ", n, " to ", n + 1, known=goal.claim)
            told = [part(0, "at ", n, " = ", first), step]
            return argument(("use induction on ", n, ", from ", n, " = ", first), told)
        case "real.branch_and_bound" as rule, (*_, tuple() as splits, _):
            method = f"use {METHODS[rule]}" + f", on {len(splits) + 1} pieces" * bool(splits)
            return argument((method,), [tell(premise, at) for premise in premises])
        case (
            "real.subdivide" | "real.bernstein" | "real.shrink" as rule,
            (tuple() as box, *_, int() as pieces, _),
        ):
            spans = [all_of([node("le", lo, x), node("le", x, hi)]) for x, (lo, hi) in box]
            cuts = f", cut into {pieces} pieces" * (pieces > 1)
            return argument((f"use {METHODS[rule]} on ", *listed(map(at.term, spans)), cuts))
    told = [tell(premise, at) for premise in premises]
    return argument((f"use the rule {theorem.rule!r}",), told)


def _by_signs(argument: Argument) -> Argument:
    """An identity, and the signs of its factors: one of those may be the whole idea."""
    if not argument.parts:
        return argument
    sides = {
        side
        for part in argument.parts
        for w in part.claim[:1]
        if isinstance(w, Term)
        for side in w.args
    }
    if not argument.how or not sides.isdisjoint(argument.how):  # the gap is that one factor
        argument = replace(argument, how=())
        return combined(argument.claim, argument.parts, replace(argument, parts=()))
    if not all(part.is_short for part in argument.parts):
        return argument
    signs = listed(part.claim for part in argument.parts)
    return replace(argument, how=(*argument.how, " since ", *signs))


def _special_case(
    theorem: Theorem, general: Goal, values: Sequence[tuple[Term, Term]], at: Scope, tell: Tell
) -> Argument:
    claim, (wider, *needs) = at.formula(theorem.goal.claim), theorem.premises
    lemmas = tuple(tell(need, at) for need in needs if has_idea(need))
    routine = tuple(tell(need, at) for need in needs if not has_idea(need))
    given = {name: at.term(value) for name, value in values}
    is_renamed = len({value for value in given.values() if value.op == "var"}) == len(given)
    if is_renamed or not has_idea(wider):  # the general form would tell the reader nothing
        then = tell(wider, replace(at, legend=given, sources={}))
        return combined(claim, lemmas, replace(then, routine=(*routine, *then.routine)))
    inner = replace(at, legend={}, sources={})  # its names are its own
    told = replace(tell(wider, inner), lead=_given(general, inner))
    put = at.values((inner.term(name), value) for name, value in values)
    how = ("apply the inequality ", *told.claim, *((" at ", *put) if put else ()))
    return Argument(claim, how, (told, *lemmas), routine)


def basic_laws(steps: Iterable[Theorem], at: Scope) -> Sentence:
    """The laws of functions that these steps of arithmetic use."""
    laws: list[Law] = []
    claims: set[Term] = set()
    for step in steps:
        match step.application:
            case "real.arithmetic", (tuple() as used, *_):
                claims.add(at.term(balanced(step.goal.claim)))
                is_equation = step.goal.claim.op == "eq"  # it needs only f(a) == f(a)
                laws += [law for law in used if not (is_equation and law[0].endswith(" order"))]
    return (USE, *real_laws_in_words(laws, claims, at)) if laws else ()


def by_cases(cases: Sequence[Argument]) -> Sentence:
    """Each case has its condition after the first word of its lead."""
    together = listed(case.lead[1:] for case in cases)
    is_short = is_readable(together) and size_of(together) <= _QUOTED
    is_short = is_short and not any(" and " in case.lead for case in cases)
    return ("treat the cases ", *together, " apart") if is_short else (f"treat {len(cases)} cases",)


def _smooth(argument: Argument) -> Argument:
    """Its side conditions are about a point on the way, which the reader has not met."""
    smooth = Argument(("the gap is differentiable",))
    hidden = (replace(condition, is_clerical=True) for condition in argument.routine)
    return replace(argument, routine=(smooth, *hidden))


def _given(goal: Goal, at: Scope) -> Sentence:
    facts = [at.formula(fact) for fact in conjuncts(all_of(goal.facts))]
    return ("where ", *listed(facts)) if facts else ()


def _unfolding(identity: Term) -> Sentence:
    """Where the sides have a function more and less often, it must have been written out."""
    left, right = (Counter(part.op for part in side.walk()) for side in identity.args)
    unequal = (op for op in OPERATORS if left[op] != right[op])
    defined = [op for op in unequal if OPERATORS[op].definition or OPERATORS[op].pieces]
    laws = [
        "the laws of logarithms" if op == "log" else f"the definition of {op}" for op in defined
    ]
    return (USE, *listed(laws)) if laws else ()


def _coefficients(
    weight: Term, pairs: Sequence[Part], pieces: Sequence[Piece], at: Scope
) -> Sentence:
    times: Sentence = ("multiply by ", at.term(weight))
    if not (is_readable(times) and size_of(times) <= _QUOTED):
        times = ("clear the denominators",)
    start = () if weight is ONE else times
    if not pieces:
        total = at.term(add_all(factor for factor, relation in pairs if relation is TRIVIAL))
        squares: Sentence = ("write the gap between the sides as ", total)
        if not (is_readable(squares) and size_of(squares) <= 2 * SHORT):
            squares = ("write the gap between the sides as a sum of weighted squares",)
        if total is ZERO:
            return clauses(start, ("add up multiples of the inequalities below",))
        has_facts = any(relation is not TRIVIAL for _, relation in pairs)
        return clauses(start, (*squares, *(", plus multiples of the assumptions",) * has_facts))
    end = "no coefficient is negative"
    if any(means for _, means in pieces):
        end = "the inequality of the means pays for each negative term"
    if not any(cuts for cuts, _ in pieces):
        return clauses(start, (f"expand the gap between the sides: {end}",))
    split = f"split into {len(pieces)} cases by the sizes of the variables"
    split = split if pieces[1:] else "order the variables, by symmetry"
    return clauses(start, (split,), (f"expand in their differences: {end}",))


def _combination(theorem: Theorem, pairs: Sequence[tuple[Term, Term]], at: Scope) -> Sentence:
    if not pairs:
        return _unfolding(theorem.goal.claim)
    if len(pairs) == 1:
        sign = "positive" if theorem.goal.claim.op in STRICT else "not negative"
        gap = at.term(pairs[0][0])
        sides = [tidy(s) for side in at.term(theorem.goal.claim).args for s in (side, -side)]
        if literal(gap) == 0 or gap in sides:
            return ()
        words: Sentence = ("the two sides differ by ", gap, f", which is {sign}")
        return words if is_readable(words) and gap.size <= SHORT else ()
    multiples: list[Sentence] = []
    for weight, relation in pairs:
        shown = at.term(weight)
        scale: Sentence = (
            () if shown is ONE else ("(", shown, ") times ") if shown.args else (shown, " times ")
        )
        multiples.append((shown,) if relation is TRIVIAL else (*scale, *at.formula(relation)))
    words = ("add up ", *listed(multiples))
    is_short = is_readable(words) and size_of(words) <= SHORT
    return words if is_short else ("add up multiples of the inequalities below",)
