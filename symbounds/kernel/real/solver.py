"""Polynomial arithmetic, by Z3.

Z3 sees only sums, products and order. Any other term is a fresh unknown, tied to the rest by its
definition (quotients and roots) or by laws, so Z3's own meaning for x/0 or 0**0 plays no part.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache

import z3

from symbounds.budget import Budget, cost, meter
from symbounds.errors import InputError
from symbounds.kernel.certified import exact
from symbounds.kernel.core import Goal, Reduction, Refusal, real_rule
from symbounds.kernel.operators import OPERATORS
from symbounds.kernel.real.laws import MAX_DEGREE, Law, instance
from symbounds.kernel.real.signs import is_whole
from symbounds.kernel.terms import Term, literal, num

# Checked on import, where no search can take the error for a failed attempt.
if z3.get_version()[:2] < (4, 16):
    raise InputError(
        f"Z3 {z3.get_version_string()} is too old: before 4.16 it can prove false claims; "
        "upgrade it, as with pip install 'z3-solver>=4.16'"
    )

_MAX_BITS, _CONSTANT_BITS = 10_000, 20
_MOST_STEPS = 2**31  # an rlimit has 32 bits
_SAME = {
    "add": "+", "mul": "*", "neg": "-", "le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "=",
    "ne": "distinct", "not": "not", "implies": "=>", "and": "and true", "or": "or false",
}  # fmt: skip


class Satisfiable(Refusal):
    """The goal does not follow from the laws given, however long Z3 works."""


def _is_always_whole(term: Term) -> bool:
    whole_if = OPERATORS[term.op].whole_if
    return whole_if is not None and whole_if(*term.args) == ()


class Script:
    """SMT-LIB text for some formulas. Names are numbered, so no user's text reaches Z3."""

    def __init__(self, facts: Sequence[Term], integers: bool) -> None:
        self.known, self.integers = frozenset(facts), integers
        self.unknowns: dict[str, str] = {}  # the sort of each, with which its name begins
        self.shared: list[str] = []
        self.required: list[str] = []
        self.done: dict[Term, str] = {}

    def unknown(self, sort: str = "Real") -> str:
        name = f"{sort}{len(self.unknowns)}"
        self.unknowns[name] = sort
        return name

    def require(self, text: str) -> None:
        self.required.append(text)

    def assertion(self) -> str:
        """One command that defines nothing, so that it leaves no trace in the parser."""
        body = f"(and true {' '.join(self.required)})"
        return f"(assert {''.join(self.shared)}{body}{')' * len(self.shared)})"

    def text(self, term: Term) -> str:
        text = self.done.get(term)
        if text is None:
            text = self._text(term)
            if len(text) > 200:  # shared subterms must not be written out again and again
                name = f"shared{len(self.shared)}"
                self.shared.append(f"(let (({name} {text})) ")
                text = name
            self.done[term] = text
        return text

    def _text(self, term: Term) -> str:
        op, value = term.op, literal(term)
        if value is not None:
            top, bottom = value.as_integer_ratio()
            if max(abs(top), bottom).bit_length() > _MAX_BITS:
                return self.unknown()
            size = f"{abs(top)}.0" if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
            return f"(- {size})" if top < 0 else size
        if op in _SAME:
            return f"({_SAME[op]} {' '.join(map(self.text, term.args))})"
        if op == "div":
            above, below = map(self.text, term.args)
            return self._quotient(above, below, literal(term.args[1]))
        if op == "sqrt":
            return self._power(term.args[0], Fraction(1, 2))
        if op == "pow" and (exponent := literal(term.args[1])) is not None:
            return self._power(term.args[0], exponent)
        if op == "abs":
            inner = self.text(term.args[0])
            return f"(ite (< {inner} 0.0) (- {inner}) {inner})"
        if op in ("min", "max"):
            name, parts = self.unknown(), list(map(self.text, term.args))
            for part in parts:
                self.require(f"({'<=' if op == 'min' else '>='} {name} {part})")
            self.require(f"(or {' '.join(f'(= {name} {part})' for part in parts)})")
            return name
        if op == "fact":
            if self.integers:
                return f"(is_int {self.text(term.args[0])})"
            return "true" if is_whole(term.args[0], self.known) else self.unknown("Bool")
        if self.integers and op in OPERATORS and _is_always_whole(term):
            return f"(to_real {self.unknown('Int')})"
        return self._bounded(term)

    def _bounded(self, term: Term) -> str:
        """An unknown; for a constant, one that lies in its enclosure."""
        name = self.unknown()
        if not term.free:
            with suppress(ArithmeticError):
                low, high = exact.enclose(term, _CONSTANT_BITS).fractions()
                for sign, end in ((">=", low), ("<=", high)):
                    if end is not None:
                        self.require(f"({sign} {name} {self.text(num(end))})")
        return name

    def _quotient(self, top: str, bottom: str, constant: Fraction | None) -> str:
        if constant:
            return f"(* {top} {self.text(num(1 / constant))})"
        name = self.unknown()
        self.require(f"(ite (= {bottom} 0.0) (= {name} 0.0) (= (* {name} {bottom}) {top}))")
        return name

    def _power(self, base: Term, exponent: Fraction) -> str:
        p, q = exponent.numerator, exponent.denominator
        if max(abs(p), q) > MAX_DEGREE:
            return self.unknown()
        inner = self.text(base)
        raised = f"(* 1.0 {' '.join([inner] * abs(p))})"
        if p >= 0 and q == 1:
            return raised
        name = self.unknown()
        root = f"(* 1.0 {' '.join([name] * q)})"
        equation = f"(= {root} {raised})" if p > 0 else f"(= (* {root} {raised}) 1.0)"
        if q == 1:
            self.require(f"(or (= {inner} 0.0) {equation})")
        else:
            guard = f"({'>=' if p > 0 else '>'} {inner} 0.0)"
            self.require(f"(=> {guard} (and (>= {name} 0.0) {equation}))")
        return name


