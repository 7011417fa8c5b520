"""The facts that a description gives its symbols, as "be i.i.d. with mean 0" does."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symbounds.drafts.context.densities import FORMS
from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    key,
    listed_symbols,
    sides_of,
    subject_of,
    symbols_in,
)
from symbounds.drafts.english import qualities
from symbounds.drafts.english.parsing import is_plain
from symbounds.drafts.english.relations import facts_in, kinds_in, of_kind, with_law
from symbounds.drafts.english.sentences import Sentence
from symbounds.drafts.linear.curvature import in_a_norm
from symbounds.drafts.reading.symbols import Kind
from symbounds.syntax.latex.read.nodes import Node, Nodes, solid, tex

_ON_THE_DATA = re.compile(
    r"stopping time|data[- ]dependent|adaptively|after (seeing|observing)"
    r"|(depend\w* on|function of|computed from) (the (data|sample|past|history)|[SXYZ](\b|_))"
    r"|number of (heads|tails|successes|failures|times|mistakes|visits|pulls|arrivals)"
    r"|(empirical|sample) (mean|average|variance)|(possibly|may be|necessarily \w+) random"
    r"|\b(drawn|sampled|chosen|picked) (uniformly|at random|randomly)|index of .*[XYZ]_"
)
_NAMES_A_NORM = re.compile(r"\b(respect to|w\.r\.t|in|under)\b")
_IDLY = re.compile(r"\bin (addition|fact|particular),? ")
_IN_EUCLIDS_NORM = re.compile(r" (with respect to|w\.r\.t\.?|in|under) the euclidean norm")
_HAS_A_MINIMUM = re.compile(r" (that|which) (attains|achieves|has) (its|a) (global )?minim.*")
_IN_A_NORM = re.compile(
    r"(.*(?:convex|smooth|lipschitz)(?: function| regulari[sz]er)?) "
    r"(?:with respect to|w\.r\.t\.?(?: to)?|in|under) "
    r"(?:the |an? |some )?(?=norm|\$)(?:norm ?)?(\$\d+\$)?(?:[- ]norm)?( (?:on|over) \$\d+\$)?\W*"
)
_EUCLID = re.compile(r"euclid|ell_\{?2|\b2.?-|\\\|_\{?2")
_A_VARIANCE = re.compile(r"\^2|^v$")  # before "sub-Gaussian", it is the proxy and not its root
_ONE_EACH = re.compile(r"(.*(?:mean|variance|parameter|rate))s (\$[\d$, and]+\$)")
_RESPECTIVELY = re.compile(r",? \(?resp(ectively|\.).*")


def entry_of(nodes: Nodes) -> Nodes:
    """The x_t of the sequence (x_t)."""
    parts = solid(nodes)
    inside = solid(parts[0].inside) if len(parts) == 1 and parts[0].is_bracket("(", r"\{") else ()
    return inside if len(inside) == 1 and inside[0].sub else nodes


def about(subject: Nodes, text: str) -> Fact:
    keys = frozenset(map(key, listed_symbols(subject)))
    return Fact(subject[0].token, text, (), Grade.GIVEN, keys, keys)


def described(
    sentence: Sentence, subjects: list[Nodes], phrase: str, is_named_so: bool = False
) -> Iterator[Fact]:
    """Independence is said of the subjects together, and all else of each."""
    phrase = _IN_EUCLIDS_NORM.sub("", _IDLY.sub("", phrase))
    if _RESPECTIVELY.search(phrase) or (subjects[1:] and _ONE_EACH.fullmatch(phrase)):
        yield from _in_turn(sentence, subjects, _RESPECTIVELY.sub("", phrase))
        return
    if (found := _IN_A_NORM.fullmatch(phrase)) and (
        script := _norm_of(sentence, found[2])
    ) is not None:
        for said in described(sentence, subjects, found[1] + (found[3] or ""), is_named_so):
            yield from in_a_norm(said, script)
        return
    description, words = qualities.describe(phrase), sentence.spelled(phrase)
    names_a_norm = _NAMES_A_NORM.search(_HAS_A_MINIMUM.sub("", phrase))
    has_other_norm = names_a_norm and not _EUCLID.search(words)
    if description.kind == Kind.FUNCTION and has_other_norm:
        description = description._replace(qualities=[], rest=phrase)
    if "function of $" in phrase and not description.rest:
        description = description._replace(rest="function of")
    if _ON_THE_DATA.search(words) and "constant" not in words:
        description.qualities.append(qualities.Quality(qualities.RANDOM, (), "random"))
    joint = [q for q in description.qualities if q.formula in qualities.OF_SEQUENCES]
    own = [quality for quality in description.qualities if quality not in joint]
    yield from _said_of(sentence, subjects, phrase, description._replace(qualities=joint, rest=""))
    rest = "" if is_named_so and not description.restricts else description.rest
    for subject in subjects:
        yield from _said_of(
            sentence, [subject], phrase, description._replace(qualities=own, rest=rest)
        )


def _norm_of(sentence: Sentence, mark: str | None) -> str | None:
    """The subscript of a norm that is not Euclid's; none is the empty one."""
    spelled = tex(sentence.nodes(mark)) if mark else r"\|\cdot\|"
    found = re.fullmatch(r"(?:\\\|\\cdot\\\||\\ell(?=_))(_[^^]+)?", spelled)
    return (found[1] or "") if found and not _EUCLID.search(spelled) else None


