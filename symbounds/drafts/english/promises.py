"""What a theorem says that its proof cannot suppose: a conclusion, or a later part's condition."""

import re

from symbounds.drafts.context.facts import ROUNDS, Fact
from symbounds.drafts.english.cues import promises_existence
from symbounds.drafts.english.sentences import Role, Sentence

_SUPPOSES = re.compile(r"\b(let|assume[sd]?|suppose|fix|consider|defin(e|ing)|denot\w+|then)\b")
_DEPENDENT = re.compile(r"\b(if|when(ever)?|provided|as long as|where|given|(so|such) that)\b")
_TRAILS = re.compile(r"(if|when(ever)?|provided|as long as|where|with|for|given|assuming)\b")
_IS_STATED = re.compile(r"(?:^|, |\band |\bholds that |\bsatisf(?:y|ies) |\bobeys? )\$(\d+)\$")
_SATISFIES = re.compile(r"(?<!that )(?<!which )(?<!to )\b(?:satisf(?:y|ies)|obeys?) \$(\d+)\$")
_ASSERTS = re.compile(rf"\b({Role.CLAIM.value})\b")
_DRAWS_MORE = re.compile(r",? (?:and )?(?:hence|thus|therefore|so(?! that)|which implies)\b")
_BREAK = re.compile("[,:] ")
_IS = re.compile(r"\$ (is|are|has|have) ")
_AN_UPPER_BOUND = re.compile(r"[^<\\]*(\\[A-Za-z]+)?(\\le|<).*")
_OF_A_PART = (Role.IF, Role.ASSUME, Role.CASE, Role.CHOOSE)
_GOES_ON = re.compile(r"[ ,;]*(and|while|whereas|but) ")
_NEXT_PART = re.compile(r"[ ,;]*(so|hence|thus|in particular)\b")
_A_SIZE = re.compile(r"\\?\|.*\|\S*(\\le|<)")


def is_promised(sentence: Sentence, role: Role, fact: Fact) -> bool:
    """As in "there is a y with", or "f is convex"."""
    text = sentence.text
    if role is Role.SOME:
        is_sign = fact.symbols == fact.subjects and (fact.quality or fact.text.endswith(">0"))
        is_a_bound = not sentence.is_new and _AN_UPPER_BOUND.fullmatch(fact.text)
        return not is_sign and (promises_existence(text) or bool(is_a_bound and fact.left != "0"))
    is_whole = sentence.has_ended and sentence.is_new
    if role is Role.FOR and is_whole and all(other is Role.FOR for other, _ in sentence.facts):
        return True  # a claim in words
    if fact.quality and all(other is Role.NONE for other, _ in sentence.facts):
        return bool(re.search(r"\$ (is|are) ", text))
    text = text.rpartition("; ")[2] if sentence.is_new else text
    if _SUPPOSES.search(text) or fact.quality == "true":
        return False
    if fact.quality and (words := fact.text.partition(": ")[2]):
        return sentence.has_no_display and any(words in said for said in _predicates(sentence))
    formulas = (sentence.prose.formulas[int(k)] for k in _stated(sentence, text))
    return any(token is fact.place for formula in formulas for token in formula)


def _stated(sentence: Sentence, text: str) -> list[str]:
    """The places of the relations that it asserts, though no word such as "then" comes before."""
    text = _DRAWS_MORE.split(text)[0]
    if not (sentence.is_new or sentence.has_no_display) or _ASSERTS.search(text):
        return []
    clauses = (_DEPENDENT.split(clause)[0] for clause in _BREAK.split(text))
    found = [k for clause in clauses for k in _SATISFIES.findall(clause)]
    is_beside_a_display = not sentence.has_ended and text.rstrip().endswith("$ and")
    if sentence.has_no_display or is_beside_a_display:
        found += _IS_STATED.findall(_main_clause(text))
    return found


def _predicates(sentence: Sentence) -> list[str]:
    """What it says that a symbol is, outside its dependent clauses."""
    clauses = (_DEPENDENT.split(clause)[0] for clause in sentence.text.split(", "))
    parts = (_IS.split(clause, maxsplit=1) for clause in clauses)
    return [sentence.spelled(own[-1]) for own in parts if own[1:]]


def _main_clause(text: str) -> str:
    """That of "if a > 0, b > 0, c > 0 for all t" is the last. One after "and" ends a list."""
    first, *rest = _BREAK.split(text)
    while rest and _TRAILS.match(rest[-1]):
        rest.pop()
    if not rest:
        return "".join(re.findall(r"\bholds that .*", first))
    main = ", ".join(rest) if rest[-1].startswith("and ") else rest[-1]
    return re.split(r" for (?:all|any|every|each) ", _DEPENDENT.split(main)[0])[0]


def of_a_later_part(sentence: Sentence) -> list[Fact]:
    """After a first claim, another one or its condition. A range of rounds is mostly for both."""
    text, leads_on = sentence.text, not sentence.has_ended
    if not (sentence.is_new or _NEXT_PART.match(text) or (leads_on and _GOES_ON.match(text))):
        is_added = ", and $" in text and not (_DEPENDENT.search(text) or _SUPPOSES.search(text))
        added = " ".join(_predicates(sentence)) if is_added else ""
        qualities = (fact for _, fact in sentence.facts if fact.quality and ": " in fact.text)
        return [fact for fact in qualities if fact.text.partition(": ")[2] in added]
    ranges = (Role.FOR, Role.ALL) if leads_on else ()
    return [
        fact
        for role, fact in sentence.facts
        if role in _OF_A_PART
        or (role in ranges and fact.is_restriction and fact.subjects.isdisjoint(ROUNDS))
    ]


def bounds_a_remainder(role: Role, fact: Fact) -> bool:
    """In "f = g + r, where |r| <= c", the bound is what there is to prove."""
    return role is Role.WHERE and bool(_A_SIZE.match(fact.text))
