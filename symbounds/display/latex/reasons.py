"""An author's reason for a step, fitted into a sentence that refers to the step by number."""

import re

from symbounds.display.outline import full_stop

# A first word loses its capital only if it is known to be no name.
_COMMON = """a add after again all an and any apply as at average because before both bound by
    cancel change changing choose collect combine compare complete compute condition
    conditioning count cut define differentiate divide drop each either every expand factor fix
    for from given group halving hence here how however if in insert integrate invert it its let
    maximise maximize minimise minimize move multiply no none not note now on once one only
    optimise optimize or otherwise plug pull put rearrange recall remove rename reorder replace
    rewrite set simplify since so solve some split square substitute subtract sum swap take
    taking that the their then there these they this those thus to two under unfold use using we
    what whatever when where whichever with without write"""
_LOWERED = frozenset(_COMMON.split())
_CONNECTIVES = ("as", "because", "by", "since")
_NAME = re.compile(
    r"(?:[Tt]he )?(?:\S+ ){0,3}"
    r"(?i:lemma|inequality|theorem|bound|principle|identity|coupling|trick)"
    r"(?: for [\w ]+)?|\S+'s(?: \w+){1,3}|\w+"
)


def lowered(tex: str) -> str:
    """To follow other words."""
    first = re.match(r"([A-Z][a-z]*)(?=[ ,.:]|$)", tex)
    is_symbol = re.match(r"A (is|has|and|[^a-z$])", tex)
    if first and first[1].lower() in _LOWERED and not is_symbol:
        return tex[0].lower() + tex[1:]
    return tex


def by_title(tex: str) -> str:
    """ "Hoeffding's lemma" is a name; "A larger bound fails less often" has to be quoted."""
    return lowered(tex) if _NAME.fullmatch(tex) and tex[:2] != "A " else f"the result ``{tex}''"


def with_lemmas(why: str, lemmas: str) -> str:
    """Both are LaTeX, and either may be empty."""
    if why and lemmas:
        lemmas = lemmas.removeprefix("by ") if re.match("(?i)(apply|by|this is) ", why) else lemmas
        return f"{why.removesuffix('.')} ({lemmas})" + "." * why.endswith(".")
    return why or lemmas


def in_a_sentence(reference: str, reason: str) -> str:
    """A reason may be a sentence, a clause that starts with "by", or only a name."""
    said = lowered(reason)
    if said.split(" ")[0] in _CONNECTIVES and not re.search(r"[a-z]{2}, ", said):
        return full_stop(f"Step~{reference} holds {said}")
    if reason[-1] in ".!?":
        return f"In~{reference}, {said}"
    if re.search(r" (is|are|has|have) ", reason):
        return f"Step~{reference} holds since {said}."
    is_order = said.split(" ")[0] in _LOWERED - {"the", "a", "an"}
    if not is_order and (
        _NAME.fullmatch(reason) or re.fullmatch(r"the [\w-]+( (at|of) .*)?", said)
    ):
        return f"Step~{reference} uses {said}."
    return f"In~{reference}, {said}." if is_order else f"For~{reference}: {said}."
