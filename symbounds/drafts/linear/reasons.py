"""A step that is justified "by convexity" or "by smoothness" may use that quality."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbounds.drafts.context.facts import Fact, Grade, key
from symbounds.drafts.reading.scan import Display
from symbounds.syntax.latex.read.nodes import Nodes, runs

_UNQUALIFIED = "".join(
    f"(?<!{word} )"
    for word in ("strong", "strongly", "weak", "weakly", "quasi", "local", "establish")
)
_OF_CURVATURE = re.compile(r": .*(convex|concave|smooth|network)", re.I)
_AFFIRMS = re.compile(r": an? convex(,| function)(?!.* (on|over|or) )")
_QUALITIES = {  # how a reason names each, and how its facts do
    r"strong(ly)?[- ]convex(ity)?": "strongly[- ]convex",
    rf"(?<![-\w]){_UNQUALIFIED}convex(ity\b|\b(?= *([^ a-z]|$|and |we |func)))": "convex",
    r"smooth(ness)?": "smooth",
    r"lipschitz(ness)?": "lipschitz",
}
_GROUNDS = re.compile(r"\b(by|using|uses?|from|since|because|as|due to|via|applying)\b")
_DOUBTS = re.compile(r"\b(not?|non|without|if|were|would|unless|instead|lack|concav\w+|fails?)\b")
_WORDS = re.compile(r"\\(?:tag|text\w*|mbox)\*?\{([^{}]*)")


def justifications(display: Display) -> str:
    """The words beside its rows, and those before it that give a reason."""
    spelled = "".join(token.text for token in display.tokens)
    sentence = re.split(r"[.:;] ", display.lead_in.strip(" :"))[-1].lower()
    pieces = [words.lower() for words in _WORDS.findall(spelled)]
    pieces += [sentence] if _GROUNDS.search(sentence) else []
    return " | ".join(piece for piece in pieces if not _DOUBTS.search(piece))


def relied_on(facts: Sequence[Fact], words: str, nodes: Nodes) -> list[Fact]:
    """The facts, with those that the words appeal to as claimed, though they may have ended."""
    named = [own for reason, own in _QUALITIES.items() if re.search(reason, words)]
    if not named:
        return list(facts)
    said = re.compile(rf": \S*({'|'.join(named)})", re.I)
    latest = {(f.subjects, f.quality): f for f in facts if f.quality and said.search(f.text)}
    found = [
        replace(f, grade=Grade.CLAIMED) if f.is_faded and f in latest.values() else f for f in facts
    ]
    is_bare = "convex" in named and not re.search(r"convexity of|is convex", words)
    # To call on convexity where the text has only granted smoothness is an error, and a common one.
    is_described = any(_OF_CURVATURE.search(fact.text) for fact in facts if not fact.is_distant)
    is_described &= not any(_AFFIRMS.search(fact.text) for fact in facts if not fact.quality)
    return [*found, *(_convex(nodes) if is_bare and not is_described else ())]


def _convex(nodes: Nodes) -> list[Fact]:
    """Of the one function whose gradient the step has."""
    pairs = (pair for run in runs(nodes) for pair in pairwise(run))
    functions = {key(f): f for sign, f in pairs if sign.is_sign(r"\nabla") and f.kind == "letter"}
    return [
        Fact(
            f.token,
            f"{f.spelling}: convex (by custom)",
            (f,),
            Grade.CLAIMED,
            frozenset({name}),
            quality="convex(x)",
        )
        for name, f in functions.items()
        if len(functions) == 1
    ]
