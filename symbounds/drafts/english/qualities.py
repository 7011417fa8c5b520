"""What words say of a symbol: "a positive integer", "i.i.d.", "convex and L-smooth"."""

import re
from typing import NamedTuple

from symbounds.drafts.english.lexicon import classes
from symbounds.drafts.reading.symbols import Kind

RANDOM, INDEPENDENT, ALIKE = "random", "independent", "same_law"  # no formulas in x alone
FILTRATION = "filtration"
RISING, FALLING = "implies(u <= v, x(u) <= x(v))", "implies(u <= v, x(v) <= x(u))"
OF_SEQUENCES = (INDEPENDENT, ALIKE, FILTRATION)
_P = r"(\$\d+\$|-?\d+(?:\.\d+)?|zero|one)"  # a formula or a number
_OF = r"(?: (?:with|of) (?:parameter|constant|modulus))"
_WHOLLY, _OF_ALL = r"(?<!\$ )(?:strictly |monotonically )?", "(?= *(?:function)?$)"
_VARIABLE = r"(?: random)?(?: variables?| distribution)?"
_OF_MATRICES = r"(?![ ,\w-]* (?:kernel|function|form|cone))"
# The first that matches a word takes it. ``a`` and ``b`` stand for its groups.
_WORDS: list[tuple[str, Kind | None, str]] = [
    (rf"{_P}[- ]*lipschitz(?: continuous)? gradients?", Kind.FUNCTION, "smooth(x, a); a > 0" ),
    (rf"{_P}[- ]*strongly[- ]convex", Kind.FUNCTION, "strongly_convex(x, a); a > 0" ),
    (rf"strongly[- ]convex{_OF} {_P}", Kind.FUNCTION, "strongly_convex(x, a); a > 0" ),
    (rf"{_P}[- ]*(?:lipschitz[- ])?smooth", Kind.FUNCTION, "smooth(x, a); a > 0" ),
    (rf"{_P}[- ]*lipschitz(?![- a-z]{{1,15}}(?:hess|jacob))(?: continuous)?", Kind.FUNCTION,
     "lipschitz(x, a); a > 0" ),
    (rf"lipschitz(?: continuous)?{_OF} {_P}", Kind.FUNCTION, "lipschitz(x, a); a > 0" ),
    (r"convex(?![ ,\w]*\b(?:sets?|subsets?|domain|body|hull|cone|combination))", Kind.FUNCTION,
     "convex(x)"),
    (rf"{_WHOLLY}(?:non-?decreasing|increasing){_OF_ALL}", None, RISING),
    (rf"{_WHOLLY}(?:non-?increasing|decreasing){_OF_ALL}", None, FALLING),
    (r"(?:twice )?(?:continuously )?differentiable|continuous|functions?|mappings?"
     r"|relu|sigmoid|non-?linearity|activation$",
     Kind.FUNCTION, ""),
    (rf"(?:positive[- ]semi-? ?definite|psd){_OF_MATRICES}", Kind.MATRIX,
     "symmetric(x); eigmin(x) >= 0"),
    (rf"positive[- ]definite{_OF_MATRICES}", Kind.MATRIX, "symmetric(x); eigmin(x) > 0"),
    (r"symmetric(?=[ ,\w$-]* matri)", Kind.MATRIX, "symmetric(x)"),
    (r"symmetric(?=[ ,]*(?:and\b|$))", None, "symmetric(x)"),  # it is not read of a number
    (r"(?:invertible|non-?singular)(?=[ ,\w$-]* matri)", Kind.MATRIX, "det(x) != 0"),
    (r"(?:invertible|non-?singular)(?=[ ,]*(?:and\b|$))", None, "det(x) != 0"),  # likewise
    (r"orthogonal(?= matri)", Kind.MATRIX, "transpose(x)@x == eye()"),
    (r"(?:covariance|gram)(?= matri)", Kind.MATRIX, "symmetric(x); eigmin(x) >= 0"),
    (r"hessians?(?: matri(?:x|ces))?(?=[ ,]*(?:and\b|$))", Kind.MATRIX, "symmetric(x)"),
    (r"(?:square )?matri(?:x|ces)", Kind.MATRIX, ""),
    (r"linear operators?|hessians?|jacobians?", Kind.MATRIX, ""),
    (r"unit vectors?", Kind.VECTOR, "norm(x) == 1"),
    (r"(?:column )?vectors?", Kind.VECTOR, ""),
    (r"i\. ?i\. ?d\.?|iid|independent(?:,| and)? identically distributed", None,
     f"{RANDOM}; {INDEPENDENT}; {ALIKE}"),
    (rf"(?<!conditionally )(?<!linearly )independent with {_P}", None,
     f"{RANDOM}; independent(x, a)"),
    (r"filtration", None, f"{RANDOM}; {FILTRATION}"),
    (rf"{_P}[- ]*measurable|measurable with {_P}", None, f"{RANDOM}; measurable(x, a)"),
    (rf"(?:adapted with (?:the filtration )?{_P})|{_P}[- ]*adapted", None,
     f"{RANDOM}; measurable(x, a)"),
    (r"(?<!wise )(?<!linearly )(?<!conditionally )(?:mutually )?independent"
     r"(?! with (?!values|mean|variance|zero|finite|unit)| cop)",
     None, f"{RANDOM}; {INDEPENDENT}"),
    (r"identically distributed", None, f"{RANDOM}; {ALIKE}"),
    (rf"bernoulli{_VARIABLE} with (?:parameter|mean|success probability) {_P}",
     Kind.NUMBER, f"{RANDOM}; bernoulli(x, a); x*(1 - x) == 0; E[x] == a"),
    (rf"(?:normal|gaussian){_VARIABLE} with mean {_P} and variance {_P}", Kind.NUMBER,
     f"{RANDOM}; normal law; E[x] == a; Var[x] == b"),
    (rf"exponential(?:ly distributed)?{_VARIABLE} with rate(?: parameter)? {_P}", Kind.NUMBER,
     f"{RANDOM}; exponential law"),
    (rf"poisson(?: distributed)?{_VARIABLE} with (?:mean|rate|parameter) {_P}", Kind.NUMBER,
     f"{RANDOM}; poisson law; E[x] == a"),
    (rf"binomial{_VARIABLE} with parameters {_P} and {_P}", Kind.NUMBER,
     f"{RANDOM}; binomial law"),
    (rf"uniform(?:ly distributed)?{_VARIABLE} with (?:the interval )?(\$\d+\$)", None,
     f"{RANDOM}; uniform law"),
    (r"rademacher(?! complex| aver)", Kind.NUMBER, f"{RANDOM}; x**2 == 1; E[x] == 0"),
    (rf"{_P}[- ]*sub-?gaussian", Kind.NUMBER, f"{RANDOM}; subgaussian(x - E[x], a**2); a > 0"),
    (rf"sub-?gaussian(?: random variables?)? with (?:variance )?proxy {_P}", Kind.NUMBER,
     f"{RANDOM}; subgaussian(x - E[x], a)"),
    (r"(?:zero|0)[- ]mean|mean[- ](?:zero|0)|cent(?:e?red)(?! around)", None,
     f"{RANDOM}; E[x] == 0"),
    (rf"(?:finite )?(?:mean|expectation|expected value) {_P}", None, f"{RANDOM}; E[x] == a"),
    (rf"variance (?:at most|bounded by) {_P}", Kind.NUMBER, f"{RANDOM}; Var[x] <= a"),
    (rf"(?:finite )?variance {_P}", Kind.NUMBER, f"{RANDOM}; Var[x] == a"),
    (r"unit variance", Kind.NUMBER, f"{RANDOM}; Var[x] == 1"),
    (r"finite (?:mean|expectation|variance)(?: and variance)?|integrable", None, RANDOM),
    (r"(?:bounded )?random(?: variables?)?|r\.v\.s?", None, RANDOM),
    (rf"strictly between {_P} and {_P}", Kind.NUMBER, "a < x < b"),
    (rf"between {_P} and {_P}", Kind.NUMBER, "a <= x <= b"),
    (rf"(?:at least|no (?:less|smaller) than|greater than or equal to) {_P}", Kind.NUMBER,
     "x >= a"),
    (rf"(?:at most|no (?:more|greater|larger) than|less than or equal to) {_P}", Kind.NUMBER,
     "x <= a"),
    (rf"(?:greater|larger|bigger) than {_P}", Kind.NUMBER, "x > a"),
    (rf"(?:less|smaller) than {_P}", Kind.NUMBER, "x < a"),
    (r"(?:taking )?(?:values )?in the natural numbers|natural numbers?", Kind.NUMBER,
     "integer(x); x >= 0"),
    (r"(?:(?:taking |takes? )?values |bounded |supported |lying )?in (?:the interval )?(\$\d+\$)",
     None, "in"),
    (r"^(?:equal to )?(zero|one)$", Kind.NUMBER, "x == a"),
    (r"step[- ]?sizes?|learning rates?", Kind.NUMBER, "x > 0"),
    (r"non-?negative", None, "x >= 0"),
    (r"non-?positive", None, "x <= 0"),
    (r"non-?zero", None, "x != 0"),
    (r"(?:strictly )?positive(?![- ](?:semi|def))", None, "x > 0"),
    (r"(?:strictly )?negative(?![- ](?:semi|def|log))", None, "x < 0"),
    (r"even(?= integer| number|$)", Kind.NUMBER, "integer(x); integer(x/2)"),
    (r"odd(?= integer| number|$)", Kind.NUMBER, "integer(x); integer((x + 1)/2)"),
    (r"integers?(?:-valued)?|whole numbers?", Kind.NUMBER, "integer(x)"),
    (r"real-valued", None, ""),
    (r"reals?(?: numbers?)?", Kind.NUMBER, "x == x"),
    (r"scalars?|numbers?", Kind.NUMBER, ""),
]  # fmt: skip
_PATTERNS = [(re.compile(rf"(?<![-\w])(?:{p})(?![-\w])"), kind, says) for p, kind, says in _WORDS]
_EMPTY = re.compile(
    r"\b(an?|the|any|some|all|every|each|two|three|and|with|arbitrary|fixed|given|also|both|be"
    r"|constants?|parameters?|sequences?|points?|almost|surely|its|has|have|having|of)\b|\$\d+\$"
)
_ABOUT_ANOTHER = re.compile(
    r"(?<!sequence )(?<!collection )(?<!family )\b(of|for|on|over|from|that|which|whose|under|to"
    r"(?<!equal to)|at(?! least| most)|by|as|when|if|given|conditioned|conditional(?:ly)?)\b"
)
_TAKES_AN_OBJECT = re.compile(
    r"of (?=parameter|constant|finite (?:mean|variance)|(?:mean|variance) \$)"
    r"|(?<=independent )(?:of|from) |(?<=adapted )to "
    r"|(?:(?<=uniform )|(?<=uniformly distributed )|(?<=uniform random variable ))(?:on|over) "
    r"|(?<=measurable )(?:with respect to|w\.r\.t\.?) "
)
_STANDARD = re.compile(r"standard (?:normal|gaussian)(?: random)?(?: variables?)?$")
_LATER = re.compile(r",? to be (chosen|specified|determined|tuned|set|optimi[sz]ed) (later|below)$")
_DENIED = re.compile(r"\b(not|or(?! equal)|n?either|nor|never|possibly|necessarily|no longer)\b")
# Words that leave the qualities beside them as they are. So do the nouns for what a symbol can be.
_BESIDE = """
absolute are bernoulli binomial bound bounded chosen closed compact confidence continuously d data
definite semi semidefinite
decreasing defined deterministic dimensional discrete distinct distributed drawn exponential finite
gaussian geometric globally increasing initial is jointly known laplace large linear lipschitz lower
measurable monotone nonempty normal orthogonal poisson prescribed proper proxies regular
regularization respectively sampled small smooth smoothness standard strictly strongly sub
subgaussian suitable symmetric taking target training true tuned tuning twice uniform uniformly
universal unknown upper valued
"""
_SCALED = re.compile(rf"(?:least|most|than|equal to) {_P} (?!and\b|with\b|almost surely|for\b)")
_OWN_TAIL = re.compile(r"(of|from|that|which|whose|on|over|to be|for (all|each|every|any))\b")
# A sign that belongs to something of the symbol's, as in "with positive mean".
_OF_A_PART = re.compile(
    r"\bwith (?:an? )?(?:strictly )?(?:(?:non-?)?(?:positive|negative)|non-?zero|integer) "
    r"(?!(?:real |integer )?(?:values|entries|terms|elements|coordinates|components)\b)\w.*"
)
# Words that restrict a symbol, and for which we have no formula.
_RESTRICTS = re.compile(
    r"convex|concave|smooth|lipschitz|monoton|creasing|gaussian|normal|exponential|bernoulli|unit"
    r"|uniform|binomial|poisson|geometric|laplac|martingale|definite|orthog|orthonorm|symmetri"
    r"|optim|minimi[sz]|maximi[sz]|minimum|maximum|largest|smallest|solution|eigen|project|bound"
    r"|independen|cop(y|ies)|measurable|adapted|predictable|distribut|densit|probabilit|simplex|stationary"
    r"|gradient|linear|even|odd|sorted|ordered|positive|negative|rademacher|inverse|conjugate"
    r"|least|most|first|last|root|multiple|power|prime|invertible|psd|\bnorm\b"
    r"|\bsigns?\b|plus or minus|binary|boolean|may (change|differ|vary)|line to line"
    r"|\b(agree|differ|coincide|except|neighbou?ring|adjacent|sums? to|whether)\b"
    r"|mixed strateg|transition|stochastic matri|perpendicular|disjoint|uncorrelated"
    r"|diagonal|commut"
)
MEASURES = re.compile(
    r"\b(?:step[- ]?sizes?|learning rates?|radius|temperature|standard deviation"
    r"|(?P<count>sample size|dimension|horizon))$"
)
NOUNS = re.compile(
    r"\b(integers?|numbers?|reals?|scalars?|constants?|variables?|vectors?|matri(x|ces)|functions?"
    r"|parameters?|filtration|sequence|positive|negative|nonnegative|nonzero|real|convex|even|odd|independent|i\.i\.d\.?)$"
)


