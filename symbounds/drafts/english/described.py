"""What the text says of a symbol in words. No proof rests on it, but a custom gives way to it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from symbounds.drafts.context.facts import Fact

Ties = frozenset[tuple[str, str]]  # a name, and a letter that it may depend on
_LETTER = re.compile(r"(?:\\([a-zA-Z]+)|(?<![\w\\'.-])([b-zB-Z]))(?![\w^'-]|\.\w)")
_TUNED = re.compile(
    r"\b(tun|select|cho[os]s?e|pick|estimat)\w* .{0,30}\b(on|by|from|using) (the )?"
    r"(observed|data|sample|cross-validation|validation|hold-?out|training)|best empirical"
)
_HEAD = re.compile(
    r": the (?P<head>.*?)(?P<tail> (?:of|for|in|on|at|to|by|from|between|with|under|used|over|such"
    r"|that|which|where|when|until|before|whose|among)\b.*|)$"
)
# What is the same on every draw, unless other words tie it to one.
_OF_THE_MODEL = re.compile(
    r"\b(parameter|constant|bound|rate|size|dimension|horizon|length|mean|expectation|variance"
    r"|deviation|proxy|moment|probability|level|radius|diameter|margin|weight|coefficient|threshold"
    r"|gap|factor|exponent|modulus|budget|accuracy|tolerance|temperature|scale|range|number|class"
    r"|space|set|family|domain|distribution|law|measure|density|function|(true|expected) \w+)s?$"
)
_OF_A_DRAW = re.compile(
    r"\b(empirical|observed|estimated|reali[sz]ed|running|current|random|conditional|posterior"
    r"|sample(?! size| space))\b"
)
_PICKED_OUT = re.compile(r"\b(that|which|where|when|until|before|whose|such)\b|\\dots")
_COUNTED = re.compile(r" of( [-\w]+){1,2}")
_AN_OUTCOME = re.compile(r": (an? )?([-\w]+ ){0,3}(noise|estimat(e|or)|sample)s?( term| of .*)?$")
_OF_A_ROUND = re.compile(
    r"\b(current|fresh|new|observed|received|revealed|drawn|sampled|noise|normali[sz]\w+"
    r"|line[- ]search|backtracking|mini-?batch|stochastic (sub)?gradient)\b"
)
_STAYS = re.compile(
    r"\b(matri(x|ces)|operator|map|mapping|projection|objective|regulari[sz]er|optimum|momentum"
    r"|minimi[sz]er|solution|target|identity|step-?size|discount|smoothness)$"
)
_PARAMETER = re.compile(r"\\(eta|lambda|alpha|beta|gamma)\b|(?<![\w\\{])(k) (?:be|is) the")


@lru_cache(maxsize=4096)
def letter_of(name: str) -> str:
    """The reader names x^* xstar, and x_0 may become x_0."""
    return re.sub("(prime|star|plus)*(_.*)?$", "", name) or name


def name_of(symbol: str) -> str:
    """The xstar of a term, for the x_^star of a fact."""
    return symbol.replace("_", "").replace("^", "")


def said_of(facts: Iterable[Fact], names: Iterable[str]) -> str:
    own = set(names)
    return "; ".join(f.text for f in facts if not own.isdisjoint(map(name_of, f.subjects)))


def ties_in(facts: Iterable[Fact]) -> Ties:
    """After "let y be the output at w", y changes with w. An optimum such as w^* does not."""
    told = (f for f in facts if not (f.nodes or f.is_distant))
    return frozenset(
        (name_of(subject), greek or latin)
        for fact in told
        for greek, latin in _LETTER.findall(fact.text.partition(": ")[2])
        for subject in fact.subjects
        if "star" not in subject and name_of(subject) != (greek or latin)
    )


def tuned_in(prose: str) -> set[str]:
    """The parameters of a sentence that chooses them on the data, and so makes them random."""
    sentences = filter(_TUNED.search, prose.split(". "))
    return {"".join(found) for sentence in sentences for found in _PARAMETER.findall(sentence)}


def may_be_drawn(description: str) -> bool:
    """Whether it names a particular thing, which is not known to be a parameter of the model."""
    if not (found := _HEAD.search(description)):
        return bool(_AN_OUTCOME.search(description))
    head, tail = found["head"], found["tail"]
    if _OF_A_DRAW.search(head) or not _OF_THE_MODEL.search(head):
        return True
    if head.endswith("number") and tail:  # of arms, but not of arms in the second stage
        return not _COUNTED.fullmatch(tail)
    return bool(_PICKED_OUT.search(tail)) and not head.endswith(("probability", "constant"))


def is_a_parameter(description: str) -> bool:
    """As "the number of arms" and "a sparsity level" are."""
    definite = re.sub(r": (an?|some) ", ": the ", description)
    return bool(_HEAD.search(definite)) and not may_be_drawn(definite)


def may_change_by_round(description: str, is_of_the_rule: bool) -> bool:
    """Of a letter in an update rule. What its own "where" names must be known to stay the same."""
    found = _HEAD.search(description)
    is_data = found and found["head"].endswith("vector") and found["tail"].startswith(" of")
    if found and (is_data or _STAYS.search(found["head"])) and not _OF_A_DRAW.search(found[0]):
        return False
    is_of_a_letter = found and _LETTER.search(found["tail"])  # it changes only if that does
    is_unknown = is_of_the_rule and not is_of_a_letter and may_be_drawn(description)
    return is_unknown or bool(_OF_A_ROUND.search(description))


def may_depend(names: Iterable[str], letters: Iterable[str], ties: Ties) -> bool:
    own, others = set(names), set(letters)
    return any(name in own and letter in others for name, letter in ties)
