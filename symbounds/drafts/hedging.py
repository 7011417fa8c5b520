"""Words that keep a formula of the text from being a premise. All are matched in lower case."""

import re

from symbounds.drafts.qualities import describe

EXAMPLE = re.compile(
    r"\b(e\.g|for (example|instance)|counter-?example|as an example|to illustrate|sanity check)\b"
)
CHANGES = re.compile(
    r"\b((re)?scal|normali[sz]|shift|translat|negat|replac|swap|exchang|flip|redefin|cent[er]+)"
    r"(e|ing|ping)?( the (signs?|roles?) of)? $"
)
AMONG = re.compile(
    r" (?:(in \$\d+\$)|in|near|close|on|outside|inside|within|except|other|large|small"
    r"|sufficiently)(?!\w)"
)
CONVENTION = re.compile(
    r"\b(arithmetic|operations|additions?|computations)\b.* mod(ulo)?\b"
    r"|\blog\w* .*\bbase[- ](10|ten)\b|\bbase[- ](10|ten) log"
)
_DENIES = re.compile(
    r"n't\b|\b(not|cannot|never|or(?! equal)|unless|fails?|false|event|limit|instead|no longer"
    r"|without(?! (any )?loss)|rather than|neither|violat\w+|there (is|are|exists?) no)\b"
    r"|\bno \$|(assume|suppose|if)( that)? (some|one|at least one) \$"
)
_NOT_OURS = re.compile(
    r"\b(tempting|(prior|previous|earlier|existing|other) (works?|analys[ie]s|papers?|authors)"
    r"|(et al\.?|they|who|authors?) (\w+ )?(assum|suppos|requir|consider|cho+s|set|take)\w*"
    r"|were to|if we (had|could|knew)|(might|would)( like to)? (assume|suppose|hope|expect|think)"
    r"|(common|customary|usual) to|(often|commonly|usually|typically) assume[sd]?|naive\w*"
    r"|ideally|in (our|the|all) (experiments?|simulations?|implementation)|in practice"
    r"|(avoid|remov|relax|drop|dispens)\w*( \w+){0,2} (assum|requir|restrict|condition)\w*)\b"
)
_ALTERNATIVES = re.compile(
    r"\b(either|respectively|resp|only if|iff|whether|(one|which) of the following)\b|\$, or\b|\?$"
    r"|\b(exactly|at least|at most) one of\b|\b(assume|suppose)\b[^,;]*\$ impl(y|ies)\b"
)
_DESCRIBES_A_SET = re.compile(
    r"\bthe (set|subset|collection|class|family|number|fraction|region) of\b"
    r"(?!.*\b(let|assume|suppose|then|we)\b)[^,;]*\b(such that|with|where|which|satisfy\w*|that)\b"
)
_CONDITIONED = re.compile(r"\bcondition(al|ally|ed|ing)? on\b(?!.*\b(and|so|hence|thus)\b)")
_WEAKER = (
    r"in (expectation|probability|distribution|law|mean|the mean)|on average|up to|modulo"
    r"|approximately|asymptotically|eventually|infinitely often|locally|near|initially"
    r"|most of the time|in a neighbou?rhood|only|at (least one|some)"
    r"|in the \w+ (phase|stage|case|regime)|afterwards|during|until|otherwise"
    r"|for (at least|at most|exactly|one|most|many|half|infinitely|all but|a fraction|certain)"
)
_WEAKENED = re.compile(rf" (holds? )?({_WEAKER}|if|when(ever)?)\b")
_TAKEN_BACK = re.compile(
    rf"[ ,(]*((which|that) )?(holds? |is true )?({_WEAKER}|or|iff|if and only if|unless|fails?"
    r"|(does|do|need|may|can) ?not|is (false|violated|wrong|not (true|valid)))\b"
)
_IN_WORDS_ONLY = re.compile(r"[ ,(]*((which )?holds? )?(if|when(ever)?|provided|as long as)\b")
_NOT_SUPPOSED = re.compile(r"(n't|\bnot|\bwithout|\bnever)( \w+){0,2} (assum|suppos)|^\W*or\W*$")
_SURELY = re.compile(r"almost surely|\ba\.s\b|probability (one|\$)|random variable|always")
_ONE_OUTCOME = re.compile(r"\b(outcome|reali[sz]ation|sample path)s?\b")
_SOME_KIND = re.compile(r"\bfor (?:all|any|every|each) ((?:[-a-z]+ ){1,4})$")
_NO_RESTRICTION = re.compile(
    r"\b(round|time|step|ind(ex|ices)|iteration|iterate|pair|value|choice|input|example|sample"
    r"|coordinate|arm|action|state|hypothes[ie]s|element|epoch|possible|such|other)s?\b"
)
_SOMEWHERE = re.compile(
    r" (holds? )?(on|in|at|under|along|inside|outside|over) (?!@|what|order|addition|which"
    r"|each|every|all|any|this|the (sequel|rest|following|proof|last|first|second|above))"
)


def is_local(text: str, end: int) -> bool:
    """Whether the relation that ends there is said of some place, as in "X > 0 on A"."""
    return bool(_SOMEWHERE.match(text, end))


def may_be_event(text: str, is_case: bool) -> bool:
    """Whether a relation of the sentence may be said of some outcomes only."""
    return bool(_ONE_OUTCOME.search(text)) or (is_case and not _SURELY.search(text))


def unread_kind(before: str) -> str:
    """The "feasible" of "for all feasible x", given the words before the x."""
    found = _SOME_KIND.search(before)
    return describe(_NO_RESTRICTION.sub("", found[1]).strip()).rest if found else ""


def withholds(text: str, start: int, end: int) -> bool:
    """Whether the sentence stops short of saying that the formulas at that place hold."""
    before = text[:start]
    opening = max(before.rfind(mark) for mark in (", ", "; ", ": ")) + 1
    clause = before[opening:] + re.split(r"[,;:] ", text[start:])[0]
    return bool(
        _DENIES.search(clause)
        or _ALTERNATIVES.search(text)
        or _WEAKENED.match(text, end)
        or any(words.search(before) for words in (_NOT_OURS, _DESCRIBES_A_SET, _CONDITIONED))
    )


def withholds_display(lead_in: str) -> bool:
    """Likewise for the display that these words lead to."""
    return any(
        words.search(lead_in)
        for words in (_NOT_OURS, _NOT_SUPPOSED, _DESCRIBES_A_SET, _CONDITIONED)
    ) or bool(re.search(r"\b(either( that)?|(one|which) of the following.*)\W*$", lead_in))


def takes_back(text: str, has_formula: bool) -> bool:
    """Whether the words after a display deny it, or put it under a condition that is not read."""
    return bool(_TAKEN_BACK.match(text) or (not has_formula and _IN_WORDS_ONLY.match(text)))
