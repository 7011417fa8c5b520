"""The public classes: a chain of relations, and a result that chains prove."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from symbounds.chain.blocks import Block, Row, chosen
from symbounds.chain.hints import Hypothesis, Instance
from symbounds.chain.records import CheckedChain, CheckedResult, Statement, Step
from symbounds.chain.script import SYMBOLS, Remark, Script
from symbounds.chain.setting import Setting
from symbounds.errors import InputError
from symbounds.inputs import listed, to_names, to_seconds
from symbounds.kernel.verdict import Status
from symbounds.terms.tree import Term, node, var

if TYPE_CHECKING:
    from symbounds.models import Model


class _Shown:
    def check(self) -> Any:
        raise NotImplementedError

    @property
    def status(self) -> Status:
        return Status(self.check().status)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.check().steps)

    def _repr_html_(self) -> str:
        from symbounds.display.notebook import html

        return html(self.check())

    def __str__(self) -> str:
        checked = self.check()
        rows = [f"{step.label}  {step.claim}  [{step.status}]" for step in checked.steps]
        return "\n".join([*rows, f"status: {checked.status}"])


class Chain(_Shown):
    """Relations that each start where the last one ended. Each method gives a longer chain.

    Nothing is proved until ``check()``, ``status`` or a display asks for it.
    """

    def __init__(
        self,
        start: Any,
        *,
        assume: Any = (),
        integers: Any = (),
        random: Any = (),
        functions: Any = (),
        define: Mapping[str, Any] | None = None,
        title: str = "",
    ) -> None:
        self._setting = Setting(integers, random, functions, define)
        with self._setting.noting_symbols() as symbols:
            self._end = self._setting.value(start, "the start of the chain")
            frame = self._setting.frame((), assume)
        self._block = Block(frame, title=str(title), symbols=tuple(dict.fromkeys(symbols)))
        self._home: tuple[Script, int] | None = None  # for a chain that is part of a result
        self._alone: Script | None = None

    def le(self, term: Any, *, by: Any = (), why: str = "") -> Chain:
        return self._step("le", term, by, why)

    def lt(self, term: Any, *, by: Any = (), why: str = "") -> Chain:
        return self._step("lt", term, by, why)

    def eq(self, term: Any, *, by: Any = (), why: str = "") -> Chain:
        return self._step("eq", term, by, why)

    def ge(self, term: Any, *, by: Any = (), why: str = "") -> Chain:
        return self._step("ge", term, by, why)

    def gt(self, term: Any, *, by: Any = (), why: str = "") -> Chain:
        return self._step("gt", term, by, why)

    def choose(
        self, /, *, optimal: bool = False, by: Any = (), why: str = "", **values: Any
    ) -> Chain:
        """Fix parameters that the steps so far left free. The values must meet the assumptions.

        With ``optimal``, it is also proved that no other allowed values give a better bound.
        """
        block = self._block
        if not values or not block.rows or not block.is_chain:
            raise InputError("choose needs a step before it, and a value: choose(beta='4*t/c**2')")
        choice = tuple(
            (var(to_names(name, "choose")[0]), self._setting.value(value, f"the value of {name}"))
            for name, value in values.items()
        )
        for leaf, value in choice:
            if any(leaf in meaning.free - head.free for head, meaning in self._setting.definitions):
                raise InputError(
                    f"choose: {leaf} is hidden in an abbreviation; make it an argument of that"
                )
            if leaf not in self._end.free:
                raise InputError(f"choose: {leaf} is not a fixed name in {self._end}")
            if not value.free.isdisjoint(dict(choice)) or self._setting.expand(value).is_random:
                raise InputError(
                    f"choose: the value of {leaf} must not be random, or use a chosen name"
                )
            if leaf not in block.frame.variables:
                block = replace(
                    block, frame=replace(block.frame, each=(*block.frame.each, (leaf,)))
                )
        row = Row(
            node("eq", self._end, chosen(self._end, choice)),
            tuple(listed(by, "by")),
            str(why),
            choice,
            optimal,
        )
        return self._with(block, row)

    def at(self, /, **values: Any) -> Instance:
        """For ``by=``: the conclusion at these values of its variables."""
        return Instance(self, values)

    @property
    def conclusion(self) -> Term:
        """The relation between the two ends; strict if any step is."""
        if not self._block.rows:
            raise InputError("the chain has no step yet")
        return self._block.conclusion

    def check(self, *, timeout: float = 10) -> CheckedChain:
        """Check each step, allowing each ``timeout`` seconds."""
        from symbounds.chain.running import check_scripts

        script, position = self._placed()
        return check_scripts([script], to_seconds(timeout))[0].chains[position]

    def _placed(self) -> tuple[Script, int]:
        if self._home is None:
            self._alone = self._alone or Script.of_chain(
                self._setting, self._block, self.conclusion
            )
            return self._alone, 0
        script, slot = self._home
        return script, sum(bool(block.rows) for block in script.blocks[:slot])

    def _step(self, relation: str, term: Any, by: Any, why: str) -> Chain:
        if not self._block.is_chain:
            raise InputError("a line made by have() cannot be continued; start a chain instead")
        with self._setting.noting_symbols() as symbols:
            right = self._setting.value(term, f"step {len(self._block.rows) + 1}")
        known = tuple(dict.fromkeys([*self._block.symbols, *symbols]))
        return self._with(
            replace(self._block, symbols=known),
            Row(node(relation, self._end, right), tuple(listed(by, "by")), str(why)),
        )

    def _with(self, block: Block, row: Row) -> Chain:
        longer = copy.copy(self)
        longer._block = replace(block, rows=(*block.rows, row))
        longer._end, longer._alone = row.claim.args[-1] if block.is_chain else row.claim, None
        longer.conclusion  # noqa: B018  (a change of direction is reported at the step that makes it)
        if self._home is not None:
            script, slot = self._home
            if len(script.blocks[slot].rows) != len(block.rows):  # it was continued before
                longer._home = script, slot = script, script.open(longer._block)
            script.put(slot, longer._block)
        return longer

    def __repr__(self) -> str:
        return f"<Chain: {self.conclusion if self._block.rows else self._end}>"


class Result(_Shown):
    """A statement under named hypotheses, with the chains and lines that prove it.

    Each line may use the hypotheses and all earlier lines. With ``cited``, the statement is taken
    from that outside source, and has no proof here.
    """

    def __init__(
        self,
        id: str,
        statement: Any,
        *,
        hypotheses: Mapping[str, Any] | Sequence[Any] = (),
        integers: Any = (),
        random: Any = (),
        functions: Any = (),
        define: Mapping[str, Any] | None = None,
        title: str = "",
        source: str = "",
        note: str = "",
        cited: str = "",
    ) -> None:
        if not isinstance(id, str) or not id.strip():
            raise InputError("a result needs an id, as text")
        setting = Setting(integers, random, functions, define)
        claim, named = _stated(setting, statement, hypotheses)
        heading = Statement(
            id, str(title), str(source), claim, named,
            tuple(setting.definitions), str(note),
        )  # fmt: skip
        self._script = Script(setting, heading, cited=str(cited))

    @property
    def statement(self) -> Statement:
        return self._script.statement

    def chain(self, start: Any, *, each: Any = (), assume: Any = (), title: str = "") -> Chain:
        """Start a chain that holds for ``each`` value, such as "(i, 1, n)", under ``assume``."""
        end = self._script.setting.value(start, "the start of the chain")
        return self._open(Block(self._script.setting.frame(each, assume), title=str(title)), end)

    def have(
        self, claim: Any, *, each: Any = (), assume: Any = (), by: Any = (), why: str = ""
    ) -> Chain:
        """Add a line that is any formula."""
        setting = self._script.setting
        row = Row(setting.formula(claim, "the line"), tuple(listed(by, "by")), str(why))
        block = Block(setting.frame(each, assume), is_chain=False)
        return self._open(block, row.claim)._with(block, row)

    def conclude(self, *, by: Any = (), why: str = "") -> None:
        """Say how the statement follows from the lines. Without this, no hint is given."""
        self._script.conclude(Row(self.statement.claim, tuple(listed(by, "by")), str(why)))

    def _open(self, block: Block, end: Term) -> Chain:
        chain = Chain.__new__(Chain)
        chain._setting, chain._block, chain._end = self._script.setting, block, end
        chain._home, chain._alone = (self._script, self._script.open(block)), None
        return chain

    def hypothesis(self, name: str) -> Hypothesis:
        """For ``by=``: a hypothesis, to be taken ``.at(...)`` some values."""
        self._script.require_hypotheses([name])
        return Hypothesis(name)

    def at(self, /, **values: Any) -> Instance:
        """For ``by=``: this result with values for its names. Other names keep their spelling."""
        return Instance(self, values)

    def bound(self, formula: Any, /, *, kind: str = "risk", **standing_for: Any) -> None:
        """Name the part of the statement that numbers and plots show.

        A keyword says what a variable of the formula stands for, as in ``Lhat="Lhat(k)"``.
        """
        self._script.set_bound(formula, kind, standing_for)

    def counterexample(self, model: Model) -> None:
        """Offer a model. It refutes the statement only if it meets all the hypotheses."""
        self._script.add_model(model)

    def remark(self, claim: Any, *, why: str = "", assume: Any = None, integers: Any = ()) -> None:
        """A check beside the proof: under the hypotheses, or under ``assume`` instead."""
        self._script.add_remark(Remark(str(why), claim, None, assume, integers, None))

    def misprint(
        self,
        printed: Any,
        corrected: Any,
        *,
        why: str = "",
        assume: Any = None,
        integers: Any = (),
        model: Model | None = None,
    ) -> None:
        """A printed form to refute, and a corrected one (a formula, line or result) to prove."""
        self._script.add_remark(Remark(str(why), corrected, printed, assume, integers, model))

    def optimum(self, objective: Any, variable: Any, *, assume: Any, why: str = "") -> None:
        """Beside the proof, derive the value of a variable that minimises a real formula."""
        leaf = var(to_names(variable, "optimum")[0])
        self._script.add_remark(Remark(str(why), objective, None, listed(assume), (), None, leaf))

    def variant(
        self,
        id: str,
        *,
        without: Any = (),
        statement: Any = None,
        hypotheses: Mapping[str, Any] | Sequence[Any] = (),
        using: Sequence[Result] = (),
        title: str | None = None,
        source: str | None = None,
        note: str = "",
    ) -> Result:
        """A form of this result that may not hold, with the same proof. This one is its repair.

        ``hypotheses`` are added, or replace those of the same name. Where the proof uses the
        repair of a result in ``using``, the variant uses that result instead.
        """
        old, setting = self.statement, self._script.setting
        dropped = [str(name) for name in listed(without, "without")]
        self._script.require_hypotheses(dropped)
        claim, new = _stated(setting, old.claim if statement is None else statement, hypotheses)
        gone = {*dropped, *(name for name, _ in new)} - {"", SYMBOLS}
        heading = replace(
            old,
            id=id,
            claim=claim,
            hypotheses=(*(pair for pair in old.hypotheses if pair[0] not in gone), *new),
            title=old.title if title is None else title,
            source=old.source if source is None else source,
            note=note,
            bound=old.bound if statement is None else None,
            repair=old.id,
        )
        variant = Result.__new__(Result)
        variant._script = self._script.variant(heading, [result._script for result in using])
        return variant

    def check(self, *, without: Any = (), timeout: float = 30) -> CheckedResult:
        """Check the proof and all that it uses, allowing each step ``timeout`` seconds.

        ``without`` names hypotheses to drop; a counterexample is then searched for.
        """
        from symbounds.chain.running import check_scripts

        script = self._script.without([str(name) for name in listed(without, "without")])
        return check_scripts([script], to_seconds(timeout))[0]

    def __repr__(self) -> str:
        return f"<Result {self.statement.id}: {self.statement.claim}>"


def _stated(
    setting: Setting, statement: Any, hypotheses: Any
) -> tuple[Term, tuple[tuple[str, Term], ...]]:
    with setting.noting_symbols() as symbols:
        claim, named = setting.formula(statement, "the statement"), _named(setting, hypotheses)
    return claim, (*named, *((SYMBOLS, formula) for formula in dict.fromkeys(symbols)))


def _named(setting: Setting, hypotheses: Any) -> tuple[tuple[str, Term], ...]:
    """Pairs of name and formula. In a plain list, a named fact such as independent(X) names itself."""
    if isinstance(hypotheses, Mapping):
        return tuple(
            (str(name), setting.formula(formula, f"the hypothesis {name}"))
            for name, formulas in hypotheses.items()
            for formula in listed(formulas, "a hypothesis")
        )
    formulas = [
        setting.formula(formula, "a hypothesis") for formula in listed(hypotheses, "hypotheses")
    ]
    return tuple((f.value if f.op == "fact" else "", f) for f in formulas)
