"""What a theorem concludes beside its formula. Its proof cannot suppose that."""

import re

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.drafts.english.cues import promises_existence
from symbounds.drafts.english.sentences import Role, Sentence

_SUPPOSES = re.compile(r"\b(let|assume[sd]?|suppose|fix|consider|defin(e|ing)|denot\w+|then)\b")
_DEPENDENT = re.compile(r"\b(if|when(ever)?|provided|as long as|where|given|(so|such) that)\b")
_TRAILS = re.compile(r"(if|when(ever)?|provided|as long as|where|with|for|given|assuming)\b")
_IS_STATED = re.compile(r"(?:^|, |\band |\bholds that |\bsatisf(?:y|ies) |\bobeys? )\$(\d+)\$")
_IS = re.compile(r"\$ (is|are) ")
_AN_UPPER_BOUND = re.compile(r"[^<\\]*(\\[A-Za-z]+)?(\\le|<).*")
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
        return bool(_IS.search(text))
    if not sentence.has_no_display or _SUPPOSES.search(text) or fact.quality == "true":
        return False
    if fact.quality and (words := fact.text.partition(": ")[2]):
        return any(words in said for said in _predicates(sentence))
    if any(other is Role.CLAIM for other, _ in sentence.facts):
        return False
    formulas = (sentence.prose.formulas[int(k)] for k in _IS_STATED.findall(_main_clause(text)))
    return any(token is fact.place for formula in formulas for token in formula)


def _predicates(sentence: Sentence) -> list[str]:
    """What it says that a symbol is, outside its dependent clauses."""
    clauses = (_DEPENDENT.split(clause)[0] for clause in sentence.text.split(", "))
    parts = (_IS.split(clause, maxsplit=1) for clause in clauses)
    return [sentence.spelled(own[-1]) for own in parts if own[1:]]


def _main_clause(text: str) -> str:
    """That of "if a > 0, b > 0, c > 0 for all t" is the last. One after "and" ends a list."""
    first, *rest = text.split(", ")
    while rest and _TRAILS.match(rest[-1]):
        rest.pop()
    if not rest:
        return "".join(re.findall(r"\bholds that .*", first))
    main = ", ".join(rest) if rest[-1].startswith("and ") else rest[-1]
    return re.split(r" for (?:all|any|every|each) ", _DEPENDENT.split(main)[0])[0]


def beside_an_identity(role: Role, fact: Fact) -> Fact:
    """In "f = g + r, where |r| <= c", the bound is what there is to prove."""
    return fact.at_most(Grade.POSSIBLE) if role is Role.WHERE and _A_SIZE.match(fact.text) else fact
