"""Cut a display into its statements: chains, their side conditions, and remarks.

Only spaces, punctuation, labels, arrows and words of prose stay outside every statement. A term
that has no relation of its own marks the statement beside it, which is then not read.
"""

import re
from dataclasses import replace
from itertools import takewhile

from symbounds.syntax.latex.read.nodes import (
    SPACES,
    Node,
    Nodes,
    solid,
    split,
    tex,
)
from symbounds.syntax.latex.read.probability import needs_argument
from symbounds.syntax.latex.read.statements import (
    LABEL,
    Layout,
    Statement,
    account_for_loose_terms,
    find_bare_conditions,
    ungrouped,
    with_connectives,
    without_dots,
    without_objective,
)
from symbounds.syntax.latex.read.vocabulary import TEXTS

_CONDITION = re.compile(
    r"\b(for|forall|if|when|whenever|where|with|provided|given|unless|assuming|such that|s\.t"
    r"|subject to|as long as|on|under|in case)\b"
)
_REASON = re.compile(r"\b(since|because|as|by|using|from|recall|due to)\b")
_FOLLOWS = re.compile(r"\b(so|hence|thus|therefore|then|implies|i\.e|that is|gives|yields)\b")
_HEDGE = re.compile(
    r"\b(probability|w\.?h?\.?p|large|small|eventually|enough|some|exists?|infinitely|event|unless"
    r"|or|otherwise|only|not|iff|up to|false|fails)\b"
)
_HARMLESS = re.compile(r"(\W|\b(for|all|any|every|each|and|if|when|whenever|where|with|provided"
                       r"|that|given|assuming|such|as long as|a\.s|almost surely)\b)*")  # fmt: skip
_JOINS = re.compile(r"\W*([(\[]|and\b|or\b|a\.s|almost|w\.|$)")
_SENTENCE = re.compile(r"\(?(since|because|using|by(?=[A-Za-z]{3}|\\text))")
_ARITHMETIC = re.compile(r"\b(mod|modulo|plus|minus|times|divided|multiplied|squared)\b")
_MODULO = re.compile(r"(\W|\\text|\\mathrm)*mod(ulo)?\b")
_PROSE = re.compile(r"[a-z]\.?[a-z]|^[\s,.;:()]*$")
_INTRODUCES = re.compile(r"([:,.)\]]|\b(that|have|get|obtain|let|and|also|now|so|then|hence))\s*$")
_NAMES_A_RULE = re.compile(r"^ *by\b|inequality|lemma|theorem|definition", re.I)
_CONTINUING = ("+", "-", "*", "/", r"\wedge", r"\vee", r"\pm")


def lay_out(nodes: Nodes, environment: str = "") -> Layout:
    cutter = _Cutter(environment.rstrip("*"))
    parts = solid(nodes)
    is_array = bool(parts) and parts[0].kind == "environment" and parts[0].text == "array"
    if is_array and all(part.is_sign(",", ".") for part in parts[1:]):
        cutter, nodes = _Cutter("eqnarray"), parts[0].inside
    if (constraints := without_objective(nodes)) is not None:
        nodes = constraints
        cutter.layout.hedges.append("subject to")
    rows = split(without_dots(ungrouped(nodes)), lambda part: part.kind == "row")
    for k, (row, following) in enumerate(zip(rows, [*rows[1:], ()], strict=True)):
        if not (tex(row) == r"\dots" and _stands_for_rows(rows[k - 1] if k else (), following)):
            cutter.row(with_connectives(_with_phrases(row, is_first=not k)))
    statements = cutter.layout.statements
    leads = parts and parts[0].kind in ("logic", "text") and len(statements) > 1
    if leads and all(statement.role == "condition" for statement in statements):
        statements[-1].role = "claim"
    for statement in statements:
        while statement.nodes and statement.nodes[-1].kind in ("thin", "gap"):
            statement.nodes.pop()
    find_bare_conditions(statements)
    account_for_loose_terms(statements)
    return cutter.layout


