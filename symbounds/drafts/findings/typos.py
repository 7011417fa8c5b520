"""What is wrong with a relation as typed, before any of its symbols is given a meaning."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symbounds.drafts.context.facts import is_symbol, sides_of
from symbounds.drafts.reading.step import Step
from symbounds.syntax.latex.read.nodes import Node, Nodes, letters, runs, solid, split, tex, walk

_EXTREMA = ("min", "max", "inf", "sup", "argmin", "argmax")
_ACCENT = re.compile("(?<=.)(hat|tilde|bar)")
_LOOK_ALIKE = {"omega": "w", "ell": "l", "varepsilon": "epsilon", "nu": "v", "varphi": "phi"}


def typos_in(step: Step) -> Iterator[str]:
    if not step.nodes:
        return
    sides = sides_of(step.nodes)
    has_cells = any(part.kind == "environment" for part in walk(step.nodes))
    is_cut = ":" in step.typed.replace(":=", "")  # at the condition of a set
    if step.typed.count("|") % 2 and not is_cut:  # a pair may span rows
        yield from _lone_bars(sides)
    yield from _value_for_a_point(sides)
    for run in runs(step.nodes):
        yield from () if has_cells else _idle_signs(run)
        yield from _point_for_a_value(run)
        yield from _binders(run)


def _lone_bars(rows: list[Nodes]) -> Iterator[str]:
    """In brackets a bar may set a condition, and with a subscript it may give a point."""
    for row in rows:
        bars = [part for part in row if part.kind == "bar"]
        strokes = sum(len(bar.text) for bar in bars)
        has_words = any(part.kind in ("unknown", "text") or part.is_sign(":") for part in row)
        is_a_point = any(b.text == "|" and (b.sub or "=" in tex(b.sup or ())) for b in bars)
        is_given = len(bars) == 1 and not bars[0].has_scripts and bars[0] in row[1:-1]
        if strokes % 2 and not (has_words or is_a_point or is_given):
            yield "A bar | has no partner."
        inner = (p for part in row if part.text in (r"\frac", r"\sqrt") for p in part.parts)
        yield from _lone_bars(list(inner))
        for bracket in (part for part in row if part.kind == "bracket"):
            yield from _lone_bars([tuple(p for p in bracket.inside if p.kind != "bar")])


def _idle_signs(run: Nodes) -> Iterator[str]:
    for before, first, second in zip(run, run[1:], run[2:-1], strict=False):
        is_binary = before.ends_operand and first.is_sign("+", "-") and not first.has_scripts
        if is_binary and second.is_sign("+"):
            yield f"The signs {first.text} + have no term between them."
    for terms in split(run, lambda part: part.kind == "bar"):
        if len(terms) == 3 and is_symbol(terms[:1]) and terms[1].is_sign("-"):
            yield from [f"It has {tex(terms)}, which is 0."] * (terms[0] == terms[2])


def _bound_letter(operator: Node) -> Node | None:
    """The x of a sum or an extremum over x, over x in S, or from x = 1."""
    first, *rest = solid(operator.sub or ()) or [operator]
    is_alone = not rest or rest[0].kind == "relation" or rest[0].is_sign(":")
    return first if operator.kind == "op" and first.kind == "letter" and is_alone else None


def _objective(run: Nodes, at: int) -> Nodes:
    return split(run[at + 1 :], lambda part: part.kind == "relation")[0]


def _functions(nodes: Nodes, of: str | None = None) -> set[str]:
    pairs = (pair for run in runs(nodes) for pair in pairwise(run))
    calls = ((name, at) for name, at in pairs if name.kind == "letter" and at.is_bracket("("))
    return {name.text for name, at in calls if not of or of in letters(at.inside)}


def _point_for_a_value(run: Nodes) -> Iterator[str]:
    """As in f(x_t) - argmin f."""
    for k, sign in enumerate(run[:-2]):
        is_spaced = run[k + 1].kind == "op" and run[k + 1].text == "arg"
        operator = run[k + 1 + is_spaced]
        name = "arg" * is_spaced + operator.text
        if not (sign.is_sign("-") and operator.kind == "op" and name in ("argmin", "argmax")):
            continue
        term = split(run[:k], lambda part: part.kind == "relation" or part.is_sign("+", "-"))[-1]
        has_a_point = any(p.is_sign(r"\nabla") or p.text.startswith("arg") for p in walk(term))
        bound = _bound_letter(operator)
        varied = _functions(_objective(run, k + 1 + is_spaced), bound.text if bound else None)
        if _functions(term) & varied and not has_a_point:
            yield f"An {name} is subtracted from a value of its objective; {name[3:]} may be meant."


def _value_for_a_point(sides: list[Nodes]) -> Iterator[str]:
    """As in x^* = min_x f(x)."""
    left, right = sides[0], sides[-1]
    if not (is_symbol(left) and right[2:] and right[0].text in ("min", "max")):
        return
    bound, is_called = _bound_letter(right[0]), right[2].is_bracket("(") and not right[3:]
    own, name = _ACCENT.sub("", left[0].text), right[0].text
    if bound and is_called and own == bound.text != right[1].text and own in letters(right[2:]):
        yield f"A {name} over {bound.spelling} is a value, and no point; arg{name} may be meant."


def _binders(run: Nodes) -> Iterator[str]:
    for k, operator in enumerate(run):
        if operator.text == r"\sqrt" and operator.sub:
            yield f"The subscript of {tex([operator])} stands outside its root."
        if not (bound := _bound_letter(operator)) or bound.has_scripts:
            continue
        if operator.text in ("sum", "prod") and solid(operator.sup or ()) == (bound,):
            yield f"The index {bound.spelling} is its own upper limit."
        used = {p.text: p for p in walk(_objective(run, k)) if p.kind == "letter"}
        twins = [p for p in used.values() if _look(p.text) == _look(bound.text)]
        is_idle = operator.text in _EXTREMA and bound.text not in used
        if is_idle and twins and twins[0].text not in letters(operator.sub or ()):
            yield f"An extremum over {bound.spelling} has only {twins[0].spelling} in it."


def _look(letter: str) -> str:
    return _LOOK_ALIKE.get(letter, letter)
