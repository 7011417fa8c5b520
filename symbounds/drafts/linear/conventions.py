"""The conventions that a step may use, and the sets and spaces that its points are in."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symbounds.drafts.context.facts import Fact, Grade
from symbounds.drafts.english.described import name_of, said_of
from symbounds.drafts.linear.members import (
    DRAWN,
    Terms,
    mass_functions,
    not_whole,
    placed,
    presumed,
    terms_placed,
)
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.read.names import entry
from symbounds.syntax.latex.read.source import Token

PROJECTION, MINIMISER, ROUNDS, ENTRIES, UNITS, PARTIALS, DIMENSION, GRADIENTS, PROXIMAL = range(9)
SYMMETRIC, WHOLE_SPACE, MEMBERS, WEIGHTS, KERNELS, DRAWS, HORIZON, VALUES = range(9, 17)
NUMBERED, ALL_ARMS = 17, 18
_WORDS = {
    PROJECTION: "the projection is Euclidean, and onto a convex set",
    MINIMISER: "the minimum is over a convex set",
    ROUNDS: "the recursion holds from the first round that the step names",
    ENTRIES: "a vector with an index is its entry",
    UNITS: "e with a subscript is a basis vector",
    PARTIALS: "a partial derivative is an entry of the gradient",
    DIMENSION: "the vectors have one dimension, and a sum of entries has them all",
    GRADIENTS: "the other letters under a gradient do not depend on its variable",
    PROXIMAL: "prox is the Euclidean proximal map",
    SYMMETRIC: "a matrix under an eigenvalue is taken to be symmetric",
    WHOLE_SPACE: "an extremum is over the whole space, or all of it that meets its condition",
    MEMBERS: "an estimate, an optimum or an iterate is in the set of its letter",
    WEIGHTS: "there are weights, and they start out positive",
    KERNELS: "the masses of a law are probabilities, and sum to 1",
    DRAWS: "the mean is over the draw of one arm, and all else is known by then",
    HORIZON: "the horizon, or the number of terms of a sum, is at least 1",
    VALUES: "the largest size of a function bounds its values",
    NUMBERED: "the masses are numbered from 1, and sum to 1",
    ALL_ARMS: "the sum goes through all of the arms",
}
_AS_ENTRIES = re.compile("entr[yi]|coordinate|component|element|basis|unit|standard|canonical")
_NOT_CONVEX = re.compile(
    r"non-?convex|not \w* ?convex|sparse|\brank|sphere|finite set|discrete|manifold"
    r"|orthogonal (fr|ma|gr)|orthonormal|stiefel|grid|lattice|codebook|\bunion|binary|integer"
    r"|unit (vectors|norm)|permutation"
)
_NOT_EUCLIDEAN = re.compile("bregman|induced by|mahalanobis|weighted (norm|proj)")
_NOT_CONVEX_BY_FORM = re.compile(
    r"\\\|_\{?0|\\\|(_2)?(\^2)?(=|\\ge|>)|=\\\{[^:|]*\\\}|\\cup|\\mathbb\{[ZS]\}\^\{?[dn](-1|\b)|rank"
)
_ANY_SET = re.compile(r": an? (arbitrary |nonempty |closed |compact |bounded |and )+(sub)?set")
_ONTO = re.compile(r"(?:Pi|roj\}?)_\{?(\\math\w+\{\w\}|\\?\w+)")
_SYMMETRIC = re.compile(
    r"symmetric|definite|p\.?s\.?d|\bs?pd\b|covarian|hessian|gram|kernel|laplac|hermit|diagonal\b"
    r"|fisher|informat|adjacen|moment|adjoint|design|precision|project|\\succ|\\prec|\\mathbb\{S\}",
    re.I,
)
_UNLIKE = {
    "symmetric": re.compile(r"(non-?|\ba|skew-|anti-?|not (\w+ )?)symmetric|transition|jacobian"),
    "invertible": re.compile(r"(?<!non)(?<!non-)singular (?!val|vec)|pseudo-?inv|deficient"),
    "semidefinite": re.compile(r"indefinite|not (\w+ )?positive"),
}
_ROUNDS = re.compile(r"([A-Z]|\\mathcal\{[A-Z]\})\\subset(?:eq)?\[([A-Za-z])\]")
_SPACE = re.compile(r"\\in\S*?(?:\{R\}|\]|\\\})\^\{?([a-zA-Z])(?:\\times ?([a-zA-Z]))?\}?$")


class Conventions(NamedTuple):
    """A source is a place among the step's facts."""

    sources: tuple[int, ...] = ()  # of each convention
    members: tuple[tuple[str, str, int], ...] = ()  # a symbol, its set, and the source
    spaces: tuple[tuple[str, str], ...] = ()  # a symbol, and the d of its R^d
    apart: frozenset[str] = frozenset()  # as x_, where the text says that x_i is no entry of x
    are_convex: bool = True  # nothing says otherwise of a set
    is_euclidean: bool = True  # nor of the projection
    unlike: frozenset[tuple[str, str]] = frozenset()  # a matrix, and a quality that it may lack
    symmetric: frozenset[str] = frozenset()  # the matrices of which the text shows that
    gradients: tuple[Term, ...] = ()  # an opaque one, with its formula and its variable
    presumed: frozenset[tuple[str, str]] = frozenset()  # a symbol, and its set by custom
    draws: tuple[tuple[str, str, int], ...] = ()  # the I and p of I_t ~ p_t, and the source
    laws: tuple[tuple[str, str, int], ...] = ()  # a function that gives masses, its space, a source
    not_whole: frozenset[str] = frozenset()  # sets and kernels whose masses need not sum to 1
    only: tuple[tuple[int, Terms], ...] = ()  # the sources of members that are not for each round
    subsets: tuple[tuple[str, str, int], ...] = ()  # the S and T of S in [T], and the source

    def has_custom(self, sources: frozenset[int]) -> bool:
        return not sources.isdisjoint(self.sources)

    def placing(self, point: Term, members: str) -> int | None:
        """The source by which the point is in that set."""
        pair = key_of(point), members
        subscript = ",".join(map(str, entry(point)[1])).replace(" ", "")
        is_half_step = "/" in subscript  # x_{t+1/2} is mostly the point before a projection
        has_custom, only = pair in self.presumed, dict(self.only)
        for source in (source for *own, source in reversed(self.members) if tuple(own) == pair):
            terms = only.get(source)
            if subscript in terms.subscripts if terms else not is_half_step:
                return source
            has_custom |= bool(terms and terms.has_custom)
        return self.sources[MEMBERS] if has_custom and not is_half_step else None


