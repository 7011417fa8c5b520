"""The letters under a mean that its reader takes for constants, or as known at its round."""

import re
from collections.abc import Iterator

from symbounds.drafts.judging.instances import sites, throughout
from symbounds.drafts.reading.step import Step
from symbounds.kernel.binding import called_names
from symbounds.kernel.terms import AVERAGES, Term, fact

_PARAMETER = re.compile("[abuvw]|Delta|theta|[wx]star|thetastar")
_FUNCTION = re.compile("[A-Z](_[A-Z]cal)?")
_OF_A_FUNCTION = re.compile("convex|strongly_convex|smooth|lipschitz")
_LABELS = {"i", "j", "k", "a", "a_count"}  # subscripts that are no rounds
_ITERATES = ("x", "w", "theta")


def parameters_in(step: Step) -> frozenset[str]:
    """As the a of E[(X - a)^2], unless the text describes it or comments say what is random."""
    is_declared = any("random" in kinds for kinds in step.scope.kinds.values())
    if is_declared or any(r"\sim" in hedge for hedge in step.hedges):
        return frozenset()
    claim = step.readings[0]
    means = [part for part in claim.walk() if part.op in AVERAGES]
    told = (f for f in step.facts if f.defines or f.quality == "random" or not f.nodes)
    described = {s.rstrip("_") for f in told if f.quality != "true" for s in f.subjects}
    entries = (part for part in claim.walk() if part.op == "index")
    moving = {part.args[0].value for part in entries if not part.args[1].names <= _LABELS}
    names = {name for mean in means for name in mean.names if _PARAMETER.fullmatch(name)}
    qualified = {s for f in step.facts if _OF_A_FUNCTION.match(f.quality) for s in f.subjects}
    names |= {name for mean in means for name in mean.names} & qualified & {"f", "F"}
    names |= {"eta"} & claim.names
    names -= described | {name for name in names if f"drawn {name}" in step.scope.setting.special}
    if step.averaged:  # a law, and a function with no accent, are what they were before the draw
        own = {leaf.value for mean in means for leaf in called_names(mean)}
        own = {name for name in own if _FUNCTION.fullmatch(name)} | {"P", "Q"}
        names |= (own & claim.names) - {
            s for f in step.facts if f.quality == "random" for s in f.subjects
        }
    return frozenset(names - moving - step.averaged)


def known_iterates(step: Step) -> Iterator[tuple[str, Term]]:
    r"""Under E_t, or given \mathcal F_t, an iterate x_t is known. A data point x_t is not."""
    claim = step.readings[0]
    texts = [step.text, *(f.text for f in step.facts)]
    for mean, binders in sites(claim):
        if mean.op not in AVERAGES or not mean.args[1:] or mean.args[1].op not in ("call", "index"):
            continue
        given = mean.args[1]
        past, now = given.args[0], given.args[-1]
        if past.value not in ("Fcal", '"fixed under E_{#1}"') or now.value != "t":
            continue
        heads = (part.args[0] for part in mean.args[0].walk() if part.op == "index")
        for head in dict.fromkeys(head for head in heads if head.value in _ITERATES):
            if any(f"{head.value}_{{t+1}}" in text for text in texts):
                known = fact("measurable", head[now], given)
                closed = throughout(known, binders)
                yield f"the iterate {head.value}_t is known at round t", closed
