"""A claim that stands beside a result, and what the worker is to check of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbounds.chain.checkable import Checkable
from symbounds.chain.plan import SideCheck
from symbounds.chain.setting import Setting, whole_numbers
from symbounds.kernel.problem import Problem
from symbounds.kernel.terms import Term, fact, var
from symbounds.syntax.inputs import listed

if TYPE_CHECKING:
    from symbounds.search.models import Model


@dataclass(frozen=True)
class Remark:
    why: str
    claim: object
    printed: object
    assume: object
    integers: tuple[str, ...]
    model: Model | None
    claim_name: str = "the claim of the remark"  # for errors
    variable: Term | None = None  # if there is one, ``claim`` is to be minimised over it

    def side_checks(self, setting: Setting, hypotheses: tuple[Term, ...]) -> list[SideCheck | None]:
        """For the printed form and for the claim; None where there is nothing to work out."""
        checks: list[SideCheck | None] = []
        forms = (self.printed, self.model, "printed"), (self.claim, None, self.claim_name)
        for value, model, what in forms:
            if value is None or isinstance(value, Checkable):
                checks.append(None)
                continue
            with setting.noting_symbols() as symbols:
                claim = (setting.value if self.variable else setting.formula)(value, what)
                stated = [setting.formula(a, "assume") for a in listed(self.assume)]
            if self.assume is None:
                names = [*setting.integers, *self.integers]
                whole = whole_numbers(names, [setting.expand(claim)])
                assumptions = tuple(dict.fromkeys([*hypotheses, *whole]))
            else:
                stated += [fact("integer", var(name)) for name in self.integers]
                assumptions = tuple(
                    f for part in setting.hypotheses(stated, [claim], symbols) for f in part
                )
            checks.append(
                SideCheck(Problem(setting.expand(claim), assumptions), model, self.variable)
            )
        return checks
