"""Read the formulas of the ``% symbounds`` comments."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symbounds.drafts.context.facts import read_condition
from symbounds.drafts.english.orderings import facts_of_ordering
from symbounds.drafts.reading.ranges import index_range, without_dots
from symbounds.drafts.reading.scan import Comment
from symbounds.errors import InputError
from symbounds.kernel.terms import Term, all_of, conjuncts, implies, node, var
from symbounds.syntax.inputs import to_formula
from symbounds.syntax.latex.read.context import Findings, Setting, is_opaque
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.grammar import Reader
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.names import entry
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, by_commas, letters, solid, tex
from symbounds.syntax.latex.read.source import Token, spelled


def _pieces(comment: Comment) -> tuple[list[Nodes], str]:
    """The formulas between dollar signs, and the text around them."""
    pieces: list[list[Token]] = [[]]
    for token in comment.tokens:
        if token.text in ("$", r"\(", r"\)"):
            pieces.append([])
        else:
            pieces[-1].append(token)
    if len(pieces) % 2 == 0:
        raise InputError("a $ has no partner")
    outside = " ".join(spelled(piece) for piece in pieces[::2])
    return [nest(piece) for piece in pieces[1::2]], outside


def _formulas(comment: Comment) -> list[Nodes]:
    formulas, outside = _pieces(comment)
    outside = re.sub(r"\ba\.s\.?|almost surely", " ", outside)  # as every assumption holds
    each = re.search(r"for( all| each| every)?\W*$", outside)
    if each and len(formulas) > 1 and tex(formulas[-1][:1]) in set("ijktn"):
        *formulas, span = formulas
        outside = outside[: each.start()]
        if len(solid(span)) > 1:  # a free index needs no range
            every = Node("logic", "forall", comment.token, spelling=r"\forall")
            formulas = [(*formula, every, *span) for formula in formulas]
    if not formulas:
        return [nest(comment.tokens)]
    if stray := re.sub(r"\band\b|[,;.]", " ", outside).strip():
        raise InputError(f"'{stray}' stands outside the dollar signs; list formulas alone")
    return formulas


def constants(comment: Comment) -> dict[Term, frozenset[str]]:
    """To assume 0 < \\pi < 1 is to take the letter for a variable; n \\ge e says no such thing."""
    alone = [found for found in map(letters, _pieces(comment)[0]) if found in ({"e"}, {"pi"})]
    return {var(name): frozenset({"real"}) for [name] in alone}


def assumptions(comment: Comment, setting: Setting, findings: Findings) -> list[Term]:
    if re.match(r"[a-z_]{3,}\(", comment.text) and not set(comment.text) & set("$\\"):
        return conjuncts(to_formula(comment.text.replace(";", " and "), "it")[0])
    stated: list[Term] = []
    formulas = _formulas(comment)
    plain = {name for nodes in formulas for name in _plain_letters(solid(nodes))}
    mentioned = plain.difference(setting.numbers).union(setting.mentioned)
    setting = replace(setting, numbers=plain.union(setting.numbers), mentioned=mentioned)
    for whole in formulas:
        stated += _of_an_ordering(whole, setting, findings)
        nodes, span = index_range(whole, setting, findings)
        for piece in _statements(nodes):
            found, doubts = readings(Reader.formula, piece, setting, findings)
            if len(found) > 1:
                raise InputError(f"{doubts[0]}; add brackets or a \\cdot")
            if any(part.sub for part in piece if part.text in ("Ebb", "Pbb", "Pr")):
                raise InputError("write E and P without a subscript in an assumption")
            stated += [
                node("forall", part, *span) if span and span[0] in part.free else part
                for part in conjuncts(found[0])
            ]
            if not found[0].free:  # as x \in \mathbb{R}, which only declares
                stated += _mentions(piece, setting, findings)
    return stated


def _of_an_ordering(nodes: Nodes, setting: Setting, findings: Findings) -> Iterator[Term]:
    r"""What a_1 \ge \dots \ge a_n says of the entries that it leaves out."""
    for said in (fact for fact in facts_of_ordering(nodes) if fact.nodes):
        term, span = (
            readings(read_condition, each.nodes, setting, findings)[0][0]
            for each in (said, *said.guards)
        )
        limits = conjuncts(span)
        low, high = limits[0].args[0], limits[-1].args[1]
        term = implies(all_of(limits[1:-1]), term)
        for index in sorted(said.general):
            term = node("forall", term, var(index), low, high)
        yield term


def _plain_letters(nodes: Nodes) -> list[str]:
    """The letters that are surely numbers: no bracket follows them."""
    return [
        part.text
        for part, following in zip(nodes, (*nodes[1:], None), strict=False)
        if part.kind == "letter" and not (following and following.kind == "bracket")
    ]


def _mentions(nodes: Nodes, setting: Setting, findings: Findings) -> list[Term]:
    end = next((k for k, part in enumerate(nodes) if part.text == "in"), 0)
    terms = [
        readings(Reader.expression, item, setting, findings)[0][0]
        for item in (by_commas(nodes[:end]) if end else ())
    ]
    return [Term("eq", (term, term)) for term in terms]


def _statements(nodes: Nodes) -> list[Nodes]:
    if any(part.kind in ("logic", "text") or part.is_sign(r"\vee") for part in nodes):
        return [nodes]
    found = [tuple(statement.nodes) for statement in lay_out(nodes).statements]
    return found or [nodes]


def symbols(comment: Comment, findings: Findings) -> list[Term]:
    symbols = []
    formulas = _formulas(comment)
    if comment.kind != "integer":  # to say these of further entries proves nothing more
        formulas = [without_dots(nodes)[0] for nodes in formulas]
    for item in (solid(item) for nodes in formulas for item in by_commas(nodes)):
        if not item:
            continue
        names = frozenset(letters(item) if len(item) == 1 and item[0].kind == "letter" else ())
        setting = Setting(opaque=True, numbers=names, variables=names)
        found = readings(Reader.expression, item, setting, findings)[0]
        head = entry(found[0])[0]
        if head.op != "var" or (len(item) > 1 and not is_opaque(head.value)):
            raise Unread(f"{tex(item)} is not a symbol")
        symbols.append(found[0])
    return symbols
