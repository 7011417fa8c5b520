"""Which points the text puts in a set, and which are in it by custom."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbounds.drafts.context.facts import Fact, Grade

SUFFIXES = {"hat": "hat", "star": "^star"}  # of a name, and of its symbol
_OUTSIDE = re.compile(r"\\not ?\\?in|bayes|improper|conjugate|\btrue\b|truth|target|outside", re.I)
_WIDER = re.compile(r"\b(all|every) (\w+ )?(function|predictor|classifier)|unconstr|unproj", re.I)
_MIXED = re.compile(r"average|mixture|majority|ensemble|combination|aggregat", re.I)
_PUTS_BACK = re.compile(r"Pi|[Pp]roj|arg")
_ONTO_A_SET = re.compile(r"arg|(Pi|[Pp]roj[a-z]*\}?)_")
_AVERAGES = re.compile(r"\\frac|/|\(1-")
_NO_STEP = re.compile(r"\(1-|e\^\{-|exp[(\\{]+-|[a-z]-1")  # these minus signs subtract no vector
_ADDS_NOISE = re.compile(r".*\)\+[^()]*")
_OF_A_SIMPLEX = re.compile(
    r"[^:=]*:(?!=)(?!.*(scaled|radius|\bsub-?(simplex|prob|dist)|solid|at most))"
    r".*(simplex|distribution|probabilit|sum to (1|one))"
    r"|(?=.*(\\ge|>0|0\\le|\\succ|[_^]\{?\+|\[0,1\])).*=1(?![}\d])"
)
_MIXES = re.compile(r"\(1-((?:[^()]|\([^()]*\))+)\)")
_NORMALISES = re.compile(r"(/|\}\{)(\\sum|\\\||[A-Z]|\\Phi)")
_ADDS_A_STEP = re.compile(r"(\\?\w+)_\{[^=]*=(\1_(?:\w|\{[^{}]*\}))[-+]")
_SUBSCRIPT = re.compile(r"_(\w|\{[^{}]*\})")
_MOVING = re.compile(r"[_^(,]\{?\(?[tk](?![a-z])")  # a set such as K_t, or a ball around x_t
_WEIGHTS = re.compile(
    r"[^:]*: (?:an? |the )?(?:(?:probability|sampling) )?(?:distributions?|probability vectors?)"
    r" (?:over|on) (?:the |all )?(?:\[?(\\mathcal\{[A-Z]\}|[A-Zn])\]?(?: |$))?"
    r"(?:arms|actions|experts|outcomes|items|$)"
)
DRAWN = re.compile(r"([aijAIJ])_t\\sim ?([pqwx])_t(?![(^])")
_MASSES = re.compile(
    r"[^:]*: (an? |two )?(discrete )?(probability )?(distributions?|mass functions?|pmfs?)"
    r"( (on|over) (an? |the )?(same )?(finite |countable )?(set|space|alphabet)?"
    r" ?(?P<space>\\mathcal\{[A-Z]\}|[A-Z])?)?"
)
_SET = re.compile(r"(\\mathcal\{[A-Z]\})(\\subset.*|: .*|=.*\\\{.*[:|].*)")
_WHOLE = re.compile(
    r":( (an?|the|finite|countable|discrete|non-?empty|of|all|possible|available|and"
    r"|(set|space|state|action|outcome|input|sample|alphabet|domain)s?))+"
)
_ESTIMATE = re.compile(r"\\(hat|tilde|bar)\{\\?\w+\}")
ANY_SIZE = "?"


class Terms(NamedTuple):
    """Those of a sequence that a fact puts in a set."""

    subscripts: frozenset[str]
    has_custom: bool  # by which the other terms are in it too


def placed(facts: Sequence[Fact]) -> Iterator[tuple[str, str, Fact]]:
    """Each symbol that a fact puts in a set, with that set."""
    for fact in (fact for fact in facts if fact.grade < Grade.POSSIBLE):
        subjects, members = sorted(fact.subjects), fact.member_of
        if found := _WEIGHTS.fullmatch(fact.text):
            members = rf"\Delta({found[1] or ANY_SIZE})"
        elif found := DRAWN.fullmatch(fact.text):
            subjects, members = [found[2] + "_"], rf"\Delta({ANY_SIZE})"
        if members and not (
            _is_left_at_once(fact, members, facts) or is_no_simplex(members, facts)
        ):
            yield from ((subject, members, fact) for subject in subjects)


def is_no_simplex(members: str, facts: Sequence[Fact]) -> bool:
    r"""Whether it is a \Delta_K that the text explains as no simplex."""
    told = (f.text for f in facts if f.text.startswith((members + ":", members + "=")))
    return members.startswith(r"\Delta") and not all(map(_OF_A_SIMPLEX.match, told))


def terms_placed(fact: Fact, members: str, facts: Sequence[Fact]) -> Terms | None:
    """None if it is said of each round, as x_t in K is, and not x_1 in K or x_t in K_t."""
    points = re.split(r"\\in|:", fact.text)[0]
    subscripts = frozenset(found.strip("{}") for found in _SUBSCRIPT.findall(points))
    if not subscripts or r"\dots" in points or r"\sim" in points:
        return None
    if _is_moving(members):
        return Terms(subscripts, False)
    is_of_some = not any(s.islower() and "/" not in s for s in subscripts)
    is_averaged = any(not _PUTS_BACK.search(rule) for rule in _last_rule(fact, facts))
    return Terms(subscripts, True) if is_of_some or is_averaged else None


def _is_moving(members: str) -> bool:
    return bool(_MOVING.search(members)) and not members.startswith((r"\Delta", "["))


def mass_functions(facts: Sequence[Fact]) -> Iterator[tuple[str, str, Fact]]:
    """Each p that is called a distribution and is not defined otherwise, with its space if said."""
    defined = {s for fact in facts if fact.defines for s in fact.subjects}
    for fact in facts:
        if fact.grade < Grade.POSSIBLE and (found := _MASSES.fullmatch(fact.text)):
            names = (s for s in sorted(fact.subjects - defined) if s.isalpha())
            yield from ((name, found["space"] or "", fact) for name in names)


def not_whole(facts: Sequence[Fact]) -> Iterator[str]:
    """The sets that may be a part of a space, and the estimates of a law that a formula gives."""
    for fact in facts:
        if (found := _SET.fullmatch(fact.text)) and not _WHOLE.fullmatch(found[2]):
            yield from [found[1]] * (r"\mathbb" not in found[2])
        elif fact.defines and (found := _ESTIMATE.match(fact.text)):
            yield found[0]


def presumed(facts: Sequence[Fact]) -> Iterator[tuple[str, str]]:
    r"""After h \in H, the symbols of \hat h, h^* and h_t, each with H."""
    for letter, members in sorted({(x, f.member_of) for f in facts for x in f.letters}):
        suffixes = [*SUFFIXES.values(), *["_"] * (not _is_moving(members))]
        symbols = (letter + suffix for suffix in suffixes if members)
        yield from ((s, members) for s in symbols if not may_be_outside(s, members, facts))


def may_be_outside(symbol: str, members: str, facts: Sequence[Fact]) -> bool:
    """As the Bayes predictor may, and whatever is defined or placed with no word of the class."""
    for said in (f for f in facts if symbol in f.subjects and not f.is_distant):
        is_placed = bool(said.member_of) or bool(_WIDER.search(said.text))
        is_placed |= said.defines and not (said.steps and _leads_back(said.text, members))
        if said.defines and said.general and not _leads_back(said.text, members):
            return True
        if _MIXED.search(said.text) and re.search("[FGH]", members):  # such a class is not convex
            return True
        if _OUTSIDE.search(said.text) or (is_placed and members not in said.text):
            return True
    return False


def _is_left_at_once(start: Fact, members: str, facts: Sequence[Fact]) -> bool:
    """x_1 in K says nothing of x_t, if the rule for x_{t+1} does not lead back into K."""
    is_a_start = re.match(r"[^,]*_\{?[01tk]\}?(\\in|:)", start.text)
    return bool(is_a_start) and not all(_leads_back(r, members) for r in _last_rule(start, facts))


def _last_rule(start: Fact, facts: Sequence[Fact]) -> list[str]:
    """For the sequence of that fact, unless the fact is said of all rounds."""
    rules = [f.text for f in facts if f.defines and f.general and f.subjects == start.subjects]
    return [] if start.general else rules[-1:]


def _leads_back(rule: str, members: str) -> bool:
    """As a projection or an average does. A step from x_t must go towards a point v - x_t."""
    if found := _ADDS_A_STEP.match(rule):
        return rule.endswith(f"-{found[2]})")
    if found := _PUTS_BACK.search(rule):
        is_noisy = "arg" not in rule and _ADDS_NOISE.fullmatch(rule)
        name = r"\Delta" if members.startswith(r"\Delta") else members
        return (not _ONTO_A_SET.search(rule) or name in rule[found.start() :]) and not is_noisy
    if not _NORMALISES.search(rule):
        weights = (found[1] for found in _MIXES.finditer(rule))
        if re.search(r"\\nabla|\bg_", rule) or any(rule.count(w) < 2 for w in weights):
            return False
    return bool(_AVERAGES.search(rule)) and "-" not in _NO_STEP.sub("", rule)
