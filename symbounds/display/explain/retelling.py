"""Retell a derivation as an argument: its laws and lemmas stay, and its bookkeeping goes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from symbounds.chain import derivations
from symbounds.chain.derivations import LAW_RULES, balanced, is_clerical, is_sign
from symbounds.chain.naming import MINOR
from symbounds.display.authored import plain
from symbounds.display.explain.arguments import (
    ASSUMED,
    FOLLOWS,
    SHORT,
    THAT,
    THIS_CASE,
    USE,
    Argument,
    Scope,
    clauses,
    combined,
    distinct,
    stated,
)
from symbounds.display.explain.laws import (
    known_in_words,
    law_in_words,
    rewriting_in_words,
    title_of,
)
from symbounds.display.explain.real import about_reals, basic_laws, by_cases
from symbounds.display.explain.uses import OPENING, Use, opened, renaming, use_of
from symbounds.display.explain.wording import KNOWN, is_readable, listed, size_of
from symbounds.kernel.binding import substitute
from symbounds.kernel.core import Sentence, Theorem
from symbounds.kernel.probability.meaning import meaning
from symbounds.kernel.terms import CONVERGENCE, Term, conjuncts, negate, node
from symbounds.search.connectives import core

_TERMWISE = ("mean_sign", "sum_sign", "total_sign")
_GLUE = ("law_of_image", "law_chain")  # the idea lies in their premises
_READING = ("function_of", "known_through", "independent_functions")
_KNOWN = Argument(("what is taken out is known",))
_ALGEBRA = (
    "real.have",
    "real.replace",
    "real.rearrange",
    "real.arithmetic",
    "real.evident",
    "real.compute",
)


class Teller:
    def __init__(self, titles: Mapping[str, str]) -> None:
        self.titles = titles
        self._told: dict[tuple[Theorem, Scope], Argument] = {}

    def tell(self, theorem: Theorem, at: Scope) -> Argument:
        if (theorem, at) not in self._told:
            claim = theorem.goal.claim
            if theorem.application.rule.startswith("real."):
                told = about_reals(theorem, at, self.tell)
            else:
                told = replace(self._argue(*opened(theorem, at)), claim=_stated(claim, at))
                told = _by_definition(told, claim, at)
            is_idle = is_clerical(claim) or _is_trivial(at.term(claim))
            self._told[theorem, at] = replace(told, is_clerical=is_idle)
        return self._told[theorem, at]

    def _sorted(
        self, theorems: Iterable[Theorem], at: Scope
    ) -> tuple[tuple[Argument, ...], tuple[Argument, ...]]:
        """Those that a reader should see, and the routine ones."""
        main: list[Argument] = []
        routine: list[Argument] = []
        for theorem in _apart(theorems):
            told = self.tell(theorem, at)
            is_plain = is_sign(core(theorem.goal.claim)) and not derivations.has_idea(theorem)
            is_plain = is_plain and not told.name and not (told.source[1:] or told.parts)
            is_plain = is_plain or _is_about_existence(theorem.goal.claim)
            (routine if told.is_clerical or is_plain else main).append(told)
        return distinct(main), tuple(routine)

    def _argue(self, theorem: Theorem, at: Scope) -> Argument:
        use = use_of(theorem)
        origin, claim = use.origin, _stated(theorem.goal.claim, at)
        match origin.application:
            case "probability.assumption", _:
                return self._quoting(use, claim, at)
            case "probability.by_result", (_, tuple() as values, str() as id):
                title = _cited(plain(self.titles.get(id) or id))
                put = listed(filter(None, [at.values(values), use.places(at)]))
                how = ("apply ", title, *((" with ", *put) if put else ()))
                parts, routine = self._sorted([*origin.premises, *use.guards], at)
                return Argument(claim, how, parts, routine, title, is_direct=True, is_key=True)
            case rule, (str() as name, tuple() as terms) if rule in LAW_RULES:
                parts, routine = self._sorted([*origin.premises, *use.guards], at)
                main = [p for p in (*origin.premises, *use.guards) if not is_clerical(p.goal.claim)]
                if name in _TERMWISE and len(main) == 1:
                    return self._termwise(name, origin, main[0], claim, at)
                how = law_in_words(name, origin.rule, terms, theorem.goal.claim, at)
                if name in _READING:
                    obvious = tuple(part for part in parts if _is_obvious(part, name))
                    parts = tuple(part for part in parts if part not in obvious)
                    routine += tuple(replace(part, is_clerical=True) for part in obvious)
                if name == "function_of" or (name == "known_through" and not parts):
                    how = known_in_words(origin.goal.claim, parts, at)
                is_key = derivations.is_titled(origin) and origin.rule not in MINOR
                if name == "mean_of_law":  # why the laws agree is the point, so it comes up
                    parts = tuple(a for p in parts for a in (replace(p, parts=()), *p.parts))
                title = title_of(name, origin.rule)
                told = Argument(claim, how, parts, routine, title, is_direct=True, is_key=is_key)
                if name == "equals_for_equals":  # its conclusion is a normal form
                    told = replace(told, beside_claim=how)
                return _through(told, name) if name in _GLUE and len(parts) == 1 else told
        is_opening = origin.application.rule in OPENING
        told = self.tell(origin, at) if is_opening else self._by_rule(origin, at)
        if not (use.values or use.guards):
            return told
        parts, routine = self._sorted(use.guards, at)
        place = (" at ", *put) if (put := use.places(at)) else ()
        if told.source:
            return replace(told, source=(*told.source, *place), parts=(*told.parts, *parts))
        if told.name:
            how = ("show ", *told.claim, ": ", *told.how) if told.is_short else told.how
            return replace(told, how=how, parts=(*told.parts, *parts))
        return Argument(claim, (USE, "the fact below", *place), (told, *parts), routine)

    def _quoting(self, use: Use, claim: Sentence, at: Scope) -> Argument:
        fact = use.origin.goal.claim
        parts, routine = self._sorted(use.guards, at)
        put = use.places(at)
        source = (at.sources.get(fact, ASSUMED[0]), *((" at ", *put) if put else ()))
        return Argument(claim, (), parts, routine, source=source, quoted=frozenset([fact]))

    def _termwise(
        self, law: str, origin: Theorem, premise: Theorem, claim: Sentence, at: Scope
    ) -> Argument:
        """A relation between two means or two sums, from that between their terms."""
        premise, at = opened(premise, at)
        relation = balanced(core(premise.goal.claim))
        inner = replace(self.tell(premise, at), claim=at.formula(relation))
        if [lemma.claim for lemma in inner.known] == [inner.claim]:
            inner = replace(inner, how=(), source=inner.known[0].source)
        name, each, how = origin.rule, "of each term", ("compare term by term: ", *inner.claim)
        events: tuple[Term, ...] = ()
        brief: Sentence = ("compare term by term",)
        if law == "mean_sign":
            name, events = derivations.comparison(relation)
            each, brief = "at each outcome", (USE, name)
            how = _of_means(name, relation, events, origin.goal.claim.args[0].args[1:], at)
        why = (" (", *inner.source, ")") if inner.source and inner.source != ASSUMED else ()
        if inner.how[:1] == (FOLLOWS,):
            why = (", by " if isinstance(inner.how[1], str) else ", as ", *inner.how[1:])
        elif stated(inner.how):
            why = (", since " if inner.how[1] == THAT else ": ", *stated(inner.how))
        elif inner.how[:1] == (USE,) and "; " not in inner.how:
            why = () if events and not inner.name else (", using ", *inner.how[1:])
        elif inner.how:
            why = ("; for that, ", *inner.how)
        beside = (USE, name, *why) if events else (f"the same holds {each}", *why)
        if not is_readable(how) or size_of(how) > 1.5 * SHORT:
            return Argument(
                claim, brief, (replace(inner, parts=()), *inner.parts), (), name, beside_claim=brief
            )
        is_key = name not in (*MINOR, derivations.MONOTONICITY)
        return replace(
            inner, claim=claim, how=(*how, *why), name=name, source=(), known=(), is_direct=False,
            beside_claim=beside, is_key=is_key,
        )  # fmt: skip

    def _by_rule(self, theorem: Theorem, at: Scope) -> Argument:
        claim, premises = at.formula(theorem.goal.claim), theorem.premises
        match theorem.application:
            case "probability.rearrange", (tuple() as others, _):
                return self._rewritten(theorem, premises[: len(others)], None, at)
            case "probability.pointwise", (tuple() as lemmas, _, tuple() as variables):
                inner = Scope(at.wording, {}, _legend(variables, at))
                real = self.tell(premises[-1], inner)
                steps = derivations.steps_of(premises[-1])
                if all(step.application.rule in _ALGEBRA for step in steps) and not real.source:
                    # Its formulas are normal forms, and may be nothing like what was written.
                    hidden = (replace(a, is_clerical=True) for a in (*real.parts, *real.routine))
                    main = [*premises[-1].walk(), *filter(derivations.has_idea, steps)]
                    real = Argument(claim, basic_laws(main, inner), (), tuple(hidden))
                return self._rewritten(theorem, premises[: len(lemmas)], real, at)
            case "probability.cases", (Term() as condition,):
                told = []
                for case, premise in zip((condition, negate(condition)), premises, strict=True):
                    branch = self.tell(premise, at.knowing(case, THIS_CASE))
                    told.append(replace(branch, lead=("where ", *at.formula(case)), claim=()))
                return Argument(claim, by_cases(told), tuple(told))
            case "probability.induction", (Term() as leaf,):
                shown = at.term(theorem.goal.claim)
                at = renaming(theorem, shown.args[1], at) if shown.op == "forall" else at
                index, low = at.term(leaf), at.term(theorem.goal.claim.args[2])
                supposed = [f for f in premises[2].goal.facts if f not in theorem.goal.facts]
                inner = at.knowing(node("and", *supposed), "the induction hypothesis")
                base = replace(
                    self.tell(premises[1], at), claim=(), lead=("at ", index, " = ", low)
                )
                step = replace(
                    self.tell(premises[2], inner), lead=("from ", index, " to ", index + 1)
                )
                return Argument(claim, ("use induction on ", index), (base, step), (), "induction")
            case "probability.conjunction", _:
                return self._conjunction(theorem, at)
            case "probability.transitivity", _:
                parts, routine = self._sorted(premises, at)
                return Argument(claim, _by_way_of(premises, parts, at), parts, routine)
            case "probability.write_out", _:
                then = self.tell(premises[0], at)
                ops = {part.op for part in premises[0].goal.claim.walk()}
                is_tail = not ops.isdisjoint(("binomial_cdf", "binomial_sf"))
                move = "write the sum as a binomial tail" if is_tail else "write out the sums"
                routine = (*then.routine, *(self.tell(need, at) for need in premises[1:]))
                return Argument(claim, clauses((move,), then.how), then.parts, routine)
        if theorem.application.rule.startswith("real."):
            return self.tell(theorem, at)
        is_moment = _is_about_existence(theorem.goal.claim)
        how = ("bound its moments",) if is_moment else (f"use the rule {theorem.rule!r}",)
        return Argument(claim, how, *self._sorted(premises, at))

    def _conjunction(self, theorem: Theorem, at: Scope) -> Argument:
        claim = at.formula(theorem.goal.claim)
        told = [self.tell(premise, at) for premise in _apart(theorem.premises)]
        parts = distinct(part for part in told if not part.is_clerical) or distinct(told)
        if not parts:
            return Argument(claim)
        known = [k for part in parts for k in ([part] if part.source else part.known)]
        routine = tuple(inner for part in parts for inner in part.routine)
        if len({part.source for part in parts}) == 1 and parts[0].source:
            return replace(parts[0], claim=claim, routine=routine)
        if all(part.source or part.known or not (part.how or part.parts) for part in parts):
            return combined(claim, known, Argument(claim, routine=routine))
        how = _interleaved([part.how for part in parts])
        if size_of(how) <= SHORT and not any(part.source for part in parts):
            inside = distinct(inner for part in parts for inner in part.parts)
            quoted = frozenset().union(*(part.quoted for part in parts))
            return Argument(claim, how, inside, routine, quoted=quoted)
        return Argument(claim, ("show each part in turn",), parts)

    def _rewritten(
        self, theorem: Theorem, lemmas: Sequence[Theorem], real: Argument | None, at: Scope
    ) -> Argument:
        """By the normal form from some lemmas, and then by an argument about real numbers."""
        claim, sides = _stated(theorem.goal.claim, at), derivations.sides_of(theorem)
        main, routine = self._sorted(lemmas, at)
        laws, conditions = derivations.normal_form_laws(theorem), [s.goal.claim for s in sides]
        rewriting = rewriting_in_words(laws, conditions, theorem.goal.claim, at)
        below = []
        for side in sides:
            told, condition = self.tell(side, at), core(side.goal.claim)
            if condition.op == "fact" and condition.value == "independent":
                below.append(told)
            elif condition.op == "fact" and condition.value == "measurable":
                is_own = at.term(condition).args[0] in at.wording.parts
                routine += (told,) if is_own else (_KNOWN, replace(told, is_clerical=True))
            else:
                is_odd = not at.term(side.goal.claim).is_real
                routine += (replace(told, is_clerical=told.is_clerical or is_odd),)
        then = Argument(claim, ("then simplify",) if rewriting and not lemmas else ())
        if real is not None:
            hidden = (replace(c, is_clerical=c.is_clerical or bool(c.source)) for c in real.routine)
            then = replace(real, claim=claim, source=(), routine=tuple(hidden))
        only = main or tuple(self.tell(lemma, at) for lemma in lemmas)
        is_restated = real is None or (bool(real.source) and not (real.how or real.parts))
        if len(only) == 1 and is_restated and not rewriting:
            more = [condition for condition in routine if condition is not only[0]]
            is_same = only[0].claim == claim or core(theorem.goal.claim).op == "fact"
            if is_same or only[0].source or only[0].beside_claim or not only[0].name:
                return replace(only[0], routine=(*only[0].routine, *more))
        told = combined(claim, main, then, rewriting)
        if real is None and not told.how:
            is_linear = derivations.is_linear(theorem)
            how = "expand both sides, by linearity" if is_linear else "write it out and simplify"
            told = replace(told, how=(how,))
        return replace(
            told, parts=(*told.parts, *distinct(below)), routine=(*told.routine, *routine)
        )


def _by_way_of(links: Sequence[Theorem], parts: Sequence[Argument], at: Scope) -> Sentence:
    """A chain of relations, by the values that it passes through and the laws of its links."""
    middles = listed(at.value(link.goal.claim.args[1]) for link in links[:-1])
    is_short = is_readable(middles) and size_of(middles) <= SHORT
    way = ("go by way of ", *middles) if middles and is_short else ("chain the relations below",)
    laws = dict.fromkeys(part.name for part in parts if part.name)
    return (*way, ", using ", *listed(laws)) if laws else way


def _by_definition(told: Argument, claim: Term, at: Scope) -> Argument:
    """A named hypothesis, such as a filtration, is shown by what it means."""
    if claim.op != "fact" or told.source or told.is_key or meaning(claim) is claim:
        return told
    meant = replace(told, claim=at.formula(meaning(claim)))
    how = ("check the definition: ", *meant.claim)
    return Argument(told.claim, how, (meant,)) if meant.is_short else told


def _is_obvious(part: Argument, law: str) -> bool:
    """Whether it only picks entries out of a sequence, which the kernel does by blanking others."""
    if KNOWN not in part.claim or part.source or not all(_is_obvious(p, "") for p in part.parts):
        return False
    value = part.claim[0]
    return law != "function_of" or not isinstance(value, Term) or value.op == "if"


def _through(told: Argument, law: str) -> Argument:
    """A law that only passes on what its one premise shows."""
    [part] = told.parts
    routine = (*told.routine, *part.routine)
    if law != "law_of_image":
        return replace(part, claim=told.claim, routine=routine)
    if part.source and part.is_short:
        how = (*told.how, ", and ", *part.claim, " (", *part.source, ")")
        return replace(told, how=how, parts=part.parts, quoted=part.quoted)
    return told


def _of_means(
    name: str, relation: Term, events: Sequence[Term], given: Sequence[Term], at: Scope
) -> Sentence:
    said = list(map(at.formula, events))
    if name == derivations.INCLUSION:
        return ("the event ", *said[0], " implies the event ", *said[1])
    if name == derivations.SAME_EVENT:
        return ("the events ", *said[0], " and ", *said[1], " are the same")
    if name == derivations.UNION:
        return ("use the union bound: if ", *said[0], ", then one of the other events occurs")
    if events and relation.args[0].op == "indicator":
        bound = (*at.value(relation.args[1]), " is never negative, and is at least 1 where ")
        return (f"use {name}: ", *bound, *said[0])
    condition = (" given ", *at.value(given[0])) if given else ()
    return ("take expectations", *condition, " of ", *at.formula(relation))


def _stated(claim: Term, at: Scope) -> Sentence:
    """b <= a for the a - b >= 0 of a comparison, unless the author wrote it so."""
    return at.formula(claim if at.term(claim) in at.wording.parts else balanced(claim))


def _interleaved(hows: Sequence[Sentence]) -> Sentence:
    """The clauses of like arguments, step by step, with those that they share said once."""
    split = [
        [tuple(words) for is_gap, words in groupby(how, lambda word: word == "; ") if not is_gap]
        for how in hows
    ]
    steps = (dict.fromkeys(filter(None, step)) for step in zip_longest(*split))
    return clauses(*(clauses(*step, between=", and ") for step in steps))


def _cited(title: str) -> str:
    """A title that is a name stands as it is in a sentence; any other is set off."""
    words = str(title).split()
    return title if words and words[0].endswith(("'s", "s'")) else f"the result “{title}”"


def _apart(theorems: Iterable[Theorem]) -> Iterable[Theorem]:
    for theorem in theorems:
        is_joined = theorem.rule == "conjunction" and not is_clerical(theorem.goal.claim)
        yield from _apart(theorem.premises) if is_joined else [theorem]


def _is_about_existence(claim: Term) -> bool:
    """That a limit, a series or a mean exists is a side condition."""
    claim = core(claim)
    return claim.op in CONVERGENCE or (claim.op == "fact" and claim.value == "moment")


def _is_trivial(claim: Term) -> bool:
    parts = conjuncts(core(claim))
    reflexive = [p for p in parts if p.op in ("le", "ge", "eq") or p.value == "measurable"]
    return 0 < len(parts) == sum(part.args[0] is part.args[-1] for part in reflexive)


def _legend(variables: Sequence[tuple[Term, Term]], at: Scope) -> dict[Term, Term]:
    """The reader is shown E[X], and never the variable that stands for it."""
    legend = dict(at.legend)
    own: dict[Term, Term] = {}
    for term, leaf in sorted(variables, key=lambda pair: pair[0].op == "if"):
        own[leaf] = node("indicator", term) if term.is_formula else term
    for _ in own:  # the parts of an If are written with the other variables
        own = {k: substitute(v, own) if v.op == "if" else v for k, v in own.items()}
        if all(value.free.isdisjoint(own) for value in own.values()):
            break
    return legend | own
