r"""D(p \| q) and KL(p \| q), of two Bernoulli laws or of two finite ones."""

import re
from collections.abc import Iterator

from symbounds.drafts.customs.custom import Custom, Reading
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import ONE, ZERO, Term, node, var
from symbounds.syntax.latex.read.marks import entry

_FONT = re.compile(r"\\math\w+|[{}]")
_NAMED = re.compile(r'"(KL|[Dd]_(KL|kl))\(\\cdot\\\|\\cdot\)"|KL|[Dd]_(KL|kl)')
_PLAIN = re.compile(r'"[Dd]\(\\cdot\\\|\\cdot\)"')
_NO_LAW = re.compile(r"unnormali|not (\w+ )?normali|sub-?probab|\\in\\mathbb\{R\}(_|\^\w_)\{?[+>]")


def customs(reading: Reading) -> Iterator[Custom]:
    if reading.setting.binary_logs:
        return
    for head in dict.fromkeys(c.args[0] for c in reading.calls(2) if is_kl(reading, c.args[0])):
        calls = [call for call in reading.calls(2) if call.args[0] is head]
        if all(any(map(_is_a_number, call.args[1:])) for call in calls):
            p, q = var("p"), var("q")
            term = node("eq", node("call", head, p, q), node("kl", p, q))
            yield Custom("the divergence is that of Bernoulli laws", term, True, frozenset("pq"))
            continue
        for call in calls:
            if total := _as_a_sum(reading, call):
                yield Custom(
                    "the divergence is the sum of p log(p/q)", node("eq", call, total), True
                )
            elif not (reading.is_summed_over(call) or _NO_LAW.search(reading.said_of(call))):
                yield Custom("a divergence is not negative", node("ge", call, 0))


def is_kl(reading: Reading, head: Term) -> bool:
    name = _FONT.sub("", str(head.value))
    is_meant = _NAMED.fullmatch(name) or (
        _PLAIN.fullmatch(name) and "KL" in reading.setting.special
    )
    return bool(is_meant) and all(re.search(r"\\l(og|n)", f.text) for f in reading.defining(head))


def _is_a_number(argument: Term) -> bool:
    """A mixture of two laws has no bare number among its terms."""
    terms = argument.args if argument.op == "add" else (argument,)
    return argument.sort not in LINEAR and any(not term.free for term in terms)


def _as_a_sum(reading: Reading, call: Term) -> Term | None:
    """Over the range of a sum of the step that has the masses of both laws."""
    for total in (part for part in reading.parts if part.op == "sum"):
        body, counter, *limits = total.args
        p, q = (_mass(body, counter, law) for law in call.args[1:])
        is_whole = all(end.op == "var" or end is ONE or end is ZERO for end in limits)
        if p and q and is_whole and not reading.is_summed_over(Term("tuple", limits)):
            return node("sum", p * node("log", p / q), counter, *limits)
    return None


def _mass(body: Term, counter: Term, law: Term) -> Term | None:
    """p_i or p(i), for the law p."""
    for part in body.walk() if law.op == "var" else ():
        if part.op in ("index", "call") and len(part.args) == 2 and not part.args[0].args:
            is_at = counter is part.args[1] or [counter] == entry(part.args[1])[1]
            if is_at and part.args[0].value == law.value:
                return part
    return None
