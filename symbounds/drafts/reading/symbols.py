"""The table of symbols: which letters are numbers, vectors, matrices, functions or random.

A key is a letter, with _ after it where it has a subscript. What the formulas show of a letter
holds for their section, and for the whole draft if it is a function or a matrix; what the text
declares holds until it declares something else.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import chain

from symbounds.drafts.reading import explanations, habits
from symbounds.drafts.reading.own_norms import BARE, OwnNorms
from symbounds.drafts.reading.own_notation import is_of_note, with_own_notation
from symbounds.drafts.reading.scan import Display, Event, Mark, Prose
from symbounds.syntax.latex.read.context import Setting
from symbounds.syntax.latex.read.source import Token, spelled
from symbounds.syntax.latex.read.vocabulary import COEFFICIENTS

_CONSTANT = re.compile(r"^(e|\\pi )(?:\\in (?:\\left )?[(\[]|:?=(?!\d|\\lim |\\exp |\\sum ))")
_AS_CONSTANT = {
    "pi": re.compile(r"(?:\\sqrt \{\d?|(?<![_^])[2-9])\\pi (?![_(^])"),
    "e": re.compile(r"e\^\{-"),
}
_SPECIAL = {
    "psi": re.compile(r"digamma", re.I),
    "Psi": re.compile(r"digamma", re.I),
    "Phi": re.compile(
        r"(normal|gaussian) (cumulative|c\.?d\.?f|distribution function)"
        r"|(c\.?d\.?f\.?|distribution function) of (the|a) (standard )?(normal|gaussian)",
        re.I,
    ),
}
_TOPICS = {
    "clipping": re.compile(r"\b(clip|clamp|truncat)", re.I),
    "Bregman": re.compile("Bregman"),
    "conjugate": re.compile("(Fenchel|[Cc]onvex|Legendre)[- ](conjugate|dual|transform)"),
    "KL": re.compile(r"Kullback|\bKL\b|relative entropy"),
    "not Shannon": re.compile(
        "differential entropy|Neumann entropy|min-entropy|nyi entropy|Tsallis"
    ),
    "H": re.compile(r"\bentropy|mutual information", re.I),
    "continuous": re.compile("continuous (random|variable|distribution)"),
    "sigma": re.compile("Rademacher"),
    "means": re.compile("expectation|expected value|random variable"),
    "once differentiable": re.compile("differentiable"),
    "twice differentiable": re.compile("twice|times|infinitely|smooth|Lipschitz|Hessian|second"),
}
_DRAWN = re.compile(
    r"\b(?:outputs?|returns?|estimat(?:e|or)|call the \w+|noise|(?:learn|train|fitt|sampl)ed \w+)"
    r" \$(\d+)\$"
)
_EDGES = re.compile(r"(?<![\w\\])e\\in [A-Z]")
_LABELS = re.compile(r"\by(?:_i)?\\(?:in|sim) \\\{ ?(?:\\pm 1|-1,\+?1|\+?1,-1)\\\}")
_BINARY = re.compile(
    r"\bbase[-~ ]+(?:2\b|two\b|\$(\d+)\$)|logarithms [\w ]*are binary|binary logarithm"
    r"|\b(logarithms?|logs|entrop\w+|information) [\w ]*in bits\b",
    re.I,
)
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
_APPLIED = re.compile(rf"{_OWN}{_LETTER}\}}?(?:\^\{{?[-+]\}}?)?{_ARGUMENT}")
_APPLIED_ENTRY = re.compile(rf"{_LETTER}\}}?_(?:\w|\\[A-Za-z]+ |\{{[^{{}}]{{1,20}}\}}){_ARGUMENT}")
_COUNTER = re.compile(r"\\sum _\{([ijkst])=\w\}\^\{?([nmdkKNTt])?|_\{([ijkst])[-+]1\}")
_WORDS = re.compile(r"\\(?:text|math(?!b)|operatorname|label|tag|begin|end|\w*ref)\w* \{[^{}]*\}")
_FACTOR = re.compile(
    rf"(?<![A-Za-z\\]){_OWN}{_LETTER}(_(?:\w|\{{[^{{}}]*\}}))?"
    r"(?=[A-Za-z]|\^2(?![(]|\\left)|\\(?:cdot|frac|sqrt|sum|ln|log|exp|tilde|hat|bar|ell) )"
)
_AS_ENTRY = re.compile(
    rf"{_OWN}([a-z]|\\[a-z]+ )(_(?:\w|\{{[^{{}}]*\}}))(?=[/A-Za-z]|\\(?:ln|log) )"
)
_WORD = r"(?:\\(?:operatorname|mathrm|text) \*?\{|(?<![\w{\\]))([A-Z][a-z]{3,})\}*"
_SCRIPT = r"(_(?:\w|\{[^{}]*\}))?"
_NOUN = re.compile(rf"{_WORD}{_SCRIPT}&?(?:[-+]|\\[gl]eq? )|[-+]\{{?{_WORD}{_SCRIPT}&?(?:=|$)")
_CAPITAL = re.compile(
    r"\\(Sigma|Pi) _(?:\w|\{\w\})(?:$|[-+=,)]|\^\{?(?:-|\\top |1/2)"
    r"|\\(?:in|[gl]eq?|succ\w*|prec\w*) )"
)
_MEMBER = re.compile(r"(?<![\\\w])([fgh])(?:'|\^\{?\\prime \}?)(?:\\in |\\circ |\\colon |:(?!=))")
_NUMBERED = re.compile(r"(?<![\\\w])(e)\^\{\([ijknst]\)\}")
_SET = re.compile(
    r"\\(?:in|subset|subseteq) ([A-Z])(?![_^(])|(?<![\\\w{])([A-Z])(?:\\subset|=\\\{)"
)
_ITERATE = re.compile(
    rf"{_OWN}{_LETTER}\^(?:0|\{{0\}})|^&?{_LETTER}\^\{{[kt]\+1\}}&?=\2\^\{{?[kt]\}}?[-+]"
)


_LIMITS = re.compile(r"\\sum (?:\\limits )?_\{([a-z])=([^{}]*)\}\^(\{[^{}]*\}|.)")
_SUCCESSOR = re.compile(rf"^&?{_LETTER}\^\{{?\+\}}?&?:?=(?!\\max )(?:\1[-+]|\\Pi |.{{0,16}}prox)")
_ROUND = re.compile(
    rf"(?:^&?|\\\| ?|\\lVert )(?:\\(hat|bar|tilde) )?\{{?{_LETTER}\}}?\^\{{[kt]\+1\}}&?[-=](?!\d)"
)


class Kind(StrEnum):
    NUMBER = "number"
    VECTOR = "vector"
    MATRIX = "matrix"
    FUNCTION = "function"


def settings(events: Sequence[Event]) -> list[Setting]:
    """What the formulas show, for the text before the first section and for each section."""
    sections: list[set[str]] = [set()]
    norms, has_binary_logs, special = OwnNorms(), False, set[str]()
    explained: list[list[explanations.Explanation]] = [[]]
    for event in events:
        if isinstance(event, Mark) and event.kind == "section":
            sections.append(set())
            norms.new_section()
            explained.append([])
        elif isinstance(event, Display):
            sections[-1].add(text := _text(event.tokens))
            said = list(explanations.in_display(event.lead_in, text))
            norms.hear("", (), said)
            explained[-1] += filter(is_of_note, said)
        elif isinstance(event, Prose):
            sections[-1].update(inline := list(map(_text, event.formulas)))
            words = " ".join("".join(event.pieces).split())
            for clause in re.split(r"\. ", words):
                named = [spelled(event.formulas[int(k)]) for k in re.findall(r"\$(\d+)\$", clause)]
                special |= {
                    name for name, use in _SPECIAL.items()
                    if any(text.startswith("\\" + name) for text in named) and use.search(clause)
                }  # fmt: skip
                marked = explanations.formulas_of(clause, inline)
                said = list(explanations.in_clause(clause, marked))
                norms.hear(clause, marked.values(), said)
                explained[-1] += filter(is_of_note, said)
            special |= {name for name, topic in _TOPICS.items() if topic.search(words)}
            drawn = (spelled(event.formulas[int(k)]) for k in _DRAWN.findall(words))
            special |= {"drawn " + letter.strip("\\ ") for letter in drawn if len(letter) < 8}
            has_binary_logs |= any(
                not found[1] or spelled(event.formulas[int(found[1])]) == "2"
                for found in _BINARY.finditer(words)
            )
    formulas = set().union(*sections)
    special |= {"e"} if any(map(_EDGES.search, formulas)) else set()
    special |= {"y"} if any(map(_LABELS.search, formulas)) else set()
    special |= {"E"} if "means" in special and habits.has_plain_means(formulas) else set()
    special |= {"Ebb"} if any(r"\mathbb {E}" in text for text in formulas) else set()
    functions = _applied(formulas)
    # A function of one section is a coefficient or an entry in another, but hardly anything else.
    entries = {key for key in functions if key[-1] == "_" and key.islower()}
    lasting = functions - entries - {*COEFFICIENTS, *"acdkm"}
    whole = Setting(
        opaque=True,
        functions=functions,
        appliers=habits.always_applied(formulas),
        sets=_letters(_SET, formulas, 2),
        binary_logs=has_binary_logs,
        special=frozenset(special),
    )
    variables = _letters(_CONSTANT, formulas, 1)
    labelled = habits.labelled(formulas)
    with_arguments, curly_numbers = habits.applied(formulas), habits.curly_numbers(formulas)
    capitals = frozenset(letter for letter in _vectors(formulas) if letter[0].isupper())
    usual = (
        replace(
            whole,
            applied=_applied(own),
            vectors=_vectors(own) | (capitals - _letters(_APPLIED, own, 1)),
            iterates=_letters(_ITERATE, own, 2) | _rounds(own) | labelled,
            rounds=habits.rounds(own),
            limits=_limits(own),
            successors=_letters(_SUCCESSOR, own, 1),
            factors=_factors(own) - _applied(own) - lasting,
            coefficients=habits.multiplied(own) - with_arguments,
            nouns=_nouns(own) | curly_numbers,
            numbered=_letters(_NUMBERED, own, 1),
            numbers=_letters(_COUNTER, own, 3) - _letters(_APPLIED, own, 1),
            variables=_letters(_CONSTANT, own, 1) | (variables - _constants(own)),
            euclidean=False if BARE in orders else None,
            own_norms=frozenset(orders - {BARE}),
            section=section,
        )
        for section, (own, orders) in enumerate(zip(sections, norms.sections, strict=True))
    )
    return [
        with_own_notation(setting, chain.from_iterable(explained[:k]), explained[k])
        for k, setting in enumerate(usual)
    ]


def declared(setting: Setting, kinds: Mapping[str, Kind]) -> Setting:
    """The setting, corrected by what the text declares."""
    numbers, vectors, matrices, functions = (
        frozenset(key for key in kinds if kinds[key] == kind) for kind in Kind
    )
    heads = {key.rstrip("_") for key in functions}
    factors = {key for key in numbers if key[-1] != "_"} - {*setting.functions, *setting.iterates}
    return replace(
        setting,
        numbers=factors.union(setting.numbers) - vectors - matrices - functions,
        scalars=numbers,
        factors={*setting.factors} - functions,
        coefficients={c for c in setting.coefficients if c.partition("_")[0] not in heads},
        applied=functions.union(setting.applied),
        vectors=vectors.union(setting.vectors) - numbers - matrices - functions,
        matrices=matrices,
        functions=functions.union(setting.functions) - vectors - matrices,
    )


def _applied(formulas: Collection[str]) -> frozenset[str]:
    entries = _letters(_APPLIED_ENTRY, formulas, 1)
    return _letters(_APPLIED, formulas, 1) | {letter + "_" for letter in entries}


def _nouns(formulas: Collection[str]) -> set[str]:
    """The words, indexed Greek capitals and primed functions that are things in their own right."""
    found = (m.groups() for text in formulas for m in _NOUN.finditer(text))
    words = {(a or b) + "_" * bool(below or other) for a, below, b, other in found}
    words |= {letter + "'" for letter in _letters(_MEMBER, formulas, 1)}
    return words | {letter + "_" for letter in _letters(_CAPITAL, formulas, 1)}


def _factors(formulas: Collection[str]) -> set[str]:
    """The symbols that are squared, multiplied or divided."""
    return {
        found[1].strip("\\ ") + "_" * bool(found[2])
        for formula in formulas
        for pattern in (_FACTOR, _AS_ENTRY)
        for found in pattern.finditer(_WORDS.sub("", formula))
    }


def _limits(formulas: Collection[str]) -> dict[str, str]:
    """The indices that run from 1 to the same letter in each sum that has limits."""
    found: dict[str, set[str]] = {}
    for index, low, high in (m.groups() for text in formulas for m in _LIMITS.finditer(text)):
        found.setdefault(index, set()).add(high.strip("{}") if low == "1" else "")
    return {
        i: min(ends)
        for i, ends in found.items()
        if len(ends) == 1 and min(ends).isalpha() and len(min(ends)) == 1
    }


def _rounds(formulas: Collection[str]) -> set[str]:
    """A vector has no powers, so that of |y^{t+1}| or of y^{t+1} = ... counts rounds."""
    found = (m.groups() for text in formulas for m in _ROUND.finditer(text))
    return {letter.strip("\\ ") + (accent or "") for accent, letter in found}


def _constants(formulas: Collection[str]) -> set[str]:
    """Of e and pi, those that stand as only the constants do."""
    return {name for name, use in _AS_CONSTANT.items() if any(map(use.search, formulas))}


def _text(tokens: Iterable[Token]) -> str:
    return "".join(t.text + " " * (len(t.text) > 1) for t in tokens if t.text != " ")


def _letters(pattern: re.Pattern[str], formulas: Iterable[str], groups: int) -> frozenset[str]:
    return frozenset(
        letter.strip("\\ ")
        for formula in formulas
        for found in pattern.finditer(formula)
        for letter in found.groups()[:groups]
        if letter
    )


def _vectors(formulas: Collection[str]) -> frozenset[str]:
    """Letters that are somewhere transposed, put in a norm, or said to lie in R^d."""
    lists = _letters(_IN_SPACE, formulas, 1)
    members = {letter.strip("\\ ") for listed in lists for letter in listed.split(",")}
    entries = {letter + "_" for letter in _letters(_VECTOR_ENTRY, formulas, 3)}
    return _letters(_VECTOR, formulas, 3) | members | entries