def _stands_for_rows(before: Nodes, after: Nodes) -> bool:
    """Whether dots between these rows leave out whole formulas, or links like the next."""
    if not _continues(after):
        return any(part.kind == "relation" for part in after)
    signs = [part.text for part in before if part.kind == "relation"]
    return signs[-1:] == [solid(after)[0].text] and signs[-1] in ("le", "lt", "ge", "gt", "eq")


def _with_phrases(row: Nodes, is_first: bool) -> Nodes:
    """Words that have a sign on both sides, or end a row after one, name a quantity."""
    result = list(row)
    places = [k for k, part in enumerate(row) if part.kind not in SPACES]
    for before, k, after in zip([None, *places], places, [*places[1:], None], strict=False):
        part, said = row[k], row[k].text.lower()
        is_cued = any(cue.search(said) for cue in (_CONDITION, _REASON, _FOLLOWS, _HEDGE))
        is_side = part.token.text == r"\eqref" and before is not None  # it stands for its formula
        if part.kind != "text" or any(part.parts) or is_cued:
            continue
        if not (is_side or part.token.text in TEXTS):
            continue
        starts = is_first and said[0].isalpha() if before is None else _continues((row[before],))
        ends = after is None or _continues((row[after],)) or row[after].is_sign(",", ".")
        is_worded = is_side or _PROSE.search(said)
        is_near = before is None or all(p.kind != "gap" for p in row[before:k])
        if starts and ends and is_near and (before, after) != (None, None) and is_worded:
            result[k] = Node("command", r"\text", part.token, ((replace(part, kind="unknown"),),))
    return tuple(result)


def _is_a_comment(nodes: Nodes) -> bool:
    """Whether it has several words that set no condition, and no relation."""
    said = " ".join(part.text for part in nodes if part.kind == "text").lower()
    is_hedged = _HEDGE.search(said.replace("only over", "over"))
    is_limited = _CONDITION.search(said) or _ARITHMETIC.search(said) or is_hedged
    is_phrase = " " in said.strip() or said.endswith(":")
    return is_phrase and not is_limited and all(p.kind != "relation" for p in nodes)


def _is_no_range(nodes: Nodes) -> bool:
    """Whether more than symbols stands before the first relation."""
    items = split(split(nodes, lambda part: part.kind == "relation")[0], lambda p: p.is_sign(","))
    return any(len(item) > 1 and not item[0].is_sign(r"\dots") for item in items[:1])


def _continues(nodes: Nodes) -> bool:
    parts = solid(nodes)
    return bool(parts) and (parts[0].kind == "relation" or parts[0].is_sign(*_CONTINUING))


def _is_complete(statement: Statement) -> bool:
    parts = solid(statement.nodes[-20:])
    if not parts or needs_argument(parts[-1]):
        return False
    return parts[-1].ends_operand or parts[-1].kind == "bar"


def _may_be_a_term(prose: Node, said: str) -> bool:
    """Whether text in a formula does arithmetic, or has signs and no words."""
    if prose.token.text not in TEXTS or LABEL.fullmatch(prose.text):
        return False
    is_loose = any(all(part.kind != "relation" for part in formula) for formula in prose.parts)
    return bool(_ARITHMETIC.search(said)) or not _PROSE.search(said + "0" * is_loose)


def _may_start_a_term(said: str, rest: Nodes) -> bool:
    """Whether words may belong to the formula that they touch, as in "twice x"."""
    following = solid(rest)
    if not following or following[0].kind == "relation" or following[0].is_sign(",", ":", "."):
        return False
    is_apart = any(part.kind == "gap" for part in rest[:2])
    return not (is_apart or _opens_with_cue(said) or _INTRODUCES.search(said))


def _opens_with_cue(said: str) -> bool:
    start = re.sub(r"^\W*(holds?|uniformly|only|which)\s+", "", said).lstrip(" ,;")
    return any(cue.match(start) for cue in (_CONDITION, _REASON, _FOLLOWS, _JOINS))