def _in_turn(sentence: Sentence, subjects: list[Nodes], phrase: str) -> Iterator[Fact]:
    """As "positive and negative, respectively", or "with means a and b, respectively"."""
    listed = _ONE_EACH.fullmatch(phrase)
    parts = re.split(r", and |, | and ", listed[2] if listed else phrase)
    if len(parts) != len(subjects):
        yield from (about(s, f"{tex(s)}: {sentence.spelled(phrase)}") for s in subjects)
        return
    shared = qualities.describe(listed[1] if listed else "").qualities
    joint = [quality for quality in shared if quality.formula == qualities.INDEPENDENT]
    yield from _said_of(sentence, subjects, phrase, qualities.Description(None, joint, "", False))
    for subject, part in zip(subjects, parts, strict=True):
        own = described(sentence, [subject], f"{listed[1]} {part}" if listed else part)
        yield from (fact for fact in own if fact.quality != qualities.INDEPENDENT)


def _said_of(
    sentence: Sentence, subjects: list[Nodes], phrase: str, description: qualities.Description
) -> Iterator[Fact]:
    comma = Node("sign", ",", subjects[0][0].token)
    subject = sum(((comma, *more) for more in subjects[1:]), subjects[0])
    sentence.kinds |= of_kind(listed_symbols(subject), description.kind)
    grade = Grade.GIVEN if description.is_understood else Grade.POSSIBLE
    if description.is_partial and description.kind == Kind.FUNCTION:
        grade = max(grade, _everywhere(sentence, phrase))
    whole = f"{tex(subject)}: {sentence.spelled(phrase)}"
    for quality in description.qualities:
        parameters = tuple(entry_of(sentence.nodes(mark)) for mark in quality.parameters)
        fact = about(subject, f"{tex(subject)}: {sentence.spelled(quality.words)}")
        if quality.formula == "in" and parameters[0]:
            nodes = (*subject, Node("relation", "in", comma.token, spelling=r"\in"), *parameters[0])
            sentence.kinds |= kinds_in(nodes)
            yield from (part.at_most(grade) for part in facts_in(nodes, tex(nodes), comma.token))
        elif quality.formula in FORMS:
            yield with_law(replace(fact, text=whole), quality.formula, parameters).at_most(grade)
        elif quality.formula in (qualities.RISING, qualities.FALLING):
            is_function = not (description.is_partial or subject[0].sub or subject[1:])
            said = replace(fact, nodes=subject, quality=quality.formula, general=frozenset("uv"))
            yield said.at_most(grade) if is_function and tex(subject) not in "uv" else fact
        elif all(parameters):
            if "subgaussian" in quality.formula and _A_VARIANCE.search(tex(parameters[0])):
                quality = quality._replace(formula=quality.formula.replace("a**2", "a"))
            if description.kind == Kind.FUNCTION:  # the L of L-smooth is a number
                sentence.kinds |= of_kind(listed_symbols(sum(parameters, ())), Kind.NUMBER)
            bounds = tuple(map(_without_its_range, parameters))
            yield replace(
                fact, nodes=subject, quality=quality.formula, parameters=bounds,
                symbols=symbols_in(sum(bounds, subject)),
            ).at_most(grade)  # fmt: skip
    if description.rest:
        is_strange = not is_plain(description.rest)
        yield replace(
            about(subject, whole), is_vague=not description.restricts, is_strange=is_strange
        )


def _without_its_range(parameter: Nodes) -> Nodes:
    r"""Of "with variance \sigma^2 > 0"."""
    own, *others = sides_of(parameter)
    is_signed = list(map(tex, others)) == ["0"]
    return (subject_of(parameter) or (own if is_signed else parameter)) if others else parameter


def _everywhere(sentence: Sentence, phrase: str) -> Grade:
    """How far a quality that a function has on some set is relied on at any point."""
    found = re.search(r"\b(?:on|over) (?:the interval )?(\$\d+\$)", phrase)
    domain = tex(sentence.nodes(found[1])) if found else ""
    if re.fullmatch(r"\\mathbb\{R\}(\^[^+]*)?", domain):
        return Grade.GIVEN
    is_part = domain.startswith(("[", "(", r"\mathbb{R}")) or re.search(r"\b(on|over) each", phrase)
    return Grade.POSSIBLE if is_part else Grade.CLAIMED
