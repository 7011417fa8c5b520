"""Case k of a seed, and what comes of running it."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import symbounds as sb
from tests.fuzz import claims, scripts
from tests.fuzz.grammar import CHANCE, REAL, SUMS, Writer
from tests.fuzz.oracle import Fault
from tests.fuzz.syntax import Node


class Kind(NamedTuple):
    weight: int  # the cheap kinds come more often
    draw: Callable[[Writer], Node]
    run: Callable[[Node, float], str]


KINDS = {
    "check": Kind(8, claims.draw_check, claims.run_check),
    "reading": Kind(20, claims.draw_reading, claims.run_reading),
    "blind": Kind(4, claims.draw_blind, claims.run_blind),
    "rule": Kind(4, claims.draw_rule, claims.run_rule),
    "law": Kind(8, claims.draw_law, claims.run_law),
    "form": Kind(60, claims.draw_form, claims.run_form),
    "real_form": Kind(12, claims.draw_real_form, claims.run_real_form),
    "alone": Kind(3, scripts.draw_alone, scripts.run),
    "proof": Kind(2, scripts.draw_proof, scripts.run),
    "use": Kind(3, scripts.draw_use, scripts.run),
}


def draw_case(seed: int, k: int, only: str = "") -> tuple[str, Node]:
    draw = Random(f"{seed}/{k}")
    [kind] = draw.choices(list(KINDS), [kind.weight for kind in KINDS.values()])
    kind = only or kind
    return kind, KINDS[kind].draw(Writer(draw, draw.choice([REAL, SUMS, CHANCE])))


def run_case(case: Node, seconds: float) -> str:
    """The answer that was confirmed, or "" if there was nothing to compare. Raises a Fault."""
    try:
        return KINDS[case.op].run(case, seconds)
    except sb.InputError:
        return ""
    except Fault:
        raise
    except Exception as error:
        raise Fault(f"{type(error).__name__} was raised", str(error)) from error


def snippet(case: Node) -> str:
    """A program that shows the fault."""
    if case.op in ("check", "alone", "proof"):
        show = claims.show_check if case.op == "check" else scripts.show
        return f"import symbounds as sb\n{show(case)}"
    imports = "from tests.fuzz.cases import run_case\nfrom tests.fuzz.syntax import parse"
    return f"{imports}\nrun_case(parse({str(case)!r}), 10)"
