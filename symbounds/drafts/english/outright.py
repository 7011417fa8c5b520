"""Whether a sentence states a formula outright, though the grammar does not know all its words.

What qualifies a formula stands next to it, and starts with one of English's few small words. So
those are listed that may come before and after it. Any others leave it only possible.
"""

import re
from enum import Enum

from symbounds.drafts.context.facts import Fact
from symbounds.drafts.english.lexicon import classes

_F = r"\$\d+\$"
_CLAUSE_ENDS = re.compile(
    r" ?($|[,;:]|(and|so|where|whence|then|by|since|because|as (?!long|soon|if)|we|such that"
    rf"|with (an?|the)|for (all|any|every|each)(?! {_F} (?!and|,|we|in \$)[a-z])|almost surely"
    r"|(in|at) (every|each) (round|step|iteration))\b|(with|for|for an? (fixed|given)) \$"
    rf"|(lies? )?in {_F}([,;]|$))"
)
_CLAUSE_STARTS = re.compile(
    r"(^\W*|([,;:]|(\$,?| it) with) |\b(and|so|thus|hence|therefore|then|also|moreover|since"
    r"|because|where|say|let|if|when|whenever|once|as|satisf(y|ies|ying)|obeys?|ha(ve|s)|gives?"
    r"|says?|yields?|observe|is|assume|suppose|fix|set|put|define|take|choose|pick|write|each"
    r"|every|all|any|of course|be [-a-z ]+ with|in particular|(inductive|induction) hypothesis"
    r"|(so( small| large)?|such|assume|suppose|recall|note|observe|know|known|see|shown|ensures?"
    r"|guarantees?|sense|on the event) that|on the event where|(?<=, )on which|the case) )$"
)
_IS_OF_ITS_KIND = re.compile(r"\blet \S+ be [-a-z ]+ with $")
_BRINGS_IN = re.compile(r"\$, (where|with) (\S+ (is )?[-a-z ]* and )?$")  # a letter of that formula
_EXPLAINS = re.compile(r"(^\W*|\$,? |on the event )where $")
_NAMED_AFTER = re.compile(r" ((be|is|are|denotes?|counts?) )?(the|an?|our|its) ")
_COUNTS = re.compile(r" (?!is|was|has|holds|fails|seems|happens|occurs|afterwards)[-a-z]+s\b")
_NAMED_BEFORE = re.compile(r"([a-z]+)( of| to| by| at| in| with)? $")
# Before a formula, these nouns make a name of it, and do not say that it holds.
_OF_A_STATEMENT = re.compile(
    r"(event|indicator|region|range|interval|side|branch|part|test|criterion|chance|property"
    r"|relation|inequality|identity|bound|guess|conjecture|goal|target|line|plane"
    r"|space|zone|portion|piece|definition|one|only|some|that|boundary|complement|negation)s?"
)
_HEDGES = re.compile(
    r"(?<!for )\bsome\b(?! (constant|parameter))|(?<!at )\b(one of|most|many|several|few|almost all"
    r"|on average|in expectation|eventually|infinitely|often|usually|sometimes|typically|rare\w*"
    r"|likely|implies|iff|equivalent\w*|or|conditional\w*|conditioned|hop\w+|wish\w*|want\w*"
    r"|pretend\w*|imagin\w+|believ\w+|guess\w*|conjectur\w+|myth|ask\w*(?= (if|for|that))|test\w*"
    r"|check\w*|tr(y|ies)|expect\w*(?= that)|requir\w+|need\w*|claim\w* that)\b"
    r"|\b(at (least|most) one|seldom|hardly|nobody|(?<!we )may|violat\w+|prevent\w*"
    r"|refut\w+|lie that|out of ten|of the time|open problem|establish\w*|exercise)\b"
)
_ACTS = re.compile(r"\bwe (?:may |can |will |then |now |first )*([a-z]+)")
_INTRODUCES = re.compile("assume|suppose|have|consider|choose|fix|set|are|clip|stop")
_LEADS_TO_A_CLAIM = re.compile(
    r"\b(obeys?|satisf(y|ies)|ha(ve|s)|gives?|gave|yields?|gets?|obtains?|arrive at"
    r"|(know|shown|see|ensures|implies|guarantees|sense) that|(in|at) (each|every) \w+( \S+)?)"
    r"( us)?( the( [-a-z]+){1,3})?[ ,:]*$"
)
# The author speaks: a command or "we set" starts the sentence, or a later clause of it.
_IS_SUPPOSED = re.compile(
    r"(^\W*(\[[^]]*\] )?|[,;] (and )?| and )((now|next|first|throughout),? )?(we (may |now )?)?"
    r"(let|suppose|assume|fix|define|set|put|take|choose|pick|write|denote|consider"
    r"|observe(?= \$))\b"
    r"|^\W*(\[[^]]*\] )?(given|if|when(ever)?|for(?= (all |any |every |each )?\$))\b"
)
# Unless the supposition has ended, and its consequence has begun.
_A_SUBJECT_FOLLOWS = re.compile(
    r"\bthen\b|^\W*(\[[^]]*\] )?(given|if|when(ever)?|for)\b.*, "
    r"(?!(and |or )?(\$|let|suppose|assume|fix|define|set|put|take|write|where|with|$))"
)
_A_PARAMETER = r"(\\(?!ell|xi|theta|nu)[a-z]+|\\(Delta|Phi)|[A-W])(_(\w|\{\\?\w+\}))?"
_PARAMETERS = rf"{_A_PARAMETER}(,{_A_PARAMETER})*"
_USUAL_RANGE = re.compile(
    rf"{_PARAMETERS}>0|({_PARAMETERS}|[pq](,q)?)\\in\(0,1\)|0<{_A_PARAMETER}<1"
    r"|[dkmnsKMNT](,[dkmnKMNT])*\\ge1"
)


