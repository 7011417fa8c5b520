"""Functions on a finite space: masses that sum to 1, and values below the largest."""

import re
from collections.abc import Iterator

from symbounds.drafts.judging.instances import head_of, sites, throughout
from symbounds.drafts.linear.conventions import KERNELS, VALUES, Conventions, Derived
from symbounds.drafts.linear.simplices import between
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import ONE, OO, ZERO, Term, node
from symbounds.syntax.latex.read.names import entry

_KERNEL = re.compile(r'"(\\(hat|tilde|bar)\{)?([Ppq]|\\pi)\}?([_^][^(]+)?\(\\cdot\\mid\\cdot[^"]*"')


def of_masses(claim: Term, known: Conventions) -> Iterator[Derived]:
    r"""P(s' | s, a) is a probability where the step sums over s', and so is p(x) for a law p."""
    said = {name: source for name, _, source in known.laws}
    spaces = {name: space for name, space, _ in known.laws}
    for part, binders in dict.fromkeys(sites(claim)):
        name = head_of(part).removesuffix("_of") if part.op == "call" else ""
        is_a_law = name in said and not (part.args[2:] or part.args[0].args)
        if not (is_a_law or _KERNEL.fullmatch(name)) or part.sort in LINEAR:
            continue
        if name.startswith(tuple(f'"{head}' for head in known.not_whole)):
            continue
        sources = frozenset({known.sources[KERNELS], said.get(name, known.sources[KERNELS])})
        for k, binder in enumerate(binders):
            index = binder.args[1]
            others = (given for given in part.args[2:] if index in given.free)
            is_member = part.args[1].op == "index" and str(part.args[1]).startswith('"')
            is_value = is_member or part.args[1] is index  # at data x_i it may be a density
            if binder.op == "sum" and is_value and index in part.args[1].free and not any(others):
                yield Derived(throughout(between(part, ZERO, ONE), binders), sources)
                if is_member and _has_all_values(binder, claim, spaces.get(name, ""), known):
                    total = node("eq", node("sum", part, *binder.args[1:]), ONE)
                    yield Derived(throughout(total, binders[:k] + binders[k + 1 :]), sources)


def _has_all_values(total: Term, claim: Term, space: str, known: Conventions) -> bool:
    """An A or an S is the space of actions or states. Elsewhere it is mostly an event."""
    name = str(total.args[3].value)[2:-2]
    letter = str(total.args[1].value)[0]
    is_usual = name == rf"\mathcal{{{letter.upper()}}}" and name not in known.not_whole
    is_space = name.startswith("range of") or (name == space if space else is_usual)
    others = (p for p in claim.walk() if p.op == "sum" and str(p.args[1].value)[0] == letter)
    return is_space and all(other.args[3] is total.args[3] for other in others)


def of_largest_values(claim: Term, known: Conventions) -> Iterator[Derived]:
    """|Q(s, a) - R(s, a)| is at most the largest size of Q - R."""
    parts = list(dict.fromkeys(sites(claim)))
    calls = [site for site in parts if site[0].op == "call" and site[0].sort not in LINEAR]
    for size in dict.fromkeys(p for p, _ in parts if p.op == "vector_norm" and p.args[1:] == (OO,)):
        whole = size.args[0]
        is_gap = whole.op == "add" and len(whole.args) == 2 and whole.args[1].op == "neg"
        functions = (whole.args[0], whole.args[1].args[0]) if is_gap else (whole,)
        if not size.free <= claim.free:
            continue
        values = [{c.args[1:]: (c, b) for c, b in calls if _is_of(c, f)} for f in functions]
        for place in (place for place in values[0] if place in values[-1]):
            (first, binders), (second, _) = values[0][place], values[-1][place]
            bound = node("le", node("abs", first - second if is_gap else first), size)
            yield Derived(throughout(bound, binders), frozenset({known.sources[VALUES]}))


def _is_of(call: Term, function: Term) -> bool:
    (own, rounds), (other, same) = entry(call.args[0]), entry(function)
    return str(own.value).removesuffix("_of") == other.value and rounds == same and not other.args
