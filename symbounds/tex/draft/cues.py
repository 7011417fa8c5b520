"""What the rest of a draft tells about a display. A cue can hold back an alarm, never raise one."""

import re
from collections.abc import Iterable

_SUPPOSES = r"assum(?:e[sd]?|ing)|suppos(?:e|ing)|subject to"
_DEFINES = (
    r"let|letting|defin(?:e[sd]?|ing)|denot\w+|set|setting|put|choos\w+|chosen|take|taking|pick\w*|fix"
    r"|introduc\w+|abbreviat\w+|where|given by"
)
_LIMITS = (
    r"if|iff|when|whenever|provided|such that|so that|satisf\w+|conditions?|constraints?|as long as"
    r"|as soon as|equivalent\w*|suffic\w+|solv\w+|rearrang\w+|need|want|unless|the case"
    r"|assumptions?|hypothes[ie]s|requir\w+"
)
_CLAIMS = (
    r"then|have|has|gets?|obtains?|gives?|yields?|follows|hence|thus|therefore|holds?|shows?"
    r"|impl(?:y|ies)|see|find|note|recall|conclude|deduce|observe|prove|claim|know|leads?"
)
_CUE = re.compile(
    rf"\b(?:(?P<hypothesis>{_SUPPOSES})|(?P<definition>{_DEFINES})|(?P<condition>{_LIMITS})"
    rf"|(?P<claim>{_CLAIMS}))\b"
)
_SETS = re.compile(rf"\b(?:{_DEFINES})(?:(?: \$=? ?,?)+(?: and)?)?$")
_CHANCE = re.compile(
    r"with (high )?probability|w\.h?\.?p\.|on (the|this|that) event|large enough"
    r"|sufficiently (large|small)|small enough|there (exists?|is an?)"
)
_LETTER = r"(\\[A-Za-z]+ |[A-Za-z])"
_VECTOR = re.compile(
    rf"(?<![A-Za-z_^]\{{){_LETTER}(?:\^\{{?\\(?:top|intercal) |\\in \\mathbb \{{?R\}}?\^)"
    rf"|(?:\\\| |\\lVert ){_LETTER}(?:\\\| |\\rVert )"
)
_APPLIED = re.compile(rf"(?<![_^]){_LETTER}(?:\\left )?\({_LETTER}(?:\\right )?[),]")


def _last_sentence(prose: str) -> str:
    text = " ".join(prose.lower().split())
    sentence = re.split(r"(?<!\b[a-z])[.!?](?: |$)", text)[-1]
    return re.sub(r"^\[[^]]*\]", "", sentence)  # the title of a theorem


def introduction(prose: str) -> str:
    """How the prose presents the display after it: hypothesis, definition, condition or claim."""
    sentence = _last_sentence(prose)
    cues = list(_CUE.finditer(sentence))
    if not cues:
        return "claim"
    cue = cues[-1]
    before, after = sentence[: cue.start()], sentence[cue.end() :].strip(" :")
    used_up = ("$=" in after or "," in after) and not after.endswith(("and", "that"))
    referred_to = re.search(r"\b(by|from|using|under|of)( the| our| this)? $", before)
    return "claim" if used_up or referred_to else str(cue.lastgroup)


def relations_in_sentence(prose: str) -> int:
    """How many inline relations lead up to a display; none if they may be alternatives."""
    sentence = _last_sentence(prose)
    return 0 if re.search(r"\b(or|not|instead|respectively)\b", sentence) else sentence.count("$=")


def sets_a_value(prose: str) -> bool:
    """Whether the inline formula after it comes straight after a word such as 'choosing'."""
    return bool(_SETS.search(_last_sentence(prose)))


def limitation(prose: str) -> str:
    """Words before a display that say that it need not always hold."""
    found = _CHANCE.search(_last_sentence(prose))
    return found.group() if found else ""


def _letters(pattern: re.Pattern[str], formulas: Iterable[str], groups: int) -> frozenset[str]:
    return frozenset(
        letter.strip("\\ ")
        for formula in formulas
        for found in pattern.finditer(formula)
        for letter in found.groups()[:groups]
        if letter
    )


def vectors(formulas: Iterable[str]) -> frozenset[str]:
    """Letters that are somewhere transposed, put in a norm, or said to lie in R^d."""
    return _letters(_VECTOR, formulas, 2)


def functions(formulas: Iterable[str]) -> frozenset[str]:
    """Letters that are somewhere applied to a lone letter, as f in f(x)."""
    return _letters(_APPLIED, formulas, 1)
