r"""What x \in K says of x, where the text has said what K is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbounds.drafts.context.facts import Fact, Grade, is_symbol, stating, typed
from symbounds.syntax.latex.read.nodes import letters, split, tex

_NUMBERS = re.compile(r"[\[(][^,]*,[^,]*[])]|\\\{[-+\d,.\\pm]*\\\}")
_ANY_SET = re.compile(r"\\mathbb\{R\}(\^[^+]*)?")  # to lie in a part of it is no condition


def as_a_condition(said: Fact, facts: Sequence[Fact]) -> tuple[Fact, Fact | None]:
    """The fact, which is no longer vague; and a formula, if the set is simple enough for one."""
    told = re.compile(re.escape(said.member_of) + r" ?(:?=|\\subset(?:eq)?) ?(.+)")
    sets = [(f, found[2]) for f in facts if said.member_of and (found := told.fullmatch(f.text))]
    if not sets or _ANY_SET.fullmatch(sets[-1][1]):
        return said, None
    (whole, members), own = sets[-1], said.text.partition(r"\in")[0].strip()
    formula = rf"{own}\in {members}" if _NUMBERS.fullmatch(members) else _met(own, members, said)
    if not formula or whole.is_distant:
        return replace(said, is_vague=False), None
    grade = max(said.grade, whole.grade, Grade.CLAIMED)
    text = f"{said.text}, and {whole.text}"
    stated = stating(typed(formula, said.place), text, said.place, grade)
    origin = said.origin, whole.origin
    return said, replace(stated, origin=origin, may_be_event=said.may_be_event)


def _met(member: str, members: str, said: Fact) -> str:
    """The condition of the set, with the member for its letter."""
    nodes, own = typed(members, said.place), typed(member, said.place)
    if not (len(nodes) == 1 and nodes[0].is_bracket(r"\{") and is_symbol(own)):
        return ""
    halves = split(nodes[0].inside, lambda part: part.is_sign(":", r"\mid"))
    if len(halves) != 2 or nodes[0].has_scripts or own[0].has_scripts:
        return ""
    letter, condition = split(halves[0], lambda part: part.kind == "relation")[0], halves[1]
    if not is_symbol(letter) or letter[0].has_scripts:
        return ""
    is_captured = own[0].text != letter[0].text and own[0].text in letters(condition)
    is_plain = not any(part.kind in ("text", "logic") for part in condition)
    return tex(condition, {letter[0].text: member}) if is_plain and not is_captured else ""
