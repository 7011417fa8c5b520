"""What chains and results share: they are checked on demand, and show their steps."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from symbounds.chain.records import Step, html
from symbounds.hooks import Hook
from symbounds.kernel.verdict import Status
from symbounds.syntax.inputs.counts import implied_integers, implied_remark

_listing: Hook[[object], str] = Hook("listing")


class Checkable(ABC):
    @abstractmethod
    def check(self) -> Any: ...

    @abstractmethod
    def _on_its_own(self) -> Any:
        """Its script, if it stands alone; None for a line of some result."""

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
        rows = [_listing(self.check())]
        if (script := self._on_its_own()) is not None:
            problem = script.problem()
            implied = implied_integers(problem.claim, script.setting.integers)
            if taken := [fact for fact in implied if fact in problem.assumptions]:
                rows.append(f"  {implied_remark(taken)}")
        return "\n".join(rows)
