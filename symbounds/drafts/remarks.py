"""Relations in running text. No proof uses them, but a witness must meet them."""

from collections.abc import Iterable

from symbounds.drafts import cues
from symbounds.drafts.scan import Inline
from symbounds.drafts.scope import Scope, read_condition
from symbounds.kernel.terms import Term, all_of, conjuncts
from symbounds.syntax.latex.read.context import Findings
from symbounds.syntax.latex.read.formula import readings
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Unread


class Remarks:
    """Most inline relations are far from any display, so each is read when it is first needed."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.done: dict[Inline, tuple[list[Term], bool]] = {}

    def read(self, relations: Iterable[Inline], scope: Scope) -> list[Term]:
        """What still stands after all of them: a new value or a new case replaces the old."""
        standing: list[Term] = []
        for relation in dict.fromkeys(relations):
            if relation not in self.done:
                is_case = cues.starts_a_case(relation.lead_in)
                self.done[relation] = self.terms(relation, scope), is_case
            terms, is_case = self.done[relation]
            kept = [old for old in standing if not any(_ends(t, old, is_case) for t in terms)]
            standing = [*kept, *terms]
        return [term for term in standing if not _is_redefined(term, scope)]

    def terms(self, relation: Inline, scope: Scope) -> list[Term]:
        try:
            statements = lay_out(nest(relation.tokens)).statements
            found = [
                readings(read_condition, tuple(statement.nodes), scope.setting, self.findings)[0]
                for statement in statements
                if statement.signs
            ]
        except (Unread, RecursionError):
            return []
        return [part for terms in found for part in conjuncts(all_of(terms))]  # each reading


def _ends(new: Term, old: Term, is_case: bool) -> bool:
    if new.op == old.op == "eq" and new.args[0] is old.args[0]:
        return True
    return new.names == old.names and (is_case or "eq" in (new.op, old.op))


def _is_redefined(term: Term, scope: Scope) -> bool:
    return term.op == "eq" and scope.definitions.get(term.args[0]) is not None
