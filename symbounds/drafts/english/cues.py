"""How the words before a display present it."""

import re

_SUPPOSES = r"assum(?:e[sd]?|ing)|suppos(?:e|ing)|subject to"
_DEFINES = (
    r"let|letting|defin(?:e[sd]?|ing)|denot\w+|set|setting|put|choos\w+|chosen|take|taking|pick\w*|fix"
    r"|introduc\w+|abbreviat\w+|where|given by|updat\w+"
)
_LIMITS = (
    r"if|iff|when|whenever|provided|such that|so that|satisf\w+|conditions?|constraints?|as long as"
    r"|as soon as|equivalent\w*|suffic\w+|solv\w+|rearrang\w+|need|want|unless|until|the case"
    r"|assumptions?|requir\w+|once(?! again| more)|to ensure"
    r"|(?<!some )(?<!any )(?<!each )(?<!every )(?<!a )hypothes[ie]s(?! (class|set|space|\$))"
)
_CLAIMS = (
    r"then|have|has|gets?|obtains?|gives?|yields?|follows|hence|thus|therefore|holds?|shows?"
    r"|impl(?:y|ies)|see|find|note|recall|conclude|deduce|observe|prove|claim|know|leads?"
)
_CUE = re.compile(
    rf"\b(?:(?P<hypothesis>{_SUPPOSES})|(?P<definition>{_DEFINES})|(?P<condition>{_LIMITS})"
    rf"|(?P<claim>{_CLAIMS}|we (?:use|apply)(?=\W*$)))\b"
)
_WITH_PROBABILITY = re.compile(
    r"with (confidence|(high |failure )?probability)(?!( at (most|least)| exactly)?[ :]*$)"
    r"|w\.h?\.?p\.|on (the|this|that) (\w+ )?event|large enough"
    r"|^ ?(under|on) \$ ?,|except (on|with|for)|outside (of )?an? (set|event)"
    r"|sufficiently (large|small)|small enough|there (exists?|is an?)"
    r"|\b(will|would) (then )?imply"
    r"|\botherwise\b|contradiction|\bnot (true|hold)|\bis false|equating|solving"
    r"|\b(neglect|ignor|discard|dropp)ing [^,]*\border\b"
    r"|\bsett?(ing)? [^,]*\b(equal to|to zero)"
)
# These make a condition of the display, whatever word came last before them.
_DEMANDS = re.compile(
    r"\b((enough|suffic\w+|needs?|wants?|necessary) (that|to have)|must have|size"
    r"|(?<!up )(?<!left )with|for( all| any| every| each)?)[ :]*$"
)
_VERBS = ("take", "taking", "fix", "setting", "letting")
_AIMS = re.compile(
    r"(?<!can )(?<!could )(?<!easy to )\b(show|prove|establish|verify|check)\b|\b(claim|goal|aim"
    r"|(?:our|the) (?:target|task)(?= is| reads)|objective of this|devoted"
    r"|wants?|wish|would like|hope|needs?|suffic\w+|enough|remains|conjecture|whether|equivalent)\b"
)
_GRANTS = re.compile(
    r"\b(if|when(ever)?|provided|such that|satisf\w+|as long as|conditions?)( that| \$)?[ :]*$"
)
_ASSUMES = re.compile(
    r"\b(assume|suppose)\b((?!\b(if|when\w*|then|there|so|hence|thus)\b)[^;])* satisf(y|ies)[ :]*$"
)
# These draw a consequence, unless a word before them sets a demand or singles a solution out.
_MAY_CONCLUDE = re.compile(
    r"(\bsatisf(y|ies)|, so that( in particular| the [^,]* (is|are|equals))?)[ :]*$"
)
_DEMANDING = re.compile(
    rf"\b({_SUPPOSES}|{_DEFINES}|if|when\w*|that|which|must|should|to|need|want|solution|root"
    r"|optim\w+|m(in|ax)im\w+|fixed|stationary|limit|some|there|large|small|case)\b"
)
# The value has been given, so the display says what it achieves.
_IS_CHOSEN_SO = re.compile(r"^(?!.*\b(if|when\w*|some|small|large)\b).*\$= ?, so that[a-z :]*$")
_AND = re.compile("and( also| further| that( .*)?)?|as well as")
_FOLLOWS_A_RULE = re.compile(r"\bupdat\w+(?= \$=$)|\b(set|take|choose|pick)(?= \$=$)")
_CONCLUDES = re.compile(r"\b(?:then|there (?:exists?|is|are))\b|, (?=[^,]*satisfies)")
_BRINGS_IN = re.compile(
    r"\b(assum\w+|suppos\w+|let|if|when(ever)?|provided|fix|consider|choose|pick|take|given"
    r"|(any|every|all)(?!.*satisfies))\b"
)
_GOES_ON = re.compile(
    r"[\s,(]*(?:[a-z]|Here\b|(?:In |For )?[Tt]he (?:first|second|third|last|final) "
    r"(?:step|line|(?:in)?equality))"
)
_QUALIFIES = re.compile(
    r"\b(where|when(ever)?|if|provided|for|with|since|because|as|by|us(e[sd]?|ing)|from|here)\b"
)
_CONSEQUENCE = re.compile(
    r"\b(hence|thus|therefore|so|as a result|follows|rearrang\w+|combin\w+|(this|which) "
    r"(gives|implies|yields))\b"
)
_JUSTIFIES = re.compile(
    r"\W*(indeed|to (see|show|prove|verify|check) (this|it|why)|this is because"
    r"|we (will |now )?(prove|show|verify|establish) (it|this))\b"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])[.!?](?:\s|$)")


