"""What the rest of a draft tells about a display. A cue can hold back an alarm, never raise one."""

import re
from collections.abc import Collection, Iterable

_SUPPOSES = r"assum(?:e[sd]?|ing)|suppos(?:e|ing)|subject to"
_DEFINES = (
    r"let|letting|defin(?:e[sd]?|ing)|denot\w+|set|setting|put|choos\w+|chosen|take|taking|pick\w*|fix"
    r"|introduc\w+|abbreviat\w+|where|given by|updat\w+"
)
_LIMITS = (
    r"if|iff|when|whenever|provided|such that|so that|satisf\w+|conditions?|constraints?|as long as"
    r"|as soon as|equivalent\w*|suffic\w+|solv\w+|rearrang\w+|need|want|unless|the case"
    r"|assumptions?|hypothes[ie]s|requir\w+|once(?! again| more)|to ensure"
)
_CLAIMS = (
    r"then|have|has|gets?|obtains?|gives?|yields?|follows|hence|thus|therefore|holds?|shows?"
    r"|impl(?:y|ies)|see|find|note|recall|conclude|deduce|observe|prove|claim|know|leads?"
)
_CUE = re.compile(
    rf"\b(?:(?P<hypothesis>{_SUPPOSES})|(?P<definition>{_DEFINES})|(?P<condition>{_LIMITS})"
    rf"|(?P<claim>{_CLAIMS}))\b"
)
_SETS = re.compile(rf"\b(?:{_DEFINES}|substituting|plugging(?: in)?)(?:(?: \$=? ?,?)+(?: and)?)?$")
_WITH_PROBABILITY = re.compile(
    r"with (high )?probability|w\.h?\.?p\.|on (the|this|that) event|large enough"
    r"|sufficiently (large|small)|small enough|there (exists?|is an?)"
    r"|\botherwise\b|contradiction|\bnot (true|hold)|\bis false|equating|solving"
    r"|\bsett?(ing)? [^,]*\b(equal to|to zero)"
)
# These make a condition of the display, whatever word came last before them.
_DEMANDS = re.compile(
    r"\b((enough|suffic\w+|needs?|wants?|necessary) (that|to have)|must have|size"
    r"|(?<!up )(?<!left )with|for( all| any| every| each)?)[ :]*$"
)
_LASTS = re.compile(
    rf"\b(?:(?P<lasts>{_SUPPOSES}|{_DEFINES}|case|since|because|recall|throughout)"
    r"|(?P<aim>show|prove|claim|goal)|then|have|gets?|gives?|hence|thus|so|for|if|when)\b"
)
_GOES_ON = re.compile(
    r"[\s,(]*(?:[a-z]|Here\b|(?:In |For )?[Tt]he (?:first|second|third|last|final) "
    r"(?:step|line|(?:in)?equality))"
)
_QUALIFIES = re.compile(
    r"\b(where|when(ever)?|if|provided|for|with|since|because|as|by|us(e[sd]?|ing)|from|here)\b"
)
_CONSEQUENCE = re.compile(
    r"\b(hence|thus|therefore|so|follows|rearrang\w+|combin\w+|(this|which) "
    r"(gives|implies|yields))\b"
)
_CONSTANT = re.compile(r"^(e|\\pi )(?:\\in (?:\\left )?[(\[]|:?=(?!\d|\\lim |\\exp |\\sum ))")
_BINARY = re.compile(r"\bbase[-~ ]+(\$?2|two)\b|binary logarithm", re.I)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])[.!?](?:\s|$)")
_LETTER = r"(\\[A-Za-z]+ |[A-Za-z])"
_OWN = r"(?<![_^])(?<![_^]\{)"  # not in the script of another letter
_VECTOR = re.compile(
    rf"(?<![A-Za-z_^]\{{){_LETTER}(?:\^\{{?\\(?:top|intercal) |\\(?:succ|prec)(?:eq)? )"
    rf"|(?:\\\| |\\lVert ){_LETTER}(?:\\\| |\\rVert )"
    rf"|(?:\\det |\{{[tT]r\}})(?:\\left )?\({_LETTER}(?:\\right )?\)"
)
_IN_SPACE = re.compile(
    rf"(?<![A-Za-z_^]\{{){_OWN}((?:{_LETTER},){{0,9}}{_LETTER})\\in \{{?\\mathbb \{{?[RS]\}}*\^"
)
_ENTRY = rf"{_LETTER}_(?:\w|\{{[^{{}}]{{1,20}}\}})"
_VECTOR_ENTRY = re.compile(
    rf"{_ENTRY}(?=\^\{{?\\top |(?:,{_ENTRY}){{0,9}}\\in \{{?\\mathbb \{{?R\}}*\^)"
    rf"|\\\| ?{_ENTRY}\\\|"
)
_ARGUMENT = rf"(?:\\left )?\({_LETTER}(?:\\right )?[),]"
_APPLIED = re.compile(rf"{_OWN}{_LETTER}\}}?{_ARGUMENT}")
_APPLIED_ENTRY = re.compile(rf"{_LETTER}\}}?_(?:\w|\\[A-Za-z]+ |\{{[^{{}}]{{1,20}}\}}){_ARGUMENT}")
_SET = re.compile(
    r"\\(?:in|subset|subseteq) ([A-Z])(?![_^(])|(?<![\\\w{])([A-Z])(?:\\subset|=\\\{)"
)
_ITERATE = re.compile(
    rf"{_OWN}{_LETTER}\^(?:0|\{{0\}})|^&?{_LETTER}\^\{{[kt]\+1\}}&?=\2\^\{{?[kt]\}}?[-+]"
)
_MATRICES = re.compile(r"\b(matri(x|ces)|vectors?) *(\$ *(,|and)? *)*$")
_ARE_MATRICES = re.compile(
    r"( *(,|and)? *\$)* *(be|is|are)( [-\w$]+){0,4}? +(matri(x|ces)|vectors?)\b"
)


