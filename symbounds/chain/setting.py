"""The names, abbreviations and hypotheses that the lines of one proof share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from symbounds.chain.arguments import to_name
from symbounds.chain.plan import Frame
from symbounds.errors import InputError, at_place
from symbounds.kernel.binding import mark_random, substitute
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import Term, fact, node
from symbounds.syntax.inputs import linear_names, listed, quantify_indices, read, to_names
from symbounds.syntax.inputs.counts import declared_integers, implied_integers
from symbounds.syntax.inputs.indices import each_entry, over_integers
from symbounds.syntax.inputs.linear import Dimension, whole_sequences
from symbounds.syntax.inputs.usage import check_usage, sequence_depths


class Setting:
    def __init__(
        self,
        integers: object,
        random: object,
        functions: object,
        define: object,
        vectors: object,
        matrices: object,
    ) -> None:
        self.integers = to_names(integers, "integers")
        self.random = to_names(random, "random")
        self.functions = list(to_names(functions, "functions"))
        self.vectors, self.matrices = linear_names(vectors, matrices, self.integers)
        self.definitions: list[tuple[Term, Term]] = []
        self._noted: list[Term] | None = None
        self._dimension = Dimension()
        self._meanings: dict[Term, Term] = {}
        self._expanded: dict[tuple[Term, ...], Term] = {}
        self._hypotheses: dict[tuple[tuple[Term, ...], ...], tuple[list[Term], list[Term]]] = {}
        if not isinstance(define, Mapping | None) and not _is_empty(define):
            raise InputError("define takes a dict, as in {'S(m)': 'Sum(W[i], (i, 1, m))'}")
        for head, body in define.items() if isinstance(define, Mapping) else ():
            self._define(str(head), body)

    def _define(self, text: str, body: object) -> None:
        name = (to_name(text.partition("(")[0].partition("[")[0], "define"),)
        meaning = self.read(body, f"define: the definition of {text}")
        if "(" in text:
            self.functions += name
        self.vectors += name if meaning.sort is VECTOR else ()
        self.matrices += name if meaning.sort is MATRIX else ()
        head = self.read(text, "define")
        leaves = [leaf for leaf in head.walk() if not leaf.args]
        inner = [part for part in head.walk() if part.args]
        distinct = head.size == len(leaves) + len(inner)
        shaped = all(p.op == head.op and not any(a.args for a in p.args[1:]) for p in inner)
        if (
            head.op not in ("var", "call", "index")
            or not (distinct and shaped)
            or any(x.op != "var" for x in leaves)
        ):
            raise InputError(f"define: {text!r} must be a fixed name, as in R, L(k) or W[i]")
        if any(name[0] in m.names for m in [meaning, *self._meanings, *self._meanings.values()]):
            raise InputError(f"define: {leaves[0]} is defined twice, or used before its definition")
        if meaning.is_formula:
            raise InputError(f"define: {text} must be a value; for an event use Indicator(...)")
        value = self.expand(meaning)
        if value.is_random:  # so that it is written out under an expectation too
            self.random += name
            head, leaves[0] = mark_random(head, name), mark_random(leaves[0], name)
        self.definitions.append((head, meaning))
        for group in [leaves[1:]] if head.op == "call" else [[leaf] for leaf in leaves[:0:-1]]:
            value = node("lambda", value, *group)
        self._meanings[leaves[0]] = value
        self._expanded.clear()

    def read(self, value: object, what: str) -> Term:
        """A term as written, with its random names marked."""
        with at_place(what):
            term, facts = read(value, self.functions, self.vectors, self.matrices)
            self._dimension.check(value, term)
        if self._noted is not None:
            self._noted += [mark_random(f, self.random) for f in facts]
        return mark_random(term, self.random)

    @contextmanager
    def noting_symbols(self) -> Iterator[list[Term]]:
        """What the sympy symbols that are read meanwhile say of themselves, such as x > 0.

        At other times that is ignored: a line of a proof must not bring in a hypothesis.
        """
        self._noted = []
        try:
            yield self._noted
        finally:
            self._noted = None

    def formula(self, value: object, what: str) -> Term:
        term = self.read(value, what)
        if not term.is_formula:
            raise InputError(f"{what} is not a relation: {str(term)[:60]}")
        return term

    def value(self, value: object, what: str) -> Term:
        term = self.read(value, what)
        if term.is_formula:
            raise InputError(f"{what} must be a value, not a relation: {str(term)[:60]}")
        return term

    def expand(self, term: Term, keep: Sequence[Term] = ()) -> Term:
        """The term with its abbreviations written out, but for those in ``keep``."""
        key = (term, *keep)
        if key not in self._expanded:
            self._expanded[key] = self._expand(term, keep)
        return self._expanded[key]

    def _expand(self, term: Term, keep: Sequence[Term]) -> Term:
        for part in term.walk():
            meaning = self._meanings.get(part.args[0]) if part.op == "call" else None
            if meaning is not None and len(meaning.bound) != len(part.args) - 1:
                raise InputError(f"{part.args[0]} takes {len(meaning.bound)} argument(s) in {part}")
        meanings = {k: v for k, v in self._meanings.items() if k not in keep}
        return over_integers(substitute(term, meanings))

    def frame(self, each: object, assume: object) -> Frame:
        """From text such as each=["(i, 1, n)", "v"]; as written."""
        scopes: list[tuple[Term, ...]] = []
        for item in [each] if isinstance(each, str) else listed(each, "each"):
            scope = self.read(item, "each")
            parts = scope.args if scope.op == "tuple" else (scope,)
            if len(parts) not in (1, 3) or parts[0].op != "var" or parts[0] in self._meanings:
                raise InputError(
                    f"each takes a fixed name, or a range such as '(i, 1, n)', not {scope}"
                )
            earlier = [part for other in scopes for part in other]
            if any(parts[0] in self.expand(part).free for part in (*earlier, *parts[1:])):
                raise InputError(f"each: {parts[0]} is listed twice, or used in a limit too soon")
            scopes.append(parts)
        return Frame(tuple(scopes), tuple(self.formula(a, "assume") for a in listed(assume)))

    def expand_frame(self, frame: Frame) -> Frame:
        each = tuple(tuple(map(self.expand, scope)) for scope in frame.each)
        return Frame(each, tuple(map(self.expand, frame.assume)))

    def hypotheses(
        self, stated: Sequence[Term], claims: Sequence[Term], symbols: Sequence[Term]
    ) -> tuple[list[Term], list[Term]]:
        """The stated hypotheses, expanded and with free indices quantified; the implied ones.

        The first of ``claims`` is the statement. Only its limits and subscripts make a name whole.
        """
        key = (tuple(stated), tuple(claims), tuple(symbols))
        if key not in self._hypotheses:
            self._hypotheses[key] = self._read_hypotheses(*key)
        quantified, implied = self._hypotheses[key]
        return list(quantified), list(implied)

    def _read_hypotheses(
        self, stated: Sequence[Term], claims: Sequence[Term], symbols: Sequence[Term]
    ) -> tuple[list[Term], list[Term]]:
        claim = Term("tuple", map(self.expand, claims))
        expanded = whole_sequences([claim, *map(self.expand, stated)])[1:]
        check_usage([claim, *expanded])
        quantified = list(quantify_indices(expanded, claim, self.integers, known=symbols))
        whole = whole_numbers(self.integers, [claim, *quantified])
        present = {leaf.value for term in (claim, *quantified) for leaf in term.free}
        relevant = [f for f in quantify_indices(symbols, claim, self.integers) if f.names & present]
        declared = {*self.integers, *declared_integers([*quantified, *relevant])}
        return quantified, [*whole, *implied_integers(claim.args[0], declared), *relevant]


def whole_numbers(names: Sequence[str], terms: Sequence[Term]) -> list[Term]:
    """That those of the names which are free in the terms are integers, or sequences of them."""
    leaves = {leaf.value: leaf for term in terms for leaf in term.free}
    depths = sequence_depths(terms)
    return [
        each_entry(leaves[name], depths.get(name, 0), lambda x: fact("integer", x))
        for name in dict.fromkeys(names)
        if name in leaves
    ]


def _is_empty(value: object) -> bool:
    return isinstance(value, list | tuple) and not value
