"""Cases that are proofs. One is written out as a program, and that program is what is run.

    proof(statement, [hypotheses], [(abbreviation, meaning)], [lines], [changes])
    alone(chain(...), [(abbreviation, meaning)])

A line is ``have(claim, [each], [assume], [hints])`` or ``chain(start, [each], [assume], [rows])``.
A hint is ``lemma(statement, [hypotheses], [(name, value)])``, or ``earlier([(name, value)])`` for
the line before. A change is ``without(k)``, ``swapped(k, hypothesis)`` or ``restated(statement)``.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import symbounds as sb
from tests.fuzz.claims import confirm, declarations, texts
from tests.fuzz.grammar import Writer
from tests.fuzz.oracle import Fault, Statement
from tests.fuzz.syntax import Node, node, parse, written_out

_METHODS = {"<=": "le", "<": "lt", "==": "eq", ">=": "ge", ">": "gt"}
_SIGNS = {method: sign for sign, method in _METHODS.items()}
_NONE, _BETA = Node("list"), Node("beta")
# Results to apply. PAIR1 and PAIR2 become the sides of a law; in a lambda, they use its index.
_LEMMAS = (
    "lemma(x/y <= x, [x >= 0, y >= 1], [(x, $v), (y, $v)])"
    " ; lemma(exp(x) <= exp(y), [x <= y], [(x, PAIR1), (y, PAIR2)])"
    " ; lemma(x*y >= 0, [x >= 0], [(x, $l**2), (y, $v)])"
    " ; lemma(n**2 >= n, [], [(n, $v)]) ; lemma(x + y >= y, [x > 0], [(x, y), (y, x)])",
    "lemma(g(x) == g(y), [x == y], [(g, Lambda($w, u)), (x, PAIR1), (y, PAIR2)])"
    " ; lemma(g(a) == g(b), [a == b],"
    " [(g, Lambda($v + s[$k], s)), (a, Lambda(PAIR1, i)), (b, Lambda(PAIR2, i))])"
    " ; lemma(g(a) == g(b), [a == b],"
    " [(g, Lambda($v + s[$c], s)), (a, Lambda(PAIR1, i)), (b, Lambda(PAIR2, i))])"
    " ; lemma(Sum(a[j], (j, 1, n)) <= Sum(b[j], (j, 1, n)), [a[i] <= b[i]],"
    " [(a, Lambda(PAIR1, i)), (b, Lambda(PAIR2, i)), (n, $n)])"
    " ; lemma(h(x) <= 1, [ForAll(h(z) <= 1, z)], [(h, Lambda(min($w, 1), u)), (x, $v)])",
    "lemma(E[x*X] == x*E[X], [], [(x, $v), (X, $r)])"
    " ; lemma(E[X*Y] == E[X]*E[Y], [independent(X, Y)], [(X, $r), (Y, $r)])"
    " ; lemma(E[X] <= E[Y], [X <= Y], [(X, PAIR1 + X), (Y, PAIR2 + X)])"
    " ; lemma(E[h(X)] == E[h(Y)], [same_law(X, Y)], [(h, Lambda($w, u))])",
)
_STEPS = "END + $d ; END - $d ; END + $l**2 ; END + $l ; abs(END) ; max(END, $l) ; $c*END ; END"
_CHOICES = (
    "0 < beta <= $l ; $c <= beta <= t ; 0 < beta < 1 ; beta >= $c ; x <= beta <= y ; t < beta"
)


def _some(writer: Writer, chance: float, template: str) -> Node:
    wanted = writer.draw.random() < chance
    return node("list", writer.term(writer.pick([template]), 0)) if wanted else _NONE


def _draw_chain(writer: Writer, each: Node, assume: Node) -> Node:
    draw = writer.draw
    first = writer.relation(wraps=0) if draw.random() < 0.5 else writer.term("$A == $A", 0)
    if first.op not in ("<=", "<", "=="):
        first = node("<=", *first.args[::-1])
    start, end = first.args
    steps = [node(_METHODS[first.op], end)] if start != end else []
    for _ in range(draw.randint(1, 2)):
        end = writer.term(writer.pick([_STEPS]), 0).swap({Node("END"): draw.choice([start, end])})
        steps.append(node(draw.choice(["le", "le", "le", "lt"]), end))
    if draw.random() < 0.5:
        end = draw.choice([end, start])
        moved = writer.term(writer.pick(["END + beta ; END + beta*$l ; END + beta + 1/beta"]), 0)
        allowed = writer.term(writer.pick([_CHOICES]), 0)
        edges = [side for part in allowed.walk() if _BETA in part.args for side in part.args]
        value = draw.choice([*(edge for edge in edges if edge != _BETA), writer.term("$v")])
        steps = [*steps[: draw.choice([0, 3])], node("le", moved.swap({Node("END"): end}))]
        steps.append(node(draw.choice(["choose", "choose", "optimal"]), value))
        assume = node("list", *assume.args, allowed)
    return node("chain", start, each, assume, node("list", *steps))


def _draw_use(writer: Writer) -> Node:
    template = writer.pick(_LEMMAS)
    law = writer.entrywise() if "Lambda(PAIR" in template else writer.relation(wraps=0)
    lemma = writer.term(template).swap({Node("PAIR1"): law.args[0], Node("PAIR2"): law.args[1]})
    values = {value.args[0]: value.args[1] for value in lemma.args[2].args}
    return node("have", written_out(lemma.args[0].swap(values)), _NONE, _NONE, node("list", lemma))


def _draw_line(writer: Writer, before: Sequence[Node]) -> Node:
    luck = writer.draw.random()
    if before and luck < 0.2:
        return writer.draw.choice(before)
    if before and luck < 0.35 and before[-1].op == "have":  # the line before, out of its frame
        claim, each = before[-1].args[:2]
        place = writer.term("$l" if not writer.language else "$k")
        at = node("list", *(node("tuple", Node("k"), place) for _ in each.args))
        hints = node("list", node("earlier", at))
        return node("have", claim.swap({Node("k"): place}), _NONE, _NONE, hints)
    if luck > 0.85:
        return _draw_use(writer)
    each = _some(writer, 0.25 * bool(writer.language), "(k, 1, n) ; (k, 0, m) ; (k, 1, 2)")
    assume = _some(writer, 0.25, "$b")
    if luck < 0.55:
        return _draw_chain(writer, each, assume)
    claim = writer.term("$b") if luck < 0.65 else writer.relation(wraps=0)
    return node(
        "have", claim.swap({Node("t"): Node("k")} if each.args else {}), each, assume, _NONE
    )


def _seems_true(line: Node) -> bool:
    try:
        claims = [*_links(line), _conclusion(line)]
        return all(Statement(claim, line.args[2].args).confirm_true() for claim in claims)
    except Fault:
        return False


def _mostly_true(writer: Writer, draw: Callable[[], Node]) -> Node:
    """Lines drawn blindly would seldom make a proof."""
    line = draw()
    for _ in range(writer.draw.choice([0, 8, 8])):
        if _seems_true(line):
            break
        line = draw()
    return line


def _abbreviated(writer: Writer, case: Node) -> tuple[Node, Node]:
    """Some cases call an abbreviation where they had the name y."""
    if writer.draw.random() > 0.2 or any(part.op == "lemma" for part in case.walk()):
        return case, _NONE
    meaning = node("+", writer.term("$w").swap({Node("y"): Node("x")}), Node("u"))
    call = writer.term(writer.pick(["L(x) ; L(t) ; L($c)", "", "L(X)"]))
    hypotheses = {part: part for part in case.walk() if part.op == "list" and _is_frame(part)}
    changed = case.swap({Node("y"): call, **hypotheses})
    return changed, node("list", node("tuple", parse("L(u)"), meaning))


def _is_frame(parts: Node) -> bool:
    return all(part.op in (*_METHODS, "!=", "and", "tuple") for part in parts.args)


def draw_alone(writer: Writer) -> Node:
    chain = _mostly_true(writer, lambda: _draw_chain(writer, _NONE, _NONE))
    start, each, assume, steps = chain.args
    assume = node("list", *assume.args, *writer.hypotheses(chain, "$b").args)
    return node("alone", *_abbreviated(writer, node("chain", start, each, assume, steps)))


def draw_proof(writer: Writer) -> Node:
    draw, lines = writer.draw, list[Node]()
    for _ in range(draw.randint(1, 4)):
        lines.append(_mostly_true(writer, lambda: _draw_line(writer, lines)))
    if draw.random() < 0.2:
        draw.shuffle(lines)
    body, definitions = _abbreviated(writer, node("list", *lines))
    statement = _conclusion(draw.choice([body.args[-1], *body.args])).swap({Node("k"): Node("n")})
    hypotheses = writer.hypotheses(statement)
    changes = [node("restated", writer.slipped(statement))]
    for k, hypothesis in enumerate(hypotheses.args):
        changes.append(node("without", Node(f"h{k}")))
        changes.append(node("swapped", Node(f"h{k}"), writer.hypotheses(hypothesis)))
    changes = draw.sample(changes, draw.choice([0, 0, 1]))
    return node("proof", statement, hypotheses, definitions, body, node("list", *changes))


def draw_use(writer: Writer) -> Node:
    line = _draw_use(writer)
    hypotheses = writer.hypotheses(line.args[0])
    return node("proof", line.args[0], hypotheses, _NONE, node("list", line), _NONE)


def _links(line: Node) -> list[Node]:
    """What each step says, up to a choice."""
    if line.op == "have":
        return [line.args[0]]
    steps = [step for step in line.args[3].args if step.op in _SIGNS]
    ends = [line.args[0], *(step.args[0] for step in steps)]
    return [node(_SIGNS[step.op], *ends[k : k + 2]) for k, step in enumerate(steps)]


def _conclusion(line: Node) -> Node:
    links = _links(line)
    if line.op == "have":
        return links[0]
    sign = next(s for s in ("<", "<=", "==") if any(link.op == s for link in links))
    ends, last = node(sign, links[0].args[0], links[-1].args[1]), line.args[3].args[-1]
    return ends if last.op in _SIGNS else ends.swap({_BETA: last.args[0]})


def _call(function: str, *args: object, **options: object) -> str:
    """Text is quoted, but for a hint, which is a program already."""
    named = [f"{k}={v if k == 'by' else repr(v)}" for k, v in options.items() if v]
    return f"{function}({', '.join([*map(repr, args), *named])})"


def _pairs(pairs: Node) -> dict[str, str]:
    return {str(pair.args[0]): str(pair.args[1]) for pair in pairs.args}


def _hint(hint: Node, position: int) -> str:
    if hint.op == "earlier":
        return _call(f"lines[{position - 1}].at", **_pairs(hint.args[0])) if position else "()"
    statement, hypotheses, values = hint.args
    names = declarations(node("list", statement, hypotheses))
    lemma = _call("sb.Result", "lemma", str(statement), hypotheses=texts(hypotheses), **names)
    return _call(f"{lemma}.at", **_pairs(values))


def _steps(chain: Node) -> str:
    return "".join(
        _call(f".{step.op}", str(step.args[0]))
        if step.op in _SIGNS
        else _call(".choose", beta=str(step.args[0]), optimal=step.op == "optimal")
        for step in chain.args[3].args
    )


def _program(case: Node) -> Iterator[str]:
    names = declarations(case)
    if case.op == "alone":
        chain, definitions = case.args
        options = {"assume": texts(chain.args[2]), "define": _pairs(definitions), **names}
        yield f"lines = [{_call('sb.Chain', str(chain.args[0]), **options)}{_steps(chain)}]"
        yield "checked = [lines[0].check(timeout=seconds)]"
        return
    statement, hypotheses, definitions, lines, changes = case.args
    named = {f"h{k}": text for k, text in enumerate(texts(hypotheses))}
    yield "r = " + _call(
        "sb.Result", "r", str(statement), hypotheses=named, define=_pairs(definitions), **names
    )
    yield "lines = []"
    for position, line in enumerate(lines.args):
        first, each, assume, rest = line.args
        by = "".join(_hint(hint, position) for hint in rest.args if line.op == "have")
        opened = _call(f"r.{line.op}", str(first), each=texts(each), assume=texts(assume), by=by)
        yield f"lines.append({opened}{_steps(line) if line.op == 'chain' else ''})"
    yield "checked = [r.check(timeout=seconds)]"
    for change in changes.args:
        name = str(change.args[0])
        if change.op == "without":
            yield f"checked.append(r.check(without={name!r}, timeout=seconds))"
            continue
        new = {"statement": name} if change.op == "restated" else {}
        swapped = {name: texts(change.args[1])} if change.op == "swapped" else {}
        variant = _call("r.variant", "v", without=list(swapped), hypotheses=swapped, **new)
        yield f"checked.append({variant}.check(timeout=seconds))"


def show(case: Node) -> str:
    statuses = "print([c.status for c in checked], [line.status for line in lines])"
    return "\n".join(["seconds = 10", *_program(case), statuses])


def run(case: Node, seconds: float) -> str:
    made: dict[str, Any] = {"sb": sb, "seconds": seconds}
    exec("\n".join(_program(case)), made)
    if case.op == "alone":
        chain, definitions = case.args
        start, each, assume, steps = chain.args
        judge = _Judge(case, definitions, assume.args, seconds)
        is_settled = judge.line(node("chain", start, each, _NONE, steps), made["checked"][0])
        return str(made["checked"][0].status) if is_settled else ""
    statement, hypotheses, definitions, lines, changes = case.args
    judge = _Judge(case, definitions, hypotheses.args, seconds)
    compared = [judge.line(a, b.check()) for a, b in zip(lines.args, made["lines"], strict=True)]
    is_settled = judge.result(statement, made["checked"][0])
    for change, checked in zip(changes.args, made["checked"][1:], strict=True):
        kept = [h for k, h in enumerate(hypotheses.args) if Node(f"h{k}") != change.args[0]]
        kept += change.args[1].args if change.op == "swapped" else ()
        claim = change.args[0] if change.op == "restated" else statement
        _Judge(case, definitions, kept, seconds).result(claim, checked)
    return str(made["checked"][0].status) if is_settled else "some lines" * any(compared)


class _Judge:
    def __init__(self, case: Node, definitions: Node, hypotheses: Sequence[Node], seconds: float):
        self.case, self.hypotheses, self.seconds = case, hypotheses, seconds
        self.meanings = [pair.args[1] for pair in definitions.args]

    def expanded(self, term: Node) -> Node:
        """The argument of an abbreviation is held fixed under an expectation, as that of Let is."""
        args = tuple(map(self.expanded, term.args))
        if term.op == "call" and args[0].op == "L" and self.meanings:
            return node("Let", self.meanings[0], node("tuple", Node("u"), args[1]))
        return Node(term.op, args)

    def statement(self, claim: Node, more: Sequence[Node] = ()) -> Statement:
        facts = [self.expanded(h) for h in (*self.hypotheses, *more)]
        return Statement(self.expanded(claim), facts, context=self.expanded(self.case))

    def result(self, claim: Node, checked: Any) -> bool:
        witness = next(iter(checked.refutations), None)
        return confirm(self.statement(claim), str(checked.status), witness)

    def line(self, line: Node, checked: Any) -> bool:
        each, assume = line.args[1].args, line.args[2].args

        def framed(claim: Node, status: str) -> Statement:
            if status == "vacuous":  # it is said of the line's own assumptions too
                spans = [node("<=", low, k) for k, low, _ in (scope.args for scope in each)]
                spans += [node("<=", k, high) for k, _, high in (scope.args for scope in each)]
                return self.statement(claim, [*assume, *spans])
            for condition in assume:
                claim = node("implies", condition, claim)
            return self.statement(node("ForAll", claim, *each) if each else claim)

        compared = [
            confirm(framed(link, step.status), str(step.status), step.verdict)
            for link, step in zip(_links(line), checked.steps, strict=False)
        ]
        ends = framed(_conclusion(line), checked.status)
        compared.append(confirm(ends, str(checked.status), None))
        if checked.status == "refuted" and line.op == "chain":
            self.refuted_ends(ends)
        return any(compared)

    def refuted_ends(self, ends: Statement) -> None:
        """A chain shows no witness against its ends, so they are put to a check of their own."""
        try:
            ends.confirm_true()
        except Fault:
            return
        assume = list(map(str, ends.assumptions))
        if sb.check(str(ends.claim), assume, timeout=self.seconds, **declarations(self.case)):
            raise Fault("a chain with true ends is refuted", str(ends))