NO_CONVENTIONS = Conventions()


class Derived(NamedTuple):
    term: Term
    sources: frozenset[int]


def offered(
    facts: Sequence[Fact], step: str, place: Token, add: Callable[[Fact], int]
) -> Conventions:
    """``add`` makes a fact one of the step's, and gives its source."""
    standing = [f for f in facts if f.grade < Grade.POSSIBLE]
    members, only = [], []
    for symbol, name, fact in placed(facts):
        members.append((symbol, name, source := add(fact)))
        only += [(source, terms)] if (terms := terms_placed(fact, name, facts)) else []
    sources = tuple(
        add(Fact(place, f"{words} (by custom)", grade=Grade.CLAIMED)) for words in _WORDS.values()
    )
    draws = [(found[1], found[2], sources[DRAWS]) for found in DRAWN.finditer(step)]
    latest = {f.text.partition(r"\sim")[0]: f for f in facts if r"_t\sim" in f.text}
    draws += [  # a law that the step names for the draw takes the place of that of the text
        (found[1], found[2], add(f))
        for action, f in latest.items()
        if f in standing and (found := DRAWN.fullmatch(f.text)) and rf"{action}\sim" not in step
    ]
    subsets = [
        (found[1], found[2], add(f)) for f in standing if (found := _ROUNDS.fullmatch(f.text))
    ]
    told = [f for f in facts if not (f.nodes or f.quality or f.member_of or f.defines)]
    apart = (s for f in told if not _AS_ENTRIES.search(f.text) for s in f.subjects)
    of_sets = [f.text for f in told if any(s[0].isupper() for s in f.subjects)]
    shown = (f for f in standing if f.defines or _SYMMETRIC.search(f.text + f.quality))
    return Conventions(
        sources,
        tuple(members),
        tuple(dict(_spaces(facts)).items()),
        frozenset(apart) | _listed(facts),
        not any(map(_NOT_CONVEX.search, of_sets)) and not _has_a_gap(facts, step),
        not any(map(_NOT_EUCLIDEAN.search, of_sets)),
        unlike=_unlike(facts),
        symmetric=frozenset(name_of(s) for f in shown for s in f.subjects),
        presumed=frozenset(presumed(facts)),
        draws=tuple(draws),
        laws=tuple((name, space, add(fact)) for name, space, fact in mass_functions(facts)),
        not_whole=frozenset(not_whole(facts)),
        only=tuple(only),
        subsets=tuple(subsets),
    )


