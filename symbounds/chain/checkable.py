"""What chains and results share: they are checked on demand, and show their steps."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from symbounds.chain.blocks import Block
from symbounds.chain.records import CheckedChain, CheckedResult, Step, html
from symbounds.chain.setting import Setting
from symbounds.hooks import Hook
from symbounds.kernel.verdict import Status
from symbounds.syntax.inputs.counts import implied_integers, implied_remark

if TYPE_CHECKING:
    from symbounds.chain.journal import Link
    from symbounds.chain.script import Script

_listing: Hook[[object], str] = Hook("listing")


class Checkable(ABC):
    @abstractmethod
    def check(self) -> CheckedChain | CheckedResult: ...

    @abstractmethod
    def _on_its_own(self) -> Script | None:
        """Its script, if it stands alone; None for a line of some result."""

    def _line_in(self, setting: Setting) -> Block | None:
        """Its block, if it is a line of the proof that has this setting."""
        return None

    def _link_in(self, script: Script) -> Link | None:
        """Its place, if it was written into this very proof."""
        return None

    @property
    def status(self) -> Status:
        return Status(self.check().status)

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.check().steps)

    @property
    def provided(self) -> tuple[str, ...]:
        return tuple(self.check().provided)

    def explain(self, *, depth: int | None = None, full: bool = False) -> str:
        """Why each step holds, or where it fails. ``depth`` adds levels of detail."""
        return self.check().explain(depth=depth, full=full)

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
