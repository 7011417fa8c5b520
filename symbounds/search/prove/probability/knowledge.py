"""The theorems at hand, sorted into plain facts and those that hold for all values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice, product

from symbounds.kernel.binding import fresh, substitute
from symbounds.kernel.core import Theorem
from symbounds.kernel.probability.meaning import DISTRIBUTIONS, meaning, plain
from symbounds.kernel.terms import Term, all_of, conjuncts, fact
from symbounds.search.prove.probability.forward import in_plain_terms, restated
from symbounds.search.prove.probability.shapes import (
    Binding,
    deep_match,
    heads,
    match,
    opaque_parts,
)

_MOST_INSTANCES = 12
_Pairs = tuple[tuple[Term, Term], ...]


@dataclass(frozen=True, eq=False)
class Universal:
    """One conclusion of a theorem, reached through quantifiers, premises and conjunctions."""

    theorem: Theorem
    path: tuple[Term | int | str, ...]  # a variable, the number of a conjunct, "if" or "means"
    pattern: Term
    indices: frozenset[Term]  # the variables that range over integers
    written: tuple[str, ...]  # the names that the variables have in the theorem

    @cached_property
    def variables(self) -> list[Term]:
        return [step for step in self.path if isinstance(step, Term)]

    @cached_property
    def heads(self) -> frozenset[Term]:
        """The functions, sequences and random names that the conclusion is about."""
        applied = {part.args[0] for part in self.pattern.walk() if part.op in ("call", "index")}
        free = self.pattern.free.difference(self.variables)
        return frozenset(leaf for leaf in free if leaf in applied or leaf.op == "random")

    def bindings(self, targets: Sequence[Term], nearby: Sequence[Term]) -> list[Binding]:
        """Likely values of the variables, so that the conclusion speaks of the ``targets``."""
        variables = self.variables
        if not variables:
            return [{}]
        unknown, parts = frozenset(variables), opaque_parts(self.pattern)
        parts = tuple(part for part in parts if not part.free.isdisjoint(unknown))
        fits = [fit for part in parts for target in targets if (fit := _fit(part, target, unknown))]
        if not fits and not nearby:
            return []
        partial = [whole for whole, _ in fits if whole]
        met: dict[Term, list[Term]] = {}
        for leaf, value in chain(*partial, *[deep for _, deep in fits]):
            met.setdefault(leaf, []).append(value)
        options: dict[Term, list[Term]] = {}
        loose: list[int] = []  # the places of the indices that nothing has matched
        for leaf, name in zip(variables, self.written, strict=True):
            matched = met.get(leaf, [])
            namesakes = [
                other for other in nearby if other.value == name and other.sort is leaf.sort
            ]
            is_loose = leaf in self.indices and not matched
            loose += [len(options)] if is_loose else []
            others = [other for other in nearby if is_loose and not other.declared]
            options[leaf] = list(dict.fromkeys([*matched, *namesakes, *others]))
        found: dict[tuple[Term, ...], None] = {}
        for matches in sorted(partial, key=len, reverse=True):
            fixed = dict(reversed(matches))
            choices = [[fixed[leaf]] if leaf in fixed else options[leaf] for leaf in variables]
            found.update(dict.fromkeys(islice(product(*choices), 4)))
        found.update(dict.fromkeys(islice(product(*options.values()), _MOST_INSTANCES)))
        return [
            dict(zip(variables, values, strict=True))
            for values in islice(found, _MOST_INSTANCES)
            # Where a supremum is attained is a likely value for one index, but not for several.
            if not any(values[k].op == "argmax" and values.count(values[k]) > 1 for k in loose)
        ]


@lru_cache(maxsize=100_000)
def _fit(part: Term, target: Term, unknown: frozenset[Term]) -> tuple[_Pairs, _Pairs] | None:
    whole = match(part, target, unknown)
    shares_a_head = not (unknown.isdisjoint(heads(part)) and heads(part).isdisjoint(heads(target)))
    deep = deep_match(part, target, unknown) if shares_a_head else ()
    return (whole, deep) if whole or deep else None


def sort_out(theorems: Iterable[Theorem]) -> tuple[list[Theorem], list[Universal]]:
    facts: list[Theorem] = []
    universals: list[Universal] = []
    waiting = [in_plain_terms(theorem) for theorem in theorems][::-1]
    while waiting:
        theorem = waiting.pop()
        claim = theorem.goal.claim
        if claim.op == "and":
            waiting += [restated(theorem, part) for part in conjuncts(claim)][::-1]
            continue
        if claim.op == "fact" and meaning(claim) is not claim:
            waiting.append(restated(theorem, plain(meaning(claim))))
        elif claim.op == "forall" or (claim.op == "implies" and not claim.is_real):
            universals += _universals(theorem)
        if claim.op != "implies" or claim.is_real:
            facts.append(theorem)
    return facts, universals


@lru_cache(maxsize=20_000)
def _universals(theorem: Theorem) -> tuple[Universal, ...]:
    """The same objects each time, so that a prover finds the instances that it has made."""
    return tuple(_conclusions(Universal(theorem, (), theorem.goal.claim, frozenset(), ())))


def _conclusions(rule: Universal) -> list[Universal]:
    claim = rule.pattern

    def deeper(step: Term | int | str, body: Term, *indices: Term) -> list[Universal]:
        name = (claim.args[1].value,) if isinstance(step, Term) else ()
        whole = rule.indices.union(indices)
        return _conclusions(
            Universal(rule.theorem, (*rule.path, step), body, whole, rule.written + name)
        )

    if claim.op == "forall":
        leaf = fresh("_v", [claim, *rule.variables], claim.args[1].declared)
        body = substitute(claim.args[0], {claim.args[1]: leaf})
        if len(claim.args) == 4:
            body = Term("implies", (fact("integer", leaf), body))
        return ([rule] if rule.path else []) + deeper(leaf, body)
    if claim.op == "implies":
        whole = [g.args[0] for g in conjuncts(claim.args[0]) if g.value == "integer"]
        return deeper("if", claim.args[1], *whole)
    if claim.op == "fact" and meaning(claim) is not claim:
        named = [rule] if claim.value in DISTRIBUTIONS else []
        return named + deeper("means", plain(meaning(claim)))
    parts = conjuncts(claim)
    if claim.op == "and" and any(p.op in ("forall", "implies", "fact", "or") for p in parts):
        return [found for k, part in enumerate(parts) for found in deeper(k, part)]
    return [rule] if claim is not all_of([]) else []