class Saying(Enum):
    DECLARED, SUPPOSED, ASSERTED = range(3)


def is_outright(text: str, at: int, end: int, fact: Fact) -> bool:
    """The formulas of the ``fact`` stand from ``at`` to ``end``."""
    before, after = text[:at], text[end:]
    if is_hedged(text, at):
        return False
    if fact.quality:  # its description has been read to its end
        return not re.search(r"\b(of|on|over|in|to|at|from) $", before)
    is_ended = bool(_CLAUSE_ENDS.match(after))
    is_of_one = bool(fact.subjects) or len(fact.symbols) == 1
    is_counted = is_of_one and bool(_COUNTS.match(after))
    is_ended |= is_counted or bool(fact.subjects and _NAMED_AFTER.match(after))
    if before.endswith("where ") and not fact.defines and not _EXPLAINS.search(before):
        return False  # it may say where something else holds
    if _CLAUSE_STARTS.search(before) or (is_counted and fact.text.endswith((r"\ge1", r"\ge2"))):
        return is_ended and before.count("(") == before.count(")")
    if not (is_of_one and _is_after_its_name(before)):
        return False
    word = re.match(r" ([a-z]+)", after)
    is_subject = fact.defines or fact.symbols == fact.subjects  # "a step s > 0 along it changes"
    return is_ended or bool(is_subject and word and word[1] not in ("in", "at", "on", "for"))


def saying_of(text: str, at: int, end: int, fact: Fact) -> Saying:
    """A declaration says what its symbol is, and picks out no case of several."""
    is_usual = bool(_USUAL_RANGE.fullmatch(fact.text))
    if is_usual and _BRINGS_IN.search(text[:at]):
        return Saying.DECLARED
    if not _IS_SUPPOSED.search(text[:at]) or _A_SUBJECT_FOLLOWS.search(text[:at]):
        return Saying.ASSERTED
    if fact.quality or fact.general or (fact.defines and not fact.is_restriction):
        return Saying.DECLARED
    if _IS_OF_ITS_KIND.search(text[:at]) and fact.symbols.isdisjoint("xyz"):
        return Saying.DECLARED
    is_named = _NAMED_AFTER.match(text, end) or _COUNTS.match(text, end)
    is_ranged = bool(fact.subjects) and (is_usual or is_named or _is_after_its_name(text[:at]))
    return Saying.DECLARED if is_ranged and fact.subjects.isdisjoint("xyz") else Saying.SUPPOSED


def leads_to_a_claim(text: str) -> bool:
    """Whether the display after these words is asserted."""
    return bool(_LEADS_TO_A_CLAIM.search(text))


def is_hedged(text: str, at: int) -> bool:
    """We may do anything to a formula with a verb that we do not know."""
    verbs = _ACTS.findall(text[:at])
    is_known = all("VERB" in classes(verb) or _INTRODUCES.fullmatch(verb) for verb in verbs)
    return not is_known or bool(_HEDGES.search(text))


def _is_after_its_name(before: str) -> bool:
    """As in "a threshold C > 0", but not in "the event X > 0" or "the draws with x > 0"."""
    named = _NAMED_BEFORE.search(before)
    if not named or _CLAUSE_STARTS.search(before):
        return False
    noun, kinds = named[1], classes(named[1])
    is_listed = kinds & {"GROUND", "STATEMENT"} and noun not in ("choice", "probability")
    is_of_another = named[2] and (named[2] != " of" or "THING" not in kinds)
    is_noun = "NOUN" in kinds or ("OPEN" in kinds and not noun.endswith(("s", "ed", "ing")))
    return is_noun and not (is_listed or is_of_another or _OF_A_STATEMENT.fullmatch(noun))