class Context(z3.Context):  # type: ignore[misc]
    steps = 0  # Z3's count when it was last read; it runs on from one question to the next


class _Parser:
    """Making one costs more than most questions do."""

    def __init__(self, context: Context) -> None:
        self.parser, self.declared = z3.ParserContext(context), set[str]()

    def read(self, script: Script) -> z3.AstVector:
        new = [(name, sort) for name, sort in script.unknowns.items() if name not in self.declared]
        declarations = "".join(f"(declare-const {name} {sort})" for name, sort in new)
        self.declared.update(script.unknowns)
        formulas = self.parser.from_string(declarations + script.assertion())
        if len(formulas) != 1:
            raise z3.Z3Exception("the parser has kept a part of another question")
        return formulas


_context = cache(Context)
_parser = lru_cache(maxsize=2)(_Parser)


@cache
def _engine(name: str) -> z3.Tactic:
    context = _context()
    simplify = z3.With("simplify", elim_and=True, blast_distinct=True, ctx=context)
    steps = {
        "cells": (simplify, "elim-term-ite", simplify, "tseitin-cnf-core", "nlsat"),
        "solve": ("simplify", "qfnra-nlsat"),
        # Groebner bases count no steps, and can take seconds to notice an interruption.
        "linear": ("simplify", z3.With("smt", ctx=context, **{"arith.nl.grobner": False})),
    }.get(name, ("simplify", "smt"))
    return z3.Then(*steps, ctx=context)


def _steps(solver: z3.Solver) -> int:
    """Z3's count of all that was done in the solver's context."""
    statistics = solver.statistics()
    for k in reversed(range(len(statistics))):
        name, value = statistics[k]
        if name == "rlimit count":
            return int(value)
    return 0


def solve(solver: z3.Solver, script: Script, work: int, budget: Budget) -> z3.CheckSatResult:
    """Z3's answer within the budget, and within ``work`` of its own steps unless that is 0."""
    affordable = int(min(budget.left * (cost.second / cost.z3_step), _MOST_STEPS)) + 1
    solver.set(rlimit=min(work or affordable, affordable), ctrl_c=False)
    formulas, context = _parser(solver.ctx).read(script), solver.ctx.ref()
    # ``solver.add`` would take longer over its checks than Z3 does to parse.
    z3.Z3_solver_assert(context, solver.solver, z3.Z3_ast_vector_get(context, formulas.vector, 0))
    with budget.interrupting(solver.interrupt):  # not all of Z3 counts its steps
        answer = solver.check()
        before, solver.ctx.steps = solver.ctx.steps, _steps(solver)
        meter.work += cost.z3_call + cost.z3_step * ((solver.ctx.steps - before) % 2**32)
    return answer


@lru_cache(maxsize=2_000)
def _answers_to(question: str) -> dict[str, z3.CheckSatResult]:
    """By engine. Goals that differ only in their names, or inside an unknown, have one text."""
    return {}


@real_rule
def arithmetic(
    goal: Goal, laws: Sequence[Law], engine: str, work: int, seconds: float
) -> Reduction:
    """The facts, some instances of the laws and the negated claim have no real solution.

    Only the engine "integers" knows that integers are discrete; the others go by the laws.
    """
    instances = [instance(name, *values) for name, values in laws]
    if not all(formula.is_real for formula in instances):
        raise Refusal("the laws are about real variables alone")
    script = Script(goal.facts, engine == "integers")
    for formula in (*goal.facts, *instances, Term("not", (goal.claim,))):
        script.require(script.text(formula))
    answers = _answers_to(script.assertion())
    if answers.get(engine, z3.unknown) == z3.unknown:
        try:
            answers[engine] = solve(_engine(engine).solver(), script, work, Budget(seconds))
        except z3.Z3Exception as error:
            raise Refusal(f"Z3 stopped: {error}") from None
    answer = answers[engine]
    if answer == z3.sat:
        raise Satisfiable("it does not follow by arithmetic alone")
    if answer != z3.unsat:
        raise Refusal("Z3 gave no answer within its limit")
    # The work that Z3 needs varies with what it did before, so a replay has only its budget.
    return Reduction(arguments=(laws, engine, 0, None))
