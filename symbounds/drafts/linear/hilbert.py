"""The inner product of a named Hilbert space and its norm, as those of the images under a map."""

import re

from symbounds.drafts.context.question import Question
from symbounds.drafts.judging.grounds import Version
from symbounds.kernel.sorts import MATRIX, VECTOR
from symbounds.kernel.terms import Term, node, var

# Under another subscript the brackets may pair a space with its dual, or be indefinite.
_PRODUCT = re.compile(
    r'"\\langle\\cdot\\rangle_'
    r'(\{(?:\\math(?:cal|scr)\{H\}(?:_\w)?|L[_^]2(?:\(\\?\w+\))?|L_\{\\\w+\}\^2)\})"'
)


def with_inner_products(version: Version, question: Question) -> Version | None:
    """Any semidefinite form is <Sx, Sy> for some S, so this assumes nothing of other products."""
    spaces = [found[1] for name in version.claim.names if (found := _PRODUCT.fullmatch(name))]
    heads: dict[str, Term] = {}
    for space in spaces:
        root = var(f'"root of the form of {space}"', MATRIX)
        heads |= {rf'"\langle\cdot\rangle_{space}"': root, rf'"\|\cdot\|_{space}"': root}
    if (claim := _mapped(version.claim, heads)) is version.claim:
        return None
    return version._replace(
        claim=claim,
        givens=[_mapped(term, heads) for term in version.givens],
        grounds=[ground._replace(term=_mapped(ground.term, heads)) for ground in version.grounds],
    )


def is_a_hilbert_norm(name: str, claim: Term) -> bool:
    """Then it is Euclidean in some basis, and so may be tested if the step has no other."""
    is_named = name in (r'"\|\cdot\|_{\mathcal{H}}"', r'"\|\cdot\|_{\mathscr{H}}"')
    return is_named and all(part.op != "vector_norm" for part in claim.walk())


def _mapped(term: Term, roots: dict[str, Term]) -> Term:
    if term.names.isdisjoint(roots) or not term.args:
        return term
    call = term.args[0] if term.op == "abs" else term
    root = roots.get(str(call.args[0].value)) if call.op == "call" else None
    is_norm = root is not None and len(call.args) == 2
    if root and (is_norm or call is term) and all(part.sort is VECTOR for part in call.args[1:]):
        images = [node("matmul", root, _mapped(part, roots)) for part in call.args[1:]]
        return node("vector_norm" if is_norm else "dot", *images)
    return term.with_args(_mapped(part, roots) for part in term.args)
