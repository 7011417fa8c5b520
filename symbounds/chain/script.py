"""A result under construction, and its translation into a plan for the worker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from symbounds.chain.blocks import Block, Row, lines_of
from symbounds.chain.checkable import Checkable
from symbounds.chain.hints import Citation, Instance
from symbounds.chain.plan import Frame, Line, Plan, SideCheck
from symbounds.chain.records import Bound, CheckedResult, Statement
from symbounds.chain.resolving import line_of
from symbounds.chain.setting import Setting
from symbounds.errors import InputError
from symbounds.inputs import listed, to_names, to_seconds
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import Verdict
from symbounds.terms.binding import canonical
from symbounds.terms.binding import replace as swap
from symbounds.terms.tree import Term, all_of, conjuncts, fact, var

SYMBOLS = "symbols"  # names the hypotheses that sympy symbols bring
_KINDS = ("risk", "probability", "sample size", "value")


@dataclass(frozen=True)
class Remark:
    why: str
    claim: Any
    printed: Any
    assume: Any
    integers: Any
    model: Any
    variable: Term | None = None  # if there is one, ``claim`` is to be minimised over it


@dataclass(eq=False)
class Script:
    setting: Setting
    statement: Statement
    cited: str = ""
    blocks: list[Block] = field(default_factory=list)
    last: Row | None = None  # how the statement follows
    models: list[Any] = field(default_factory=list)
    examples: list[Any] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    instead: dict[str, Script] = field(default_factory=dict)  # by the id that it stands in for
    origin: Script | None = None  # the result whose proof this one shares
    dropped: tuple[str, ...] = ()
    is_bare_chain: bool = False
    outcome: tuple[CheckedResult, Verdict] | None = None
    basis: list[object] = field(default_factory=list)  # the outcomes of the results that it used
    allowed: float = 0  # the time for a step with which the outcome was found

    @classmethod
    def of_chain(cls, setting: Setting, block: Block, conclusion: Term) -> Script:
        """The assumptions become hypotheses, but for those on a parameter that is chosen later."""
        chosen = dict(block.choices).keys()
        parts = [part for formula in block.frame.assume for part in _separated(formula, chosen)]
        own = [part for part in parts if not part.free.isdisjoint(chosen)]
        own += [fact("integer", leaf) for leaf in chosen if leaf.value in setting.integers]
        own += [part for part in block.symbols if not part.free.isdisjoint(chosen)]
        hypotheses = tuple(("", part) for part in parts if part not in own)
        hypotheses += tuple((SYMBOLS, part) for part in block.symbols if part not in own)
        statement = Statement(
            block.title or f"the chain for {conclusion}",
            block.title,
            "",
            conclusion,
            hypotheses,
            tuple(setting.definitions),
        )
        block = replace(block, frame=Frame(block.frame.each, tuple(own)))
        return cls(setting, statement, blocks=[block], is_bare_chain=True)

    def seconds(self, timeout: float | None, usual: float) -> float:
        return (self.allowed or usual) if timeout is None else to_seconds(timeout)

    def _changing(self) -> None:
        if self.cited:
            raise InputError(f"{self.statement.id} is cited, so it takes no proof")
        self.outcome = None

    def open(self, block: Block) -> int:
        self._changing()
        self.blocks.append(block)
        return len(self.blocks) - 1

    def put(self, slot: int, block: Block) -> None:
        self._changing()
        self.blocks[slot] = block

    def conclude(self, row: Row) -> None:
        self._changing()
        self.last = row

    def add_model(self, model: Any, among: list[Any]) -> None:
        from symbounds.models import Model

        if not isinstance(model, Model):
            raise InputError(f"a Model is needed here, not {type(model).__name__}")
        among.append(model)
        self.outcome = None

    def add_remark(self, remark: Remark) -> None:
        self.remarks.append(remark)
        self.outcome = None

    def require_hypotheses(self, names: Sequence[str]) -> None:
        known = [name for name in dict(self.statement.hypotheses) if name]
        for name in names:
            if name not in known:
                listing = ", ".join(known) or "none"
                raise InputError(
                    f"{self.statement.id} has no hypothesis named {name!r}; it has: {listing}"
                )

    def variant(self, statement: Statement, using: Sequence[Script]) -> Script:
        instead = self.instead | {script.statement.repair: script for script in using}
        last = self.last and replace(self.last, claim=statement.claim)
        return Script(
            self.setting, statement, "", list(self.blocks), last, instead=instead, origin=self
        )

    def without(self, names: Sequence[str]) -> Script:
        if not names:
            return self
        self.require_hypotheses(names)
        kept = tuple(pair for pair in self.statement.hypotheses if pair[0] not in names)
        script = self.variant(replace(self.statement, hypotheses=kept), [])
        script.dropped = tuple(names)
        return script

    def set_bound(
        self, formula: Any, kind: str, assume: Any, standing_for: Mapping[str, Any]
    ) -> None:
        setting = self.setting
        if kind not in _KINDS:
            raise InputError(f"the kind of a bound is one of {', '.join(_KINDS)}, not {kind!r}")
        stand_ins = {var(name): setting.value(value, name) for name, value in standing_for.items()}
        as_variables = {setting.read(leaf, "the bound"): leaf for leaf in stand_ins}
        written = swap(setting.value(formula, "the bound"), as_variables)
        meant = canonical(setting.expand(swap(written, stand_ins)))
        stated = [self.statement.claim, *(formula for _, formula in self.statement.hypotheses)]
        if not any(
            canonical(part) is meant for term in stated for part in setting.expand(term).walk()
        ):
            raise InputError(
                f"the bound {written} is not a part of the statement of {self.statement.id}"
            )
        real = setting.expand(written, list(stand_ins))
        back = {canonical(setting.expand(value)): leaf for leaf, value in stand_ins.items()}
        real = swap(canonical(real), back)
        if not real.is_real:
            raise InputError(
                "the bound must be in real variables; name its other parts, "
                f"as in Lhat='Lhat(k)': {real}"
            )
        facts = [swap(canonical(f), back) for a in self.problem().assumptions for f in conjuncts(a)]
        conditions = tuple(f for f in facts if f.is_real and f.free and f.free <= real.free)
        extra = [swap(setting.formula(f, "assume"), as_variables) for f in listed(assume)]
        extra = conjuncts(setting.expand(all_of(extra), list(stand_ins)))
        if not all(formula.is_real for formula in extra):
            raise InputError("assume may speak only of real variables")
        conditions = tuple(dict.fromkeys([*conditions, *extra]))
        self.statement = replace(self.statement, bound=Bound(real, conditions, kind))
        self.outcome = None

    def hypotheses(self) -> tuple[list[tuple[str, Term]], list[Term]]:
        """The named hypotheses as the kernel sees them, and the ones that declarations imply."""
        pairs = self.statement.hypotheses
        symbols = [f for name, f in pairs if name == SYMBOLS and len(f.free) == 1]
        names = [name for name, formula in pairs if formula not in symbols]
        stated = [formula for _, formula in pairs if formula not in symbols]
        claims = [self.statement.claim]
        if self.is_bare_chain:
            block = self.blocks[0]
            claims += [block.frame.around(row.claim) for row in block.rows]
        formulas, implied = self.setting.hypotheses(stated, claims, symbols)
        return list(zip(names, formulas, strict=True)), implied

    def problem(self) -> Problem:
        named, implied = self.hypotheses()
        assumptions = dict.fromkeys([*(formula for _, formula in named), *implied])
        return Problem(self.setting.expand(self.statement.claim), tuple(assumptions))

    def written_blocks(self) -> list[Block]:
        """The blocks that have a step, and the statement's own if none of them ends with it."""
        blocks: list[Block] = []
        for block in self.blocks:
            if block.rows and block not in blocks:  # a notebook's cell may have been run twice
                blocks.append(block)
        if self.cited:
            return [
                Block(
                    Frame(), (Row(self.statement.claim, (Citation(self.cited),)),), is_chain=False
                )
            ]
        goal = canonical(self.setting.expand(self.statement.claim))
        ends = [block.frames()[-1].around(block.conclusion) for block in blocks[-1:]]
        if self.last is None and ends and canonical(self.setting.expand(ends[0])) is goal:
            return blocks
        return [*blocks, Block(Frame(), (self.last or Row(self.statement.claim),), is_chain=False)]

    def used(self) -> list[Script]:
        """The other results that the proof and the remarks name."""
        rows = [row for block in self.written_blocks() for row in block.rows]
        subjects = [
            hint.subject if isinstance(hint, Instance) else hint for row in rows for hint in row.by
        ]
        subjects += [remark.claim for remark in self.remarks]
        scripts = [self.other(subject) for subject in subjects]
        return list(dict.fromkeys(script for script in scripts if script))

    def other(self, subject: Any) -> Script | None:
        """The script behind a result, or behind a chain that stands alone."""
        script = subject._on_its_own() if isinstance(subject, Checkable) else None
        return self.instead.get(script.statement.id, script) if script else None

    def formula_of(self, chain: Any) -> Term:
        """What a chain or a line of this result says, as later lines may use it."""
        steps = [Line(self.setting.expand(row.claim)) for row in chain._block.rows]
        return lines_of(chain._block, self.setting, steps)[-1].formula

    def plan(self) -> tuple[Plan, list[list[Line]]]:
        """The plan, and its lines block by block."""
        problem = self.problem()
        groups = []
        for block in self.written_blocks():
            clash = set(block.frame.variables) & all_of(problem.assumptions).free
            if clash:
                raise InputError(
                    f"{min(map(str, clash))} is fixed by the hypotheses, "
                    "so a line cannot vary or choose it"
                )
            groups.append(lines_of(block, self.setting, [line_of(self, row) for row in block.rows]))
        lines = [line for group in groups for line in group]
        sides = [
            check for remark in self.remarks for check in self.side_checks(remark, problem) if check
        ]
        examples = tuple((self.origin or self).examples + self.examples)
        plan = Plan(
            self.statement.id,
            problem,
            (*lines, Line(problem.claim)),
            tuple(self.models),
            tuple(sides),
            examples,
            self.is_bare_chain,
        )
        return plan, groups

    def side_checks(self, remark: Remark, problem: Problem) -> list[SideCheck | None]:
        """For the printed form and for the claim; None where there is nothing to work out."""
        checks: list[SideCheck | None] = []
        for value, model in ((remark.printed, remark.model), (remark.claim, None)):
            if value is None or isinstance(value, Checkable):
                checks.append(None)
                continue
            claim = (self.setting.value if remark.variable else self.setting.formula)(
                value, "the remark"
            )
            assumptions = problem.assumptions
            if remark.assume is not None:
                with self.setting.noting_symbols() as symbols:
                    self.setting.read(value, "the remark")
                    stated = [self.setting.formula(a, "assume") for a in listed(remark.assume)]
                stated += [fact("integer", var(n)) for n in to_names(remark.integers, "integers")]
                assumptions = tuple(
                    f for part in self.setting.hypotheses(stated, [claim], symbols) for f in part
                )
            checks.append(
                SideCheck(Problem(self.setting.expand(claim), assumptions), model, remark.variable)
            )
        return checks


def _separated(formula: Term, chosen: Any) -> list[Term]:
    return [formula] if formula.free.isdisjoint(chosen) else conjuncts(formula)
