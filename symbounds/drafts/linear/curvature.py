"""What the text's words and sets say of a function's tangents, and what its curvature implies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from symbounds.drafts.context.facts import Fact, key, stating, typed
from symbounds.drafts.judging.derivatives import hessian_of
from symbounds.kernel.terms import ZERO, Term, node
from symbounds.syntax.latex.read.nodes import Nodes, by_commas, letters, solid, tex
from symbounds.syntax.latex.read.source import Token

_ABOVE = r"F(Y) \ge F(X) + \langle \nabla F(X), Y - X\rangle"
_BELOW = _ABOVE.replace(r"\ge", r"\le")
_IN_A_NORM = {
    "strongly_convex(x, a)": [_ABOVE + r" + \frac{A}{2} \|Y - X\|N^2"],
    "smooth(x, a)": [_BELOW + r" + \frac{A}{2} \|Y - X\|N^2"],
    "lipschitz(x, a)": [r"|F(Y) - F(X)| \le {A} \cdot \|Y - X\|N"],
}
_IN_THE_DUAL = {
    "smooth(x, a)": r"\|\nabla F(Y) - \nabla F(X)\|D \le {A} \cdot \|Y - X\|N",
    "lipschitz(x, a)": r"\|\nabla F(X)\|D \le A",
}
_DUALS = {"": "_*", "_1": r"_\infty", r"_{\infty}": "_1"}


def _general(template: str, parts: dict[str, str], text: str, around: Nodes, place: Token) -> Fact:
    """X and Y stand for any points, and get letters that are not ``around``."""
    points = dict(zip("XY", (c for c in "xyzuvwpq" if c not in letters(around)), strict=False))
    latex = re.sub("[A-Z]", lambda found: (points | parts)[found[0]], template)
    general = frozenset(points[slot] for slot in "XY" if slot in template and slot not in parts)
    said = stating(typed(latex, place), text, place)
    return replace(said, subjects=frozenset(), general=general)


def _latex(nodes: Nodes) -> str:
    return " ".join(tex([part]) for part in nodes) + " "


def in_a_norm(said: Fact, script: str) -> list[Fact]:
    """The inequalities of a quality in the norm with that subscript. Other qualities stay."""
    if said.quality not in _IN_A_NORM:
        return [said]
    templates = list(_IN_A_NORM[said.quality])
    templates += (
        [_IN_THE_DUAL[said.quality]] if said.quality in _IN_THE_DUAL and script in _DUALS else []
    )
    parts = {
        "F": _latex(said.nodes),
        "A": _latex(said.parameters[0]),
        "N": script,
        "D": _DUALS.get(script, ""),
    }
    around = (*said.nodes, *said.parameters[0])
    facts = (_general(t, parts, said.text, around, said.place) for t in templates)
    return [fact.at_most(said.grade) for fact in facts]


def has_a_slot(nodes: Nodes) -> bool:
    r"""As f(\cdot) and \ell(\cdot, z) have."""
    is_call = len(nodes) == 2 and nodes[0].kind == "letter" and nodes[1].is_bracket("(")
    slots = (
        [item for item in by_commas(nodes[1].inside) if tex(item) == r"\cdot"] if is_call else []
    )
    return len(slots) == 1 and not nodes[1].has_scripts


def in_its_slot(said: Fact, call: Nodes) -> list[Fact]:
    """A quality of the function, as one of the argument that the dot stands for."""
    items = [_latex(item) for item in by_commas(call[1].inside)]
    if len(items) == 1 or not said.quality.endswith(("(x)", "(x, a)")):
        return [said]
    templates = [*_IN_A_NORM.get(said.quality, ()), *[_ABOVE] * (said.quality == "convex(x)")]
    templates += [_IN_THE_DUAL[said.quality]] if said.quality in _IN_THE_DUAL else []
    slot = [item.strip() for item in items].index(r"\cdot")
    parts = {"F": _latex(call[:1]), "A": _latex(sum(said.parameters, ())), "N": "", "D": ""}
    parts |= {
        "P": "".join(f"{i}," for i in items[:slot]),
        "Q": "".join(f",{i}" for i in items[slot + 1 :]),
    }
    around = (*call, *sum(said.parameters, ()))
    wider = (re.sub(r"F\((.)\)", r"F(P\1Q)", template) for template in templates)
    return [_general(t, parts, said.text, around, said.place).at_most(said.grade) for t in wider]


def of_a_subgradient(subject: Nodes, members: Nodes, text: str, place: Token) -> Fact | None:
    r"""For g \in \partial f(x). If f is concave, or neither, the set is another."""
    is_plain = len(members) == 3 and members[0].is_sign(r"\partial") and not members[0].has_scripts
    if not (is_plain and len(subject) == 1 and members[1].kind == "letter"):
        return None
    function, point = members[1:]
    if not point.is_bracket("(") or point.has_scripts or len(solid(point.inside)) != 1:
        return None
    parts = {"F": _latex((function,)), "G": _latex(subject), "X": _latex(point.inside)}
    template = r"F(Y) \ge F(X) + \langle G, Y - X\rangle"
    said = _general(template, parts, text, (*subject, *members), place)
    own = frozenset({key(function)})
    convex = Fact(
        place, f"{tex([function])}: convex", (function,), symbols=own, quality="convex(x)"
    )
    return replace(said, guards=(convex,))


def consequences(
    facts: Sequence[Term], claim: Term, spellings: dict[str, str]
) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each with the facts that it follows from."""
    lowers = [fact for fact in facts if fact.value in ("strongly_convex", "convex")]
    uppers = [fact for fact in facts if fact.value == "smooth"]
    for lower, upper in product(lowers, uppers):  # it matters to a step in numbers too
        is_wanted = lower.args[1:] and lower.args[1].names & claim.names
        if is_wanted and lower.args[0] is upper.args[0]:
            yield node("le", lower.args[1], upper.args[1]), (lower, upper)
    for part in claim.walk() if facts and not claim.is_real else ():
        function = hessian_of(part, spellings) if part.free <= claim.free else None
        for fact in (fact for fact in (*lowers, *uppers) if fact.args[0] is function):
            if fact in uppers:
                yield node("le", node("opnorm", part), fact.args[1]), (fact,)
            else:
                yield node("ge", node("eigmin", part), (*fact.args[1:], ZERO)[0]), (fact,)
