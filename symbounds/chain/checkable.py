"""What chains and results share: they are checked on demand, and show their steps."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from symbounds.chain.records import Step
from symbounds.kernel.verdict import Status

if TYPE_CHECKING:
    pass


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

    def _repr_html_(self) -> str:
        from symbounds.display.notebook import html

        return html(self.check())

    def __str__(self) -> str:
        checked = self.check()
        rows = [f"{step.label}  {step.claim}  [{step.status}]" for step in checked.steps]
        return "\n".join([*rows, f"status: {checked.status}"])
