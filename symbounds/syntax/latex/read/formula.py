"""Read one formula, or one chain, from a string of LaTeX."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from symbounds.errors import AmbiguousInput, InputError
from symbounds.kernel.linear.shapes import SPECTRAL
from symbounds.kernel.sorts import LINEAR
from symbounds.kernel.terms import Term, all_of, conjuncts, node
from symbounds.syntax.latex.read.bound import (
    bound_letters,
    counted_sets,
    explicit_ranges,
    iterates_beside_points,
    loose_letters,
    points_of_their_own,
)
from symbounds.syntax.latex.read.capitals import with_operators
from symbounds.syntax.latex.read.choices import Choices, every_reading
from symbounds.syntax.latex.read.context import Findings, Setting
from symbounds.syntax.latex.read.expand import Expander
from symbounds.syntax.latex.read.extremes import with_subscripts
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.linear import (
    has_dual_norm,
    in_forms,
    shows_vectors,
    with_gradients,
)
from symbounds.syntax.latex.read.logic import chain, has_relation, refuse_orders
from symbounds.syntax.latex.read.matrices import shows_ones
from symbounds.syntax.latex.read.measures import common_measure, with_scripts_below
from symbounds.syntax.latex.read.names import sequences, settle_entries
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import (
    Nodes,
    OutOfScope,
    Unread,
    by_commas,
    letters,
    solid,
    tex,
    walk,
)
from symbounds.syntax.latex.read.operators import used_as_numbers, used_as_prefixes
from symbounds.syntax.latex.read.probability import (
    has_plain_operator,
    in_several_fonts,
)
from symbounds.syntax.latex.read.remarks import reasons
from symbounds.syntax.latex.read.sorted_terms import with_sorts
from symbounds.syntax.latex.read.source import MAX_BYTES, Source, Token
from symbounds.syntax.latex.read.statements import Statement
from symbounds.syntax.latex.read.tensors import with_outer_products
from symbounds.syntax.latex.read.total_means import are_total
from symbounds.syntax.latex.read.vocabulary import OF_EVENTS
from symbounds.syntax.latex.read.weights import as_weighted_sums
from symbounds.syntax.text.limits import MAX_LENGTH, check_limits
from symbounds.syntax.text.reader import declared_names

if TYPE_CHECKING:
    import sympy

_DELIMITERS = (("$", "$"), (r"\[", r"\]"), (r"\(", r"\)"))


def parse_latex(
    text: str, preamble: str = "", *, vectors: Collection[str] = (), matrices: Collection[str] = ()
) -> "Term | sympy.Basic":
    """Read a formula from LaTeX, with the macros that ``preamble`` defines.

    ``vectors`` and ``matrices`` name letters, such as ``"x theta"``. The sort of any other letter
    follows from its use. With neither of them, and no inner product, transpose or gradient, a norm
    is an unspecified function: ``norm(x)``, ``norm_2(A)``.

    Gives a term, kept as written, or for a relation an unevaluated sympy relation; one with a
    gradient or a sequence of vectors, which sympy lacks, stays a term. Raises ``AmbiguousInput``
    with the ``readings`` if the notation has several meanings, and ``InputError`` unless all of it
    can be read.
    """
    try:
        return _outward(
            read_term(text, preamble, vectors=vectors, matrices=matrices, names_norms=True)
        )
    except AmbiguousInput as error:
        error.readings = [_outward(reading) for reading in error.readings]
        raise


def _outward(term: Term) -> "Term | sympy.Basic":
    if not term.is_formula:
        return term
    if any(map(_is_beyond_sympy, term.walk())):
        return term
    if term.op != "and" or not term.args:
        return term.to_sympy()
    from sympy import And

    return And(*(part.to_sympy() for part in term.args), evaluate=False)


def _is_beyond_sympy(part: Term) -> bool:
    is_opaque_vector = part.sort in LINEAR and part.op in ("index", "call", "expect", "sum")
    return is_opaque_vector or part.op in ("grad", "hadamard", *SPECTRAL)


def read_term(
    text: str,
    preamble: str = "",
    beside: Collection[Term] = (),
    *,
    vectors: Collection[str] = (),
    matrices: Collection[str] = (),
    functions: Collection[str] = (),
    random: Collection[str] = (),
    names_norms: bool = False,
    takes_conditions: bool = False,
) -> Term:
    """As ``parse_latex``, but a relation is a term too. A sequence ``beside`` it is one here.

    With ``takes_conditions``, "A for x > 0" is read as an implication.
    """
    for name, value, limit in (("formula", text, MAX_LENGTH), ("preamble", preamble, MAX_BYTES)):
        if not isinstance(value, str):
            raise InputError(f"the {name} must be text, not {type(value).__name__}")
        if len(value) > limit:
            raise InputError(f"the {name} has {len(value):,} characters; the limit is {limit:,}")
    shown = repr(text if len(text) < 70 else text[:67] + "...").replace("\\\\", "\\")
    if any(control in text for control in "\a\b\f\v"):
        raise InputError(f"{shown} has a control character; write LaTeX in a raw string, r'...'")
    setting = Setting(
        vectors=declared_names(vectors, "vectors"),
        matrices=declared_names(matrices, "matrices"),
        random=random,
    )
    if both := {*setting.vectors} & {*setting.matrices}:
        raise InputError(f"{min(both)} is declared both a vector and a matrix")
    try:
        nodes = nest(_expanded(text, preamble))
        if names_norms and not (setting.vectors or setting.matrices or shows_vectors(nodes)):
            setting = replace(setting, has_named_norms=True)
        setting = replace(setting, functions={*functions, *with_gradients(nodes)})
        whole = partial(_whole, takes_conditions=takes_conditions)
        found, doubts = readings(whole, nodes, setting, Findings())
    except RecursionError:
        raise InputError(f"cannot read {shown}: it is nested too deeply") from None
    except OutOfScope as error:
        raise InputError(f"{shown} is out of scope: {error}") from None
    except Unread as error:
        raise InputError(f"cannot read {shown}: {error}") from None
    terms = [settle_entries([term], sequences(beside))[0][0] for term in found]
    if len(terms) > 1:
        listed = "; or ".join(map(str, terms))
        raise AmbiguousInput(f"{shown} is ambiguous: {doubts[0]}. It may be {listed}", terms)
    return terms[0]


def read_chain(
    text: str, preamble: str = "", **declared: Collection[str]
) -> tuple[list[Term], list[Term]]:
    """The steps of a chain, each a relation, and the conditions that stand beside its rows."""
    term = read_term(text, preamble, (), names_norms=False, takes_conditions=True, **declared)
    if not term.is_formula:
        raise InputError("the formula has no relation in it")
    if term.op == "implies":
        return conjuncts(term.args[1]), conjuncts(term.args[0])
    return conjuncts(term), []


def read_reasons(text: str, preamble: str = "") -> list[str]:
    """For a chain that can be read: the LaTeX of the words beside each relation sign."""
    return reasons(nest(_expanded(text, preamble)))


def readings(
    read: Callable[[Reader, Nodes], Term], nodes: Nodes, setting: Setting, findings: Findings
) -> tuple[list[Term], list[str]]:
    """Every meaning that ``read`` can give to the nodes, and the doubts between them."""
    nodes = with_operators(nodes, setting)
    if setting.opaque:
        nodes = as_weighted_sums(with_scripts_below(with_subscripts(nodes)))
        nodes = with_outer_products(nodes, setting)
    measure, factors = common_measure(nodes), used_as_numbers(nodes)
    doubled, has_plain_mean = in_several_fonts(nodes), has_plain_operator(nodes)
    loose, explicit = (
        {*loose_letters(nodes), *iterates_beside_points(nodes), *points_of_their_own(nodes)},
        explicit_ranges(nodes),
    )
    unbound, prefixes = letters(nodes) - bound_letters(nodes), used_as_prefixes(nodes)
    if setting.opaque and (zeroth := {p.text for p in walk(nodes) if tex(p.sup or ()) == "0"}):
        setting = replace(setting, iterates=zeroth.union(setting.iterates))  # x^0 is no power
    if "sigma" in setting.special and "sigma" in letters(measure or ()):  # these are signs
        scalars, multiplied = ({*own, "sigma_"} for own in (setting.scalars, setting.factors))
        setting = replace(setting, scalars=scalars, factors=multiplied)
    if "e" in setting.special and _has_an_edge(nodes):
        setting = replace(setting, variables={*setting.variables, "e"})
    has_events = any(p.text in ("exists", "forall", *OF_EVENTS) for p in walk(nodes))
    counted = counted_sets(nodes) if has_events and setting.opaque else set()
    has_total_means = measure is not None and are_total(nodes)
    has_other_norms = setting.euclidean is False or has_dual_norm(nodes)

    def once(choices: Choices) -> Term:
        reader = Reader(setting, choices, findings)
        reader.measure, reader.factors, reader.doubled = measure, factors, doubled
        reader.loose, reader.explicit, reader.unbound = loose, explicit, unbound
        reader.has_plain_mean, reader.has_other_norms = has_plain_mean, has_other_norms
        reader.prefixes, reader.counted = prefixes, counted
        reader.in_forms, reader.has_ones = in_forms(nodes), shows_ones(nodes)
        reader.has_total_means, reader.whole = has_total_means, nodes
        return check_limits(_finished(reader, check_limits(read(reader, nodes))))

    try:
        terms, doubts = every_reading(once)
    except RecursionError:
        raise Unread("the formula is nested too deeply to read") from None
    except Unread:
        raise
    except InputError as error:
        raise Unread(str(error)) from None
    return terms, [doubt.strip() for doubt in doubts]


def _has_an_edge(nodes: Nodes) -> bool:
    """Whether e is an argument or a subscript, as in w(e), and has no exponent."""
    arguments = (tex(own) for p in walk(nodes) for own in (p.sub or (), *p.parts[: p.text == "("]))
    return "e" in arguments and not any(p.text == "e" and p.sup for p in walk(nodes))


def _finished(reader: Reader, unsorted: Term) -> Term:
    """The term with its sorts. What its reading met goes to the findings."""
    findings = reader.findings
    if reader.notes:
        whole = Term("tuple", [unsorted, *(fact for _, fact in reader.notes)])
        term, *facts = with_sorts(reader, whole).args
        for (symbol, _), fact in zip(reader.notes, facts, strict=True):
            if fact.op == "tuple":
                findings.gradients[fact.args[0]] = fact
            else:
                findings.note(symbol, fact)
    else:
        term = with_sorts(reader, unsorted)
    if term.args and reader.remarks:
        findings.remarks.setdefault(term, set()).update(reader.remarks)
    if term.args and reader.hedges:
        findings.hedges.setdefault(term, set()).update(reader.hedges)
    return term


def _expanded(text: str, preamble: str) -> list[Token]:
    expander = Expander()
    expander.inputs.append(Source(preamble, "preamble"))
    while expander.next():
        if source := expander.source:
            source.prose()
    expander.inputs.append(Source(text))
    tokens = list(iter(expander.next, None))
    if expander.warnings:
        raise Unread(expander.warnings[0].message)
    while True:
        visible = [k for k, token in enumerate(tokens) if token.text not in (" ", r"\par")]
        ends = (tokens[visible[0]].text, tokens[visible[-1]].text) if len(visible) > 1 else None
        if ends not in _DELIMITERS:
            return tokens
        tokens = tokens[visible[0] + 1 : visible[-1]]


def _whole(reader: Reader, nodes: Nodes, takes_conditions: bool = False) -> Term:
    refuse_orders(nodes)
    parts = solid(nodes)
    is_logic = any(
        part.kind == "logic" or (part.kind == "text" and part.text.strip(", ") in _CONNECTIVES)
        for part in parts
    ) or (has_relation(parts) and any(part.text == "in" for part in parts))
    if is_logic and not any(part.kind in ("row", "gap") for part in nodes):
        return reader.formula(parts[:-1] if parts[-1].is_sign(",", ".") else nodes)
    layout = lay_out(nodes)
    if layout.hedges:
        raise Unread(f"the words '{layout.hedges[0]}' limit what it says")
    for statement in layout.statements:
        if statement.any_fault:
            raise Unread(statement.any_fault)
        if (statement.role == "condition" and not takes_conditions) or statement.link:
            raise Unread(f"it has a condition, {tex(statement.nodes)}, beside its relation")
    claims = [statement for statement in layout.statements if statement.role == "claim"]
    if not claims:
        raise Unread("there is no formula in it")
    conditions = [statement for statement in layout.statements if statement.role == "condition"]
    if len(claims) == 1 and not (claims[0].signs or conditions):
        return reader.expression(tuple(claims[0].nodes))
    for statement in claims:
        if not statement.signs:
            raise Unread(f"{tex(statement.nodes)} stands apart from the rest")
    steps = all_of(
        link for statement in claims for link in conjuncts(chain(reader, tuple(statement.nodes)))
    )
    given = [_condition(reader, said) for said in conditions if not _only_names(said)]
    return node("implies", all_of(given), steps) if given else steps


def _condition(reader: Reader, said: Statement) -> Term:
    if not said.signs:
        raise Unread(f"the condition {tex(said.nodes)} has no relation in it")
    if said.first_row < said.row:
        raise Unread(f"{tex(said.nodes)} runs on into the next row; put \\text{{for }} before it")
    return chain(reader, tuple(said.nodes), lists=True)


def _only_names(condition: Statement) -> bool:
    """As in "for all x, y", which limits nothing."""
    parts = solid(condition.nodes)
    return all(len(item) == 1 and item[0].kind == "letter" for item in by_commas(parts))


_CONNECTIVES = ("and", "or", "not")
