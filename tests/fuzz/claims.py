"""Cases about one claim: its verdict, the theorems of a blind search, normal forms, and laws."""

from collections.abc import Sequence
from random import Random
from typing import Any

import symbounds as sb
from tests.fuzz import internals
from tests.fuzz.grammar import CHANCE, REAL, Writer
from tests.fuzz.oracle import Fault, Statement
from tests.fuzz.syntax import Node, node, parse
from tests.fuzz.worlds import FUNCTIONS, INTEGERS, RANDOM, draw_world

_MOST_THEOREMS = 8
_SUM = "Sum($e, $s)"
# What a law may be given, by the name of its parameter. Any other parameter gets anything.
_PARAMETERS = {
    "relation": f"{_SUM} >= 0 ; {_SUM} > 0 ; {_SUM} == 0 ; E[$r] >= 0 ; E[$r | $g] > 0",
    "total": f"{_SUM} ; Sum(Z[i]*$e, $s) ; Sum(Sum($e*Z[j], (j, $k, $n)), $s) ; Product($e, $s)",
    "product small large": "Product($e, $s) ; Product($e, (i, 1, n)) ; Product(Z[i], $s)",
    "position middle constant bound weight": "$k ; $l",
    "supremum": "Sup($e, $s) ; Sup(h(z)*$v, z)",
    "universal": "ForAll($e > $l, $s)",
    "mean": "E[$r*$v] ; E[$r*$v | $g] ; Sum($e*$e, $s)",
    "function slope": "Lambda($w, u) ; Lambda(u**2, u) ; Lambda(2*u, u)",
    "domain kept": "Where(u >= $c, u) ; Where(u == $k, u)",
    "frozen": "Let(E[$w*$r], (u, $r))",
    "given": "$g",
    "n order": "$n ; 0 ; 1 ; 2",
    "subgaussian": "subgaussian($r, $d) ; subgaussian($r - E[$r], $l)",
    "normal": "normal($r, $l, 0) ; normal(X, $c, $c)",
    "whole": "independent($r, $r)",
    "sides": "0 ; 1",
    "sequence sequences image signs": "$q",
    "place": "Lambda($o, i)",
}
_ANYTHING = "$r ; $r ; $v ; $q ; ($r, $r) ; E[$r | $g] ; " + _SUM


def texts(parts: Node) -> list[str]:
    return list(map(str, parts.args))


def declarations(case: Node) -> dict[str, str]:
    names = {part.op for part in case.walk()}
    roles = {"integers": INTEGERS, "random": RANDOM, "functions": FUNCTIONS}
    found = {role: " ".join(n for n in usual if n in names) for role, usual in roles.items()}
    return {role: listed for role, listed in found.items() if listed}


def confirm(statement: Statement, status: str, verdict: Any) -> bool:
    """Whether the status could be compared with anything."""
    if status in ("proved", "conditional"):
        return statement.confirm_true()
    if status == "vacuous":
        return statement.confirm_vacuous()
    if status in ("refuted", "undefined") and verdict is not None:
        if "standard normal" in verdict.reason:  # no finite world holds such a witness
            return False
        return statement.confirm_witness(status, internals.witness_of(verdict))
    return False


def _confirm_all(sequents: Sequence[internals.Sequent]) -> str:
    compared = False
    for facts, claim, rule in sequents[:_MOST_THEOREMS]:
        try:
            compared |= Statement(parse(claim), list(map(parse, facts)), True).confirm_true()
        except SyntaxError:  # the searches make up names such as #0
            continue
        except Fault as fault:
            raise Fault(f"{rule} is unsound", str(fault)) from None
    return "valid" if compared else ""


def draw_check(writer: Writer) -> Node:
    claim = writer.claim()
    return node("check", claim, writer.hypotheses(claim))


def run_check(case: Node, seconds: float) -> str:
    claim, assume = case.args
    verdict = sb.check(str(claim), texts(assume), timeout=seconds, **declarations(case))
    status = str(verdict.status)
    return status if confirm(Statement(claim, assume.args), status, verdict) else ""


