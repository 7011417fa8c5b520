"""What chains and results share: they are checked on demand, and show their steps."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from symbounds.chain.records import Step, html
from symbounds.kernel.terms import Term
from symbounds.kernel.verdict import Status
from symbounds.syntax.inputs.counts import implied_integers, implied_remark
from symbounds.syntax.reasons import proviso_in_words


class Checkable(ABC):
    @abstractmethod
    def check(self) -> Any: ...

    @abstractmethod
    def _on_its_own(self) -> Any:
        """Its script, if it stands alone; None for a line of some result."""

    @abstractmethod
    def _claim(self) -> Term: ...

    @property
    def status(self) -> Status:
        return Status(self.check().status)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.check().steps)

    @property
    def provided(self) -> tuple[str, ...]:
        return tuple(self.check().provided)

    def __bool__(self) -> bool:
        return self.status.holds

    def _repr_html_(self) -> str:
        return html(self.check())

    def __str__(self) -> str:
        checked = self.check()
        rows = [f"{checked.status}: {self._claim()}"]
        for step in checked.steps:
            rows.append(f"  {step.label:<4} {step.status:<11} {step.claim}")
            rows += [] if step.status.holds else [f"{'':19}{step.reason}"]
        if checked.provisos:
            rows.append(f"  {proviso_in_words(checked.provisos)}")
        if (script := self._on_its_own()) is not None:
            problem = script.problem()
            implied = implied_integers(problem.claim, script.setting.integers)
            if taken := [fact for fact in implied if fact in problem.assumptions]:
                rows.append(f"  {implied_remark(taken)}")
        return "\n".join(rows)