class Quality(NamedTuple):
    formula: str
    parameters: tuple[str, ...]
    words: str


class Description(NamedTuple):
    kind: Kind | None
    qualities: list[Quality]
    rest: str  # the words that were not read
    is_partial: bool  # it is said of the symbol on some set, or under some condition
    is_understood: bool = True  # or its qualities are only possible

    @property
    def restricts(self) -> bool:
        return bool(_RESTRICTS.search(self.rest))


def _is_its_own(quality: Quality, left_over: str, start: int, at: int) -> bool:
    """After "with", words that were not read may name its owner: "with variance at most 1"."""
    before = re.split(r",|\band\b", left_over[start:at])[-1]
    clause = before + re.split(r",|\band\b", left_over[at:])[0]
    if quality.formula not in OF_SEQUENCES:
        clause = re.sub(r"\b(values|entries|terms|elements|coordinates|components)\b", "", clause)
    return quality.formula == RANDOM or not re.search("[a-z]", _EMPTY.sub("", clause))


def describe(phrase: str) -> Description:
    """Only the head of the phrase is read: "the size of a convex set" is not convex."""
    phrase = _LATER.sub("", re.sub(r"\bnon ", "non-", phrase))
    if _DENIED.search(phrase):  # to take a symbol for random is always safe
        is_random = bool(re.search(r"(?<!-)\brandom (variable|vector)", phrase))
        return Description(None, [Quality(RANDOM, (), "random")] * is_random, phrase, True)
    protected = _TAKES_AN_OBJECT.sub("with ", phrase)
    protected = _STANDARD.sub("normal with mean 0 and variance 1", protected)
    cut = _ABOUT_ANOTHER.search(protected)
    head, tail = (protected[: cut.start()], protected[cut.start() :]) if cut else (protected, "")
    if part := _OF_A_PART.search(head):
        head, tail = head[: part.start()], part[0] + tail
    if re.search(r"\b(number|size|function|expectation|mean|variance) $", head) and "the" in head:
        return Description(None, [], phrase, True)
    kinds, placed = [], []
    head = head.strip()
    having = re.search(r"\bwith\b|$", head)
    for pattern, kind, says in _PATTERNS:
        if found := pattern.search(head.rstrip()):
            if found[0] in ("even", "odd") and Kind.FUNCTION in kinds:  # it is no integer
                continue
            head = head[: found.start()] + " " * len(found[0]) + head[found.end() :]
            kinds += [kind] if kind else []
            placed += [
                (found.start(), Quality(f, tuple(filter(None, found.groups())), found[0]))
                for f in says.split("; ")
                if f
            ]
    start = having.start() if having else 0
    qualities = [q for at, q in placed if at < start or _is_its_own(q, head, start, at)]
    kind = next((k for k in (Kind.FUNCTION, Kind.MATRIX, Kind.VECTOR) if k in kinds), None)
    if RANDOM in (quality.formula for quality in qualities) and "function" not in phrase:
        kind = None if kind == Kind.FUNCTION else kind  # a continuous random variable
    is_everywhere = re.fullmatch(r"(on|over) (\$\d+\$|the real line)\W*", tail)
    rest = re.sub(r"\W+", " ", _EMPTY.sub(" ", head + " " + ("" if is_everywhere else tail)))
    if kind is None and kinds and Kind.FUNCTION not in kinds:
        kind = Kind.NUMBER
    is_conditional = re.match(r"given|condition|when|if|under", tail)
    is_understood = _is_understood(protected, head, start) and (
        not tail or bool(part or _OWN_TAIL.match(tail))
    )
    is_understood &= not (kind == Kind.MATRIX and re.search(r"\b(times|multiplied)\b", tail))
    qualities = [] if is_conditional else qualities
    return Description(kind, qualities, rest.strip(), bool(tail), is_understood)


def _is_understood(phrase: str, left_over: str, end: int) -> bool:
    """Whether the words that were not read, before any "with", leave the qualities as they are."""
    words = re.findall(r"[a-z]+", _EMPTY.sub(" ", left_over[:end]))
    is_signed = re.search(r"\bthe negative\b", phrase)  # as "the negative gradient"
    is_scaled = _SCALED.search(phrase) or re.search(r"\$-(?!dim)", left_over[:end])
    return not (is_signed or is_scaled) and all(
        word in _BESIDE.split() or "THING" in classes(word) for word in words
    )