def show_check(case: Node) -> str:
    names = "".join(f", {role}={listed!r}" for role, listed in declarations(case).items())
    return f"print(sb.check({str(case.args[0])!r}, {texts(case.args[1])}{names}))"


def draw_reading(writer: Writer) -> Node:
    claim = writer.term("$v <= $l", 2) if writer.draw.random() < 0.5 else writer.claim()
    return node("reading", claim, writer.hypotheses(claim))


def run_reading(case: Node, seconds: float) -> str:
    claim, assume = case.args
    facts, needs = (list(map(parse, part)) for part in internals.reading(str(claim), texts(assume)))
    return "valid" if Statement(claim, assume.args).confirm_reading(facts, needs) else ""


def draw_blind(writer: Writer) -> Node:
    return Node("blind", draw_check(writer).args)


def run_blind(case: Node, seconds: float) -> str:
    claim, assume = case.args
    return _confirm_all(internals.blind_theorems(str(claim), texts(assume), seconds / 3))


def draw_rule(writer: Writer) -> Node:
    name = writer.draw.choice(sorted(internals.RULES))
    is_real = name not in ("split", "generalise", "induction")
    writer = Writer(writer.draw, REAL if is_real else max(writer.language, 1))
    claim = writer.claim()
    if name in ("generalise", "induction"):
        claim = node("ForAll", claim.swap({Node("m"): Node("i")}), writer.term("$s"))
    elif name in ("monotone", "concave") and writer.draw.random() < 0.7:
        curve = writer.term("$v", 2)
        claim = node("<=", curve.swap({Node("x"): writer.term("$c")}), curve)
    arguments = writer.term(writer.pick([internals.RULES[name][1]]))
    assume = writer.hypotheses(claim).args
    assume += arguments.args if name == "contrapose" else ()
    return node("rule", claim, node("list", *assume), node(name, *arguments.args))


def run_rule(case: Node, seconds: float) -> str:
    claim, assume, rule = case.args
    given = [texts(a) if a.op == "list" else str(a) for a in rule.args]
    found = internals.blind_theorems(str(claim), texts(assume), seconds / 3, rule.op, given)
    return _confirm_all(found)


def draw_real_form(writer: Writer) -> Node:
    writer = Writer(writer.draw, REAL)
    term = writer.relation().args[1]
    return node("real_form", term, writer.hypotheses(term, "$b"))


def run_real_form(case: Node, seconds: float) -> str:
    return _confirm_all(internals.real_form(str(case.args[0]), texts(case.args[1]), seconds))


def draw_form(writer: Writer) -> Node:
    term = writer.claim() if writer.draw.random() < 0.15 else writer.relation().args[1]
    return node("form", term, Node(str(writer.draw.randrange(100))))


def run_form(case: Node, seconds: float) -> str:
    """A side condition is granted if it is true in one sampled world, so that they can all hold."""
    term, seed = case.args
    world = draw_world(Random(seed.op), term.free, (), iid=False)

    def grants(formula: str) -> bool:
        return bool(Statement(term, [parse(formula)], True).met(world))

    return _confirm_all(internals.chance_form(str(term), grants))


def draw_law(writer: Writer) -> Node:
    writer = Writer(writer.draw, CHANCE)
    name, parameters = writer.draw.choice(sorted(internals.law_parameters().items()))
    arguments: list[Node] = []
    for parameter in parameters:
        fitting = [shapes for names, shapes in _PARAMETERS.items() if parameter in names.split()]
        repeats = {"sides": 2, "sequences": 2, "values": writer.draw.randint(1, 3)}
        for _ in range(repeats.get(parameter, 1)):
            is_echo = parameter in ("second", "large") and writer.draw.random() < 0.6
            drawn = writer.term(writer.pick(fitting or [_ANYTHING]), writer.draw.randint(0, 1))
            arguments.append(writer.slipped(arguments[-1]) if is_echo else drawn)
    return node("law", node(name, *arguments))


def run_law(case: Node, seconds: float) -> str:
    return _confirm_all(internals.law_instance(case.args[0].op, texts(case.args[0])))
