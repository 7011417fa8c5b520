"""The indices that the text has singled out. What it then says of x_k holds for no other k."""

import re
from dataclasses import replace

from symbounds.drafts.context.facts import Fact
from symbounds.drafts.english import qualities
from symbounds.drafts.english.described import is_a_parameter
from symbounds.drafts.english.sentences import SUPPOSING, Role, Sentence
from symbounds.syntax.latex.read.nodes import tex

_INDICES = frozenset("ijkst")
_ONE = r"first|last|final|earliest|latest|largest|smallest|best|worst|optimal|unique|chosen"
_POINTED_AT = re.compile(
    rf"\b(?:this|(?:for|at|in|on) that|such(?! that)|the (?:{_ONE}))"
    r"(?: (?!that |is |for )[a-z]+){0,2}"
    r" (\$\d+\$)(?= ?(?:[,:]|$)| (?:we|and|with|that|such|where|when|in|at|for|let|set|define)\b)"
)
_OF_A_KIND = re.compile(
    r"\b(?:an?|the) (?:[-a-z]+ ){1,2}(\$\d+\$) (?:that|where|when|(?:in|at|on|for) which) (?!\$)"
)
# Any other words that describe an index may hold of only some of its values.
_ANY_VALUE = re.compile(
    r"(?:(?:an?|the|any|some|two|arbitrary|fixed|given|current|generic|time|distinct) )*"
    r"[-\w]+(?: (?:index|indices|counter))?(?: (?:of|in) (?:the |an? )?\S+)?"
)
_AT_RANDOM = re.compile(r"(\$\d+\$)(?: in \$\d+\$)? (?:uniformly|at random|randomly)\b")
_AN_OPTIMUM = re.compile(r"[a-z](=|\\in)\\(arg|min|max|inf|sup|operatorname|math\w+\{arg)")


def singled_after(singled: frozenset[str], sentence: Sentence) -> frozenset[str]:
    """A letter is free again once the text brings it in anew, or lets it range."""
    marks = [*_POINTED_AT.findall(sentence.text), *_AT_RANDOM.findall(sentence.text)]
    marks += _OF_A_KIND.findall(sentence.text)
    pointed = {tex(sentence.nodes(mark)).partition(r"\in")[0] for mark in marks}
    facts = [fact for _, fact in sentence.facts]
    picked = {s for role, f in sentence.facts if _picks(role, f) for s in f.subjects}
    anew = {s for f in facts if f.quantifies or f.quality == "true" for s in f.subjects}
    ranging = {s for role, f in sentence.facts if role is Role.ALL for s in f.subjects}
    ranging |= {f.text[0] for f in facts if re.match(r"\w=.*\\dots", f.text)}
    return (((singled - anew) | pointed | picked) - ranging) & _INDICES


def _picks(role: Role, fact: Fact) -> bool:
    if role not in (*SUPPOSING, Role.CHOOSE):
        return False
    words = "" if fact.nodes else fact.text.partition(": ")[2]
    is_described = words and not (_ANY_VALUE.fullmatch(words) or is_a_parameter(fact.text))
    return bool(is_described or _AN_OPTIMUM.match(fact.text)) or fact.quality == qualities.RANDOM


def for_these_alone(fact: Fact, singled: frozenset[str]) -> Fact:
    """A range of its own, as "for all k" in its display, makes the letter another."""
    own = (singled & fact.symbols) - fact.subjects
    own = own.difference(*(guard.subjects for guard in fact.guards))
    return replace(fact, general=fact.general - own, singled=own) if own else fact
