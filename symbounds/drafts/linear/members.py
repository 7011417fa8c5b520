"""Which points the text puts in a set, and which are in it by custom."""

import re
from collections.abc import Iterator, Sequence

from symbounds.drafts.context.facts import Fact, Grade

SUFFIXES = {"hat": "hat", "star": "^star"}  # of a name, and of its symbol
_OUTSIDE = re.compile(r"\\not ?\\?in|bayes|improper|conjugate|\btrue\b|truth|target|outside", re.I)
_WIDER = re.compile(r"\b(all|every) (\w+ )?(function|predictor|classifier)|unconstr|unproj", re.I)
_MIXED = re.compile(r"average|mixture|majority|ensemble|combination|aggregat", re.I)
_LEADS_BACK = re.compile(r"Pi|[Pp]roj|arg|\\frac|/|\(1-|-x_")
_WEIGHTS = re.compile(
    r"[^:]*: (?:an? |the )?(?:(?:probability|sampling) )?(?:distributions?|probability vectors?)"
    r" (?:over|on) (?:the |all )?(?:\[?(\\mathcal\{[A-Z]\}|[A-Zn])\]?(?: |$))?"
    r"(?:arms|actions|experts|outcomes|items|$)"
)
DRAWN = re.compile(r"([aijAIJ])_t\\sim ?([pqwx])_t(?![(^])")
_MASSES = re.compile(
    r"[^:]*: (an? |two )?(discrete )?(probability )?(distributions?|mass functions?|pmfs?)"
    r"( (on|over) (an? |the )?(same )?(finite |countable )?(set|space|alphabet)?"
    r" ?(\\mathcal\{[A-Z]\}|[A-Z])?)?"
)
ANY_SIZE = "?"


def placed(facts: Sequence[Fact]) -> Iterator[tuple[str, str, Fact]]:
    """Each symbol that a fact puts in a set, with that set."""
    for fact in (fact for fact in facts if fact.grade < Grade.POSSIBLE):
        subjects, members = sorted(fact.subjects), fact.member_of
        if found := _WEIGHTS.fullmatch(fact.text):
            members = rf"\Delta({found[1] or ANY_SIZE})"
        elif found := DRAWN.fullmatch(fact.text):
            subjects, members = [found[2] + "_"], rf"\Delta({ANY_SIZE})"
        if members and not _is_left_at_once(fact, facts):
            yield from ((subject, members, fact) for subject in subjects)


def mass_functions(facts: Sequence[Fact]) -> Iterator[tuple[str, Fact]]:
    """The p and q that are called distributions or densities, and are not defined otherwise."""
    defined = {s for fact in facts if fact.defines for s in fact.subjects}
    for fact in (f for f in facts if f.grade < Grade.POSSIBLE and _MASSES.fullmatch(f.text)):
        yield from ((s, fact) for s in sorted(fact.subjects - defined) if s.isalpha())


def presumed(facts: Sequence[Fact]) -> Iterator[tuple[str, str]]:
    r"""After h \in H, the symbols of \hat h, h^* and h_t, each with H."""
    for letter, members in sorted({(x, f.member_of) for f in facts for x in f.letters}):
        symbols = (letter + suffix for suffix in (*SUFFIXES.values(), "_") if members)
        yield from ((s, members) for s in symbols if not may_be_outside(s, members, facts))


def may_be_outside(symbol: str, members: str, facts: Sequence[Fact]) -> bool:
    """As the Bayes predictor may, and whatever is defined or placed with no word of the class."""
    for said in (f for f in facts if symbol in f.subjects and not f.is_distant):
        is_placed = bool(said.member_of) or bool(_WIDER.search(said.text))
        is_placed |= said.defines and not (said.steps and _LEADS_BACK.search(said.text))
        if _MIXED.search(said.text) and re.search("[FGH]", members):  # such a class is not convex
            return True
        if _OUTSIDE.search(said.text) or (is_placed and members not in said.text):
            return True
    return False


def _is_left_at_once(start: Fact, facts: Sequence[Fact]) -> bool:
    """x_1 in K says nothing of x_t, if the rule for x_{t+1} does not lead back into K."""
    if not re.match(r"[^,]*_\{?[01tk]\}?(\\in|:)", start.text) or start.general:
        return False
    rules = [f.text for f in facts if f.defines and f.general and f.subjects == start.subjects]
    return bool(rules) and not _LEADS_BACK.search(rules[-1])
