"""Put a result's abbreviations back into terms that the kernel saw written out. For display."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from symbounds.kernel.binding import canonical, substitute
from symbounds.kernel.terms import RELATIONS, Term

_LEAST_SAVING = 3  # nodes
_LEAST_QUOTED = 10  # nodes; the text of a smaller term may turn up by chance


class _Rule(NamedTuple):
    head: Term
    parameters: tuple[Term, ...]
    meaning: Term  # with no abbreviation left in it


class Abbreviations:
    """From (abbreviation, meaning) pairs, each of which may use the earlier ones.

    ``rewritten`` gives a second form in which a meaning may turn up.
    """

    def __init__(
        self,
        definitions: Iterable[tuple[Term, Term]] = (),
        rewritten: Callable[[Term], Term] = lambda meaning: meaning,
    ) -> None:
        self._rules: dict[str, list[_Rule]] = {}
        self._done: dict[tuple[Term, frozenset[Term]], Term] = {}
        meanings: dict[Term, Term] = {}
        rules: list[_Rule] = []
        for head, written in definitions:
            name, *parameters = head.args or (head,)
            meaning = substitute(written, {k: v for k, v in meanings.items() if k not in head.free})
            meanings[name] = Term("lambda", (meaning, *parameters)) if parameters else meaning
            if meaning.size >= head.size + _LEAST_SAVING:
                forms = dict.fromkeys([meaning, rewritten(meaning)])
                rules += (_Rule(head, tuple(parameters), form) for form in forms)
        for rule in sorted(rules, key=lambda rule: -rule.meaning.size):
            self._rules.setdefault(rule.meaning.op, []).append(rule)

    def restore(self, term: Term, bound: frozenset[Term] = frozenset()) -> Term:
        """The same term, abbreviated. ``bound`` holds the variables of the binders around it."""
        if not (self._rules and term.args):
            return term
        if (term, bound) not in self._done:
            self._done[term, bound] = self._restored(term, bound)
        return self._done[term, bound]

    def in_text(self, words: str, claim: Term) -> str:
        """Abbreviate where a reason quotes a relation of the claim, or one of its sides."""
        relations = [part for part in claim.walk() if part.op in RELATIONS] if self._rules else []
        quoted = dict.fromkeys(part for whole in relations for part in (whole, *whole.args))
        inner = frozenset(leaf for part in claim.walk() for leaf in part.bound)
        for part in sorted(quoted, key=lambda part: -part.size):
            if part.size >= _LEAST_QUOTED and str(part) in words:
                words = words.replace(str(part), str(self.restore(part, inner & part.free)))
        return words

    def _restored(self, term: Term, bound: frozenset[Term]) -> Term:
        core = term
        while core.op == "let":
            core = core.args[0]
        held = self._rules.get(core.op, []) if core is not term else []
        found = []
        for head, parameters, meaning in [*self._rules.get(term.op, []), *held]:
            values: dict[Term, Term] = {}
            is_hidden = not bound.isdisjoint((meaning.free | head.free) - set(parameters))
            if is_hidden or not _match(meaning, term, parameters, values, {}):
                continue
            is_exact = canonical(substitute(meaning, values)) is canonical(term)
            if is_exact and len(values) == len(parameters):
                arguments = [self.restore(values[parameter], bound) for parameter in parameters]
                found.append(head.with_args([head.args[0], *arguments]) if arguments else head)
        if found:
            return min(found, key=lambda short: short.size)
        first, *rest = term.args
        inside = self.restore(first, bound.union(term.bound))
        return term.with_args([inside, *(self.restore(part, bound) for part in rest)])


def _match(
    pattern: Term,
    term: Term,
    parameters: tuple[Term, ...],
    values: dict[Term, Term],
    renamed: Mapping[Term, Term],
) -> bool:
    """Guess the ``values`` of the parameters. The caller checks the guess."""
    if pattern in renamed:
        return renamed[pattern] is term
    if pattern in parameters:
        return values.setdefault(pattern, term) is term
    if term.op == "let" and pattern.reads_law:  # a random argument stays outside an expectation
        body, leaf, value = term.args
        inside: dict[Term, Term] = {}
        return _match(pattern, body, parameters, inside, renamed) and all(
            _match(parameter, value if found is leaf else found, parameters, values, {})
            for parameter, found in inside.items()
        )
    if not pattern.args or (pattern.op, len(pattern.args)) != (term.op, len(term.args)):
        return pattern is term
    inner = {**renamed, **dict(zip(pattern.bound, term.bound, strict=False))}
    return all(
        _match(a, b, parameters, values, inner if k <= len(pattern.bound) else renamed)
        for k, (a, b) in enumerate(zip(pattern.args, term.args, strict=True))
    )