class _Cutter:
    def __init__(self, environment: str) -> None:
        self.environment = environment
        self.layout = Layout()
        self.claims: dict[int, Statement] = {}  # the latest of each column
        self.current: Statement | None = None
        self.is_spoken = self.is_listed = self.is_unexplained = False
        self.role, self.link, self.column, self.row_number = "claim", "", 0, 0
        self.doubt = ""  # about the words that the next statement starts right after

    def row(self, nodes: Nodes) -> None:
        self.row_number += 1
        cells = split(nodes, lambda part: part.kind == "tab")
        width = len(cells) if self.environment.endswith("eqnarray") else 2
        self.role, self.column, self.doubt = "claim", 0, ""
        started = False
        for column, start in enumerate(range(0, len(cells), width)):
            pair = cells[start : start + width]
            content = sum(pair, ())
            if not solid(content):
                continue
            own = self.claims.get(column)
            is_new = not _continues(content) or (solid(pair[0]) and _continues(sum(pair[1:], ())))
            if not started or (own and _continues(content) and not solid(pair[0])):
                self.column = column if own or not _continues(content) else 0
                self.resume(content, bool(solid(pair[0])) and len(pair) > 1)
            elif is_new and (self.current is None or _is_complete(self.current)):
                self.current, self.column = None, column
            started = True
            self.cell(content)
            if self.current and solid(pair[0]) and len(pair) > 1:
                self.current.aligned = True

    def resume(self, content: Nodes, is_left_of_mark: bool) -> None:
        """At the start of a row: go on with the chain above, or begin a statement."""
        above, first = self.claims.get(self.column), solid(content)[0]
        was_open, self.current = self.current is not None, None
        if above is None:
            return
        has_sign = any(part.kind == "relation" for part in content)
        if first.kind == "relation" or not _is_complete(above):
            self.current = above
        elif first.is_sign("-") and has_sign and above.signs:
            indented = any(part.kind == "gap" for part in content[: content.index(first)])
            if is_left_of_mark or (above.is_closed and not indented):
                return
            if above.aligned or indented or self.environment == "multline":
                self.current = above
            else:
                above.fault = "a row that starts with a minus may continue the row before it"
                self.start(first).fault = above.fault
        elif _continues(content):
            self.current = above
        elif was_open and first.starts_operand and not (has_sign and above.signs):
            if not above.signs and self.environment == "gather":
                return
            self.current = above
            if self.environment != "multline" and not first.is_bracket("(", "[", r"\{"):
                above.cut("a row starts with neither a relation nor an operator")

    def start(self, first: Node) -> Statement:
        self.current = Statement(role=self.role, link=self.link, is_spoken=self.is_spoken)
        self.current.first_row, self.current.in_column = self.row_number, self.column > 0
        self.current.is_listed = self.is_listed
        claim = self.claims.get(self.column) or self.claims.get(0)
        if claim and not (claim.is_closed and claim.row < self.row_number):
            self.current.follows = claim, len(claim.signs)
        self.layout.statements.append(self.current)
        self.current.fault = self.doubt if self.role == "claim" else ""
        self.link, self.is_listed, self.doubt = "", False, ""
        if self.role == "claim":
            self.claims[self.column] = self.current
        return self.current

    def cell(self, nodes: Nodes) -> None:
        at = 0
        while at < len(nodes):
            part, rest = nodes[at], nodes[at + 1 : at + 40]
            at += 1
            if part.kind == "text" or (part.kind == "word" and self.is_remark(part, rest)):
                self.words(part, rest)
            elif part.kind == "logic":
                self.logic(part)
            elif part.is_bracket("(", "[") and self.is_aside(part, rest):
                self.aside(part)
            elif part.is_sign(",", ";", ".", ":") and not self.is_in_number(part, rest):
                self.punctuation(part, rest)
            elif part.kind == "gap":
                self.gap(nodes[at : at + 200])
            elif self.current or part.kind != "thin":
                self.add(part)

    def gap(self, rest: Nodes) -> None:
        statement = self.current
        if not (statement and _is_complete(statement)):
            return
        if not _continues(rest):
            self.current = None
        elif statement.signs and statement.row == self.row_number and solid(rest)[0].is_sign("-"):
            term = split(rest, lambda part: part.kind == "text" or part.is_sign(",", ";"))[0]
            if any(part.kind == "relation" for part in term):
                statement.fault = "a minus after a wide space may start another relation"

    def add(self, part: Node) -> None:
        if self.current is None and part.kind == "relation" and not self.link:
            above = self.claims.get(self.column)
            self.current = above if above and above.row == self.row_number else None
            self.role = "claim" if self.is_unexplained else self.role  # the words were a side
        self.is_unexplained = False
        statement = self.current or self.start(part)
        claim = self.claims.get(self.column) or self.claims.get(0)
        is_stray = not statement.nodes and part.is_sign(*_CONTINUING) and not part.is_sign("-")
        if is_stray and claim and not (self.role == "reason" and part.is_sign(r"\pm")):
            claim.cut(f"the terms from {tex([part])} on stand apart from their relation")
        if part.kind == "relation" and not statement.signs:
            self.check_left_side(statement)
        statement.nodes.append(part)
        statement.signs += [part] if part.kind == "relation" else []
        statement.row, statement.is_closed = self.row_number, False

    def check_left_side(self, statement: Statement) -> None:
        """A term that ends a row, and has its relation on the next, may end the claim above."""
        if not statement.follows or statement.first_row == self.row_number:
            return
        claim, side = statement.follows
        is_beside = claim.row == statement.first_row or statement.nodes[0].is_bracket("(", "[")
        is_own = statement.link or statement.in_column or statement.role != "claim"
        if claim.signs and is_beside and not is_own:
            fault = f"{tex(statement.nodes)} may belong to the relation before it or after it"
            claim.cut_sides[side] = statement.cut_sides[0] = fault

    def interrupt(self, fault: str) -> None:
        if claim := self.claims.get(self.column) or self.claims.get(0):
            claim.fault = fault

    def is_in_number(self, mark: Node, rest: Nodes) -> bool:
        digits = len(re.match("d*", "".join(part.kind[0] for part in rest[:4])).group())  # type: ignore[union-attr]
        after_digit = bool(self.current and self.current.nodes[-1].kind == "digit")
        return (mark.text == "." and digits > 0) or (
            mark.text == "," and after_digit and digits == 3
        )

    def punctuation(self, mark: Node, rest: Nodes) -> None:
        following = solid(rest)
        statement = self.current
        is_list = following and mark.text == "," and rest[0].kind not in ("gap", "thin")
        if statement and is_list and not statement.signs and following[0].kind != "text":
            if statement.role == "condition" and not self.claims and _is_no_range(following):
                self.current, self.role = None, "claim"  # as in: for all x, |f(x)| < 1
                return
            statement.nodes.append(mark)  # as in x, y > 0
            return
        counted = takewhile(lambda part: part.kind == "digit" or part.is_sign(","), following)
        ahead = following[: max(3, len([*counted]) + 1)]
        listed = statement and any(p.is_sign(r"\dots") for p in (*statement.nodes[-1:], *ahead))
        if statement and mark.text == "," and listed:
            statement.nodes.append(mark)  # as in i = 1, \dots, n
            statement.role = "condition" if len(statement.signs) < 2 else statement.role
            return
        self.current = None
        if claim := self.claims.get(self.column):
            claim.is_closed = True
        if self.role != "claim" and not self.claims:
            ends = mark.text == ":" or not following or any(p.kind == "gap" for p in rest[:2])
            ends |= bool(following) and _is_no_range(following) and following[0].kind != "logic"
            self.role = "claim" if ends else self.role

    def is_remark(self, word: Node, rest: Nodes) -> bool:
        """A lone upright word after a wide space is a remark; elsewhere it is a name."""
        following = solid(rest)
        return self.current is None and not following and bool(self.claims) and not word.has_scripts

    def is_aside(self, bracket: Node, rest: Nodes) -> bool:
        inside = solid(bracket.inside)
        is_phrase = (
            len(inside) == 1 and inside[0].kind == "text" and _NAMES_A_RULE.search(inside[0].text)
        )
        if bracket.has_scripts or (_continues(rest) and not (is_phrase and self.current is None)):
            return False
        spoken = bool(inside) and (
            inside[0].kind in ("text", "logic") or bool(_SENTENCE.match(tex(inside)))
        )
        if self.current is not None:
            # Where it touches the formula it may be an argument, as in P(\exists i : X_i > 1).
            is_word = len(inside) == 1 and inside[0].kind == "word" and not solid(rest)[1:]
            is_apart = self.current.nodes[-1].kind == "thin" or self.current.row < self.row_number
            is_reason = (
                spoken and inside[0].kind == "text" and _REASON.match(inside[0].text.lower())
            )
            is_aside = is_reason or (is_apart and (spoken or is_word))
            return bool(is_aside) and _is_complete(self.current)
        return (bool(self.claims) and not solid(rest)[:1]) or spoken

    def aside(self, bracket: Node) -> None:
        self.current = None
        inside = solid(bracket.inside)
        if LABEL.fullmatch(tex([bracket])):
            return
        if self.column and _is_a_comment(inside):
            return
        if _SENTENCE.match(tex(inside)):
            self.layout.hedges.append(tex([bracket]))
            return
        if _MODULO.match(tex(inside)):
            self.interrupt(f"{tex([bracket])} may change the relation before it")
        outer, self.role = self.role, "reason"
        if inside and inside[0].kind not in ("text", "logic", "word"):
            self.role = outer
            if not any(part.kind == "relation" for part in inside):
                self.add(bracket)
                return
            self.role = "reason" if self.column else "condition"
        self.cell(bracket.inside)
        self.role, self.current = outer, None

    def words(self, prose: Node, rest: Nodes) -> None:
        text, formulas = prose.text, prose.parts
        statement, self.current = self.current, None
        if statement and not _is_complete(statement):
            statement.cut(f"the words '{text}' stand where a term should")
        said = re.sub(r"\$[^$]*\$", " ", text.lower())
        condition, reason = _CONDITION.search(said), _REASON.search(said)
        cued = condition or reason or _FOLLOWS.search(said) or _JOINS.match(said)
        doubt = f"the words '{text}' may be a remark or a factor"
        if statement and _is_complete(statement) and not statement.fault and (
            (statement.role == "claim" and not _opens_with_cue(said)) or _may_be_a_term(prose, said)
        ):  # fmt: skip
            statement.fault = doubt
        elif _MODULO.match(said) or _ARITHMETIC.match(said):
            self.interrupt(doubt)
        self.doubt = doubt if _may_start_a_term(said, rest) else ""
        if reason and not (condition and condition.start() <= reason.start()):
            self.role = "reason"
        elif condition:
            before = self.layout.statements[-3:]
            roles = [part.role for part in before]
            if roles == ["claim", "condition", "condition"] and condition[0] in (
                "if",
                "for",
                "when",
            ):
                before[-1].role = "claim"  # the second of two cases
            self.role = "condition"
        elif _FOLLOWS.search(said):
            self.role, self.link, self.is_spoken = "claim", "implies", True
        elif said.strip(" ,") not in ("and", "or"):
            self.role = "reason"
        self.is_unexplained = not cued
        self.is_listed = said.strip(" ,") == "and"
        limited = self.role == "condition" and not _HARMLESS.fullmatch(said)
        if limited or (_HEDGE.search(said) and not reason):
            self.layout.hedges.append(text)
            self.role = "reason" if self.role == "condition" else self.role
        statements = self.layout.statements
        leads = not cued and not (statements and statements[-1].row == self.row_number)
        if self.role == "reason" and (leads or not (self.claims or condition)):
            self.role = "claim"  # as after "Case 1:" or "By Jensen,"
        outer = self.role
        for formula in formulas:
            self.role = "reason" if outer == "claim" else outer
            self.cell(formula)
            self.current = None
        self.role = outer
        if formulas and not self.claims:
            self.role = "claim"

    def logic(self, sign: Node) -> None:
        self.current = None
        if sign.text in ("forall", "exists"):
            self.role = "condition"
            if sign.text == "exists":
                self.layout.hedges.append(sign.spelling)
        else:
            self.role, self.link, self.is_spoken = "claim", sign.text, False