def _last_sentence(prose: str) -> str:
    text = " ".join(prose.lower().split())
    sentence = _SENTENCE_END.split(text)[-1]
    return re.sub(r"^\[[^]]*\]", "", sentence)  # the title of a theorem


def introduction(prose: str) -> str:
    """How the prose presents the display after it: hypothesis, definition, condition or claim."""
    sentence = _last_sentence(prose)
    cues = list(_CUE.finditer(sentence))
    if _DEMANDS.search(sentence):
        return "condition"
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


def relations_nearby(prose: str) -> int:
    """How many inline relations stand in the sentence of a display, or in the one before."""
    return "".join(_SENTENCE_END.split(prose)[-2:]).count("$=")


def sets_a_value(prose: str) -> bool:
    """Whether the inline formula after it comes straight after a word such as 'choosing'."""
    return bool(_SETS.search(_last_sentence(prose)))


def frees_a_symbol(prose: str) -> bool:
    """Whether the inline formula after it brings its symbol in anew."""
    return bool(
        re.search(r"\b(let|fix|for)( all| any| every| an arbitrary)?$", _last_sentence(prose))
    )


def reach(prose: str) -> str:
    """Whether the inline relation after it lasts, is an aim, or holds for the time being."""
    cues = list(_LASTS.finditer(_last_sentence(prose)))
    return (cues[-1].lastgroup if cues else None) or "passing"


def starts_a_case(prose: str) -> bool:
    sentence = _last_sentence(prose)
    return "$=" not in sentence and bool(re.search(r"\b(case|if|now|next|instead)\b", sentence))


def is_general(prose: str) -> bool:
    """Whether the display after it leaves the special cases behind."""
    return bool(re.search(r"\b(in general|more generally)\b[^$]*$", _last_sentence(prose)))


def draws_a_consequence(prose: str) -> bool:
    return bool(_CONSEQUENCE.search(_last_sentence(prose)))


def speaks_of_laws(prose: str) -> bool:
    return bool(re.search(r"independen|symmetr|i\.i\.d|identically", prose.lower()))


def goes_on(prose: str) -> bool:
    """Whether all of the prose since a display still belongs to that display's sentence."""
    return bool(_GOES_ON.match(prose)) and not _SENTENCE_END.search(prose)


def qualifies(prose: str) -> bool:
    """Whether it leads from a display to a condition or a reason for that display."""
    return goes_on(prose) and bool(_QUALIFIES.search(prose.lower()))


def speaks_of_base_two(prose: str) -> bool:
    return bool(_BINARY.search(prose))


def names_matrices(before: str, after: str) -> bool:
    """Whether the prose around an inline formula calls its letters matrices or vectors."""
    return bool(_MATRICES.search(before[-40:]) or _ARE_MATRICES.match(" ".join(after.split())))


def limitation(prose: str) -> str:
    """Words before a display that say that it need not always hold."""
    found = _WITH_PROBABILITY.search(_last_sentence(prose))
    return found.group() if found else ""


def _letters(pattern: re.Pattern[str], formulas: Iterable[str], groups: int) -> frozenset[str]:
    return frozenset(
        letter.strip("\\ ")
        for formula in formulas
        for found in pattern.finditer(formula)
        for letter in found.groups()[:groups]
        if letter
    )


def vectors(formulas: Collection[str]) -> frozenset[str]:
    """Letters that are somewhere transposed, put in a norm, or said to lie in R^d; x_ is x_t."""
    lists = _letters(_IN_SPACE, formulas, 1)
    members = {letter.strip("\\ ") for listed in lists for letter in listed.split(",")}
    entries = {letter + "_" for letter in _letters(_VECTOR_ENTRY, formulas, 3)}
    return _letters(_VECTOR, formulas, 3) | members | entries


def variables(formulas: Collection[str]) -> frozenset[str]:
    """Of e and pi, those that are somewhere given a value or an interval."""
    return _letters(_CONSTANT, formulas, 1)


def sets(formulas: Collection[str]) -> frozenset[str]:
    return _letters(_SET, formulas, 2)


def iterates(formulas: Collection[str]) -> frozenset[str]:
    """Letters whose superscript counts rounds: there is an x^0, or an x^{k+1} = x^k - ..."""
    return _letters(_ITERATE, formulas, 2)


def functions(formulas: Collection[str]) -> frozenset[str]:
    """Letters that are somewhere applied to a lone letter, as f in f(x); w_ stands for w_i(t)."""
    entries = _letters(_APPLIED_ENTRY, formulas, 1)
    return _letters(_APPLIED, formulas, 1) | {letter + "_" for letter in entries}