def _last_sentence(prose: str) -> str:
    text = " ".join(prose.lower().split())
    sentence = _SENTENCE_END.split(text)[-1]
    return re.sub(r"^\[[^]]*\]", "", sentence)  # the title of a theorem


def introduction(prose: str) -> str:
    """How the prose presents the display after it: hypothesis, definition, condition or claim."""
    sentence = _last_sentence(prose)
    sentence = re.sub(
        r"((?:assume|suppose)(?: that)?) the following( \w+)? holds?", r"\1", sentence
    )
    cues = list(_CUE.finditer(sentence))
    if _DEMANDS.search(sentence):
        return "condition"
    conclusion = _MAY_CONCLUDE.search(sentence)
    before = _FOLLOWS_A_RULE.sub("", sentence[: conclusion.start()]) if conclusion else ""
    before = re.sub(r"^\W*(it follows|we (see|conclude)) that", "", before)
    if _IS_CHOSEN_SO.search(sentence):
        return "claim"
    if not cues or (conclusion and not _DEMANDING.search(before)):
        return "claim"
    cue = cues[-1]
    before, after = sentence[: cue.start()], sentence[cue.end() :].strip(" :")
    if re.fullmatch(r"(that)?,? ?for (all|any|every|each) [^,]*,?", after):
        after = ""
    used_up = ("$=" in after or "," in after) and not after.endswith(("and", "that"))
    referred_to = re.search(r"\b(by|from|using|under|of)( the| our| this)? $", before)
    acts = cue[0] in _VERBS and len(after.split()) > 1  # as in "taking expectations gives us"
    return "claim" if used_up or referred_to or acts else str(cue.lastgroup)


def adds_to_the_last(prose: str) -> bool:
    """Whether it goes on from the display before with "and", and draws nothing from that."""
    text = " ".join(prose.lower().split()).strip(" ,")
    is_more = bool(_AND.fullmatch(text)) and goes_on(prose)
    return is_more and not any(cue.lastgroup == "claim" for cue in _CUE.finditer(text))


def asserts(prose: str) -> bool:
    """Whether its last words announce something that holds."""
    return bool(re.search(rf"\b({_CLAIMS}|so|as a result)( that)?\W*$", _last_sentence(prose)))


def is_aim(prose: str) -> bool:
    """Whether the display after it is announced, and is still to be shown."""
    return bool(_AIMS.search(_last_sentence(prose)))


def is_to_be_justified(sentence: str) -> bool:
    """Whether the display before it is still to be shown."""
    return bool(_JUSTIFIES.match(sentence))


def is_supposed(prose: str) -> bool:
    """Whether the condition after it is one that the text goes on under."""
    sentence = _last_sentence(prose)
    cue = _GRANTS.search(sentence)
    if cue and cue[1].startswith(("such", "satisf")):  # "then x satisfies" is a conclusion
        return bool(_BRINGS_IN.search(_CONCLUDES.split(sentence)[-1]))
    return bool(cue)


def assumes(prose: str) -> bool:
    """As "suppose that the gap satisfies", which no "if" or "then" has taken elsewhere."""
    return bool(_ASSUMES.search(_last_sentence(prose)))


def promises_existence(sentence: str) -> bool:
    before, *rest = re.split(r"\bthere (?:exists?|is|are)\b", sentence.split("then ")[-1])
    return bool(rest) and not re.search(rf"\b({_SUPPOSES}|if|when\w*|provided|such that)\b", before)


def draws_a_consequence(prose: str) -> bool:
    return bool(_CONSEQUENCE.search(_last_sentence(prose)))


def derives_a_value(prose: str) -> bool:
    sentence = _last_sentence(prose)
    is_drawn = draws_a_consequence(prose) or re.search(r"\bthen\b|^\W*(by|\w+ing)\b", sentence)
    return bool(is_drawn and re.search(r"\bgiven by\W*$", sentence))


def gives_a_rule(prose: str) -> bool:
    """Whether it announces the steps of an algorithm, and draws them from nothing."""
    is_rule = re.search(
        r"\b(repeat|(update|algorithm|iteration)\b.* as follows)\W*$", _last_sentence(prose)
    )
    return bool(is_rule) and not draws_a_consequence(prose)


def names_a_function(prose: str) -> bool:
    return bool(re.search(r"\bthe (function|map|sequence)[ $=,]*$", _last_sentence(prose)))


def speaks_of_laws(prose: str) -> bool:
    return bool(re.search(r"independen|symmetr|i\.i\.d|identically", prose.lower()))


def goes_on(prose: str) -> bool:
    """Whether all of the prose since a display still belongs to that display's sentence."""
    return bool(_GOES_ON.match(prose)) and not _SENTENCE_END.search(prose)


def qualifies(prose: str) -> bool:
    """Whether it leads from a display to a condition or a reason for that display."""
    return goes_on(prose) and bool(_QUALIFIES.search(prose.lower()))


def limitation(prose: str) -> str:
    """Words before a display that say that it need not always hold."""
    *earlier, sentence = _SENTENCE_END.split(" ".join(prose.lower().split()))
    before = earlier[-1] if earlier else ""
    is_continued = re.search(r"\bin th(is|at) case\b", sentence) or (
        not sentence.strip() and re.search(r"\bfollowing\b", before)
    )
    found = _WITH_PROBABILITY.search(
        f"{before}. {sentence}" if is_continued else _last_sentence(prose)
    )
    return found.group() if found else ""
