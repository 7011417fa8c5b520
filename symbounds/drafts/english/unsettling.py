"""Which facts a sentence may have ended. One that is not understood is taken to end many."""

import re
from collections.abc import Sequence

from symbounds.drafts.context.facts import Fact, Grade, sides_of
from symbounds.drafts.context.standing import Facts, is_rival
from symbounds.drafts.english.sentences import Role, Sentence
from symbounds.syntax.latex.read.nodes import tex

_SAME_CASE = re.compile(r"\b(in|for) this (case|setting|problem|example)\b|^to (see|show|prove)")
_ELSEWHERE = re.compile(
    r"\b(other(?! words)|another|different|general\w*|arbitrary|instead|otherwise|else"
    r"|remaining|unless|no longer|new)\b"
)
# A tolerance or a bound is positive by its nature, and not as one case of several.
_POSITIVE = re.compile(r"((\\(var)?epsilon|\\delta|\\eta|\\sigma|\\lambda|[BCDGLMRt]),?)+>0")
_OF_SIGNS = re.compile(r"negativ|positiv|sign\b|zero|restrict|require|assum|range|opposite|symmetr")
_IS_BY_CHANCE = re.compile(r"(this|that|it|both|these) .*\bwith (high )?(probability|confidence)")
_NAMES_ANEW = re.compile(r"\b(?:has|enjoys) (?:an? )?(?:[-a-z]+ ){1,2}(\$\d+\$)")  # another thing
_BY_A_CONSTANT = re.compile(r"\\le ?[A-Z](\^2)?$")
_CONVERSE = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt", "eq": "eq", "ne": "ne"}
_DENIALS = {
    "le": "gt",
    "lt": "ge gt eq",
    "ge": "lt",
    "gt": "le lt eq",
    "eq": "ne lt gt",
    "ne": "eq",
}


def unsettled(facts: Facts, sentence: Sentence, kept: Sequence[object]) -> Facts:
    """``kept`` are the hypotheses of the theorem being proved, which only their symbols can end."""
    parse, own = sentence.parse, {fact.origin for _, fact in sentence.facts}
    unread = [fact for _, fact in sentence.facts if fact.grade == Grade.POSSIBLE and fact.nodes]
    drawn = [f for role, f in sentence.facts if role in (Role.CLAIM, Role.NONE) and f.nodes]
    is_described = any(fact.quality or fact.quantifies for _, fact in sentence.facts)
    is_same = bool(_SAME_CASE.search(sentence.text))
    is_placed = parse.is_placed and not (is_described or is_same)
    is_apart = (parse.has_range and not is_described) or (parse.is_local and not is_same)
    shifts = (is_placed or is_apart) and not parse.justifies
    is_plain = parse.is_plain or parse.justifies
    # "Then the bound is trivial" uses a case up, as "Step 2" may.
    concludes = sentence.has_ended and sentence.is_new and (parse.draws or parse.refers)
    is_used_up = concludes and not (sentence.facts or parse.justifies)
    moves_on = shifts or not is_plain or parse.is_label or is_used_up
    goes_on = parse.argues and parse.derives and not (shifts or parse.is_label)
    goes_elsewhere = not parse.justifies and (
        is_apart or (not is_plain and (is_placed or _ELSEWHERE.search(sentence.text)))
    )

    keeps_signs = not (
        parse.has_range or _ELSEWHERE.search(sentence.text) or _OF_SIGNS.search(sentence.text)
    )

    renamed = sentence.letters_at(_NAMES_ANEW.findall(sentence.text))

    def is_doubted(fact: Fact) -> bool:
        if fact.origin in own and fact.grade:
            return False
        is_renamed = fact.origin not in own and not renamed.isdisjoint(fact.subjects)
        if fact.is_remark and (is_renamed or _IS_BY_CHANCE.match(sentence.text)):
            return True
        is_of_another = sentence.has_its_own_subject or sentence.is_in_words
        if fact.is_of_a_subject and fact.origin not in own and is_of_another:
            return True
        if fact.is_tentative and (moves_on or not (parse.draws or parse.justifies)):
            return True
        if fact.steps or fact.quality == "true":
            return (moves_on and fact.is_passing) or bool(goes_elsewhere and fact.is_choice)
        if fact.origin in own:  # as in "if x > 0, then all is well, and elsewhere"
            return not (is_plain or (goes_on and fact.is_introduced)) and fact.is_passing
        if fact.origin not in kept:
            is_awaited = fact.is_unused and not (parse.points or shifts)  # it was said for a use
            is_awaited |= fact.is_introduced and goes_on
            is_awaited |= keeps_signs and _is_uniform_bound(fact) and not parse.points
            is_awaited |= (
                fact.is_introduced and keeps_signs and bool(_POSITIVE.fullmatch(fact.text))
            )
            if (fact.is_passing and moves_on and not is_awaited) or (
                fact.is_choice and goes_elsewhere
            ):
                return True
            if any(is_rival(fact, new) for new in unread) and not fact.is_notation:
                return True
            if any(_denies(new, fact) for new in drawn):  # as a proof by contradiction ends
                return True
        is_firm = fact.origin in kept or (fact.defines and not fact.is_passing)
        named = sentence.retold if is_firm else sentence.mentioned
        return not named.isdisjoint((fact.subjects or fact.symbols) - fact.general)

    def doubted(fact: Fact) -> Fact:
        is_named = not sentence.mentioned.isdisjoint(fact.subjects)
        is_left = goes_elsewhere and bool(_ELSEWHERE.search(sentence.text)) and fact.is_choice
        is_ended = is_left or (is_named and sentence.may_redefine)
        may_fade = (fact.defines or fact.quality) and not is_ended
        return fact.faded() if may_fade else fact.at_most(Grade.POSSIBLE)

    return tuple(doubted(fact) if is_doubted(fact) else fact for fact in facts)


def _is_uniform_bound(fact: Fact) -> bool:
    """As "|g_t| <= G for all t": it names a constant of the problem, and is no case."""
    return bool(fact.general) and not fact.is_case and bool(_BY_A_CONSTANT.search(fact.text))


def _denies(new: Fact, old: Fact) -> bool:
    if new.symbols != old.symbols or new.quality or old.quality:
        return False
    signs = [part.text for fact in (new, old) for part in fact.nodes if part.kind == "relation"]
    if len(signs) != 2 or not set(signs) <= set(_CONVERSE):
        return False
    sides, others = ([tex(side) for side in sides_of(fact.nodes)] for fact in (new, old))
    sign = signs[0] if sides == others else _CONVERSE[signs[0]] if sides[::-1] == others else ""
    return sign in _DENIALS[signs[1]].split()