def _has_a_gap(facts: Sequence[Fact], step: str) -> bool:
    """Whether a set that points are put in or projected on is written as no convex one is."""
    named = {f.member_of for f in facts} | set(
        _ONTO.findall(" ".join([step, *(f.text for f in facts)]))
    )
    sets = (f.text for f in facts if f.defines and f.text.partition("=")[0] in named)
    told = (said_of(facts, [re.sub(r"\\math(\w+)\{(\w)\}", r"\2\1", name)]) for name in named)
    is_any = any(_ANY_SET.search(words) and "convex" not in words for words in told)
    return is_any or any(map(_NOT_CONVEX_BY_FORM.search, sets))


def _listed(facts: Sequence[Fact]) -> frozenset[str]:
    """After "let x be a query and x_1, ..., x_n the keys", these are no entries of x."""
    lists = (f for f in facts if f.quality == "true" and re.fullmatch(r"[^=]*\\dots,\w+", f.text))
    tied = {s for f in facts if f.defines or _AS_ENTRIES.search(f.text) for s in f.symbols}
    return frozenset(s for f in lists for s in f.subjects) - tied


def _unlike(facts: Sequence[Fact]) -> frozenset[tuple[str, str]]:
    """A matrix that is brought in as any, or with no word of symmetry, need not have that."""
    near = [f for f in facts if not f.is_distant]
    found = set()
    for name in {name_of(s) for f in near for s in f.subjects if s[0].isupper()}:
        words = said_of(near, [name])
        found |= {(name, quality) for quality, other in _UNLIKE.items() if other.search(words)}
        own = [f for f in facts if name in map(name_of, f.symbols) and not f.steps]
        is_any = any(f.quality == "true" for f in own) and not any(f.defines for f in own)
        if is_any and not any(_SYMMETRIC.search(f.text + f.quality) or f.nodes for f in own):
            found.add((name, "symmetric"))
    return frozenset(found)


def _spaces(facts: Sequence[Fact]) -> Iterator[tuple[str, str]]:
    for fact in facts:
        if found := _SPACE.search(fact.text):
            yield from (
                (subject, ",".join(dict.fromkeys(filter(None, found.groups()))))
                for subject in sorted(fact.subjects)
            )


def key_of(point: Term) -> str:
    """The symbol that the facts of the text know a name or an entry by."""
    head, positions = entry(point)
    found = re.fullmatch("(.+?)((?:prime|star|plus)*)(At|Round)?", str(head.value))
    if head.op != "var" or not found:
        return ""
    has_subscript = len(positions) > bool(found[3])
    return found[1] + "_" * has_subscript + f"^{found[2]}" * bool(found[2])
