"""Step through a proof, and switch its hypotheses off."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING

from symbounds import catalog
from symbounds.chain.chain import Chain
from symbounds.chain.records import CheckedChain, CheckedResult
from symbounds.chain.result import Result
from symbounds.chain.running import check_scripts
from symbounds.chain.script import Script
from symbounds.display import outline
from symbounds.display.explain.abbreviations import Abbreviations
from symbounds.display.html import BADGES, Markup, fold, text
from symbounds.display.hypotheses import definitions
from symbounds.display.notebook import heading, markup_for
from symbounds.display.outline import ChainOutline, StepOutline
from symbounds.display.widgets.panel import Panel, View, slider, toolkit
from symbounds.errors import InputError, quoted
from symbounds.kernel.terms import Term
from symbounds.syntax.inputs import listed, to_seconds

if TYPE_CHECKING:
    from ipywidgets import Button


def proof(thing: object, *, step: object = None) -> Panel:
    """One step at a time of a chain, a result or a catalogue id, from the label ``step``.

    By default it opens at the first step that does not hold, or else at the first.
    """
    widgets = toolkit()
    thing = catalog.get(thing) if isinstance(thing, str) else thing
    checked = thing.check() if isinstance(thing, Chain | Result) else thing
    if not isinstance(checked, CheckedChain | CheckedResult):
        raise InputError(
            f"thing: explore.proof takes a chain or a result, not {type(thing).__name__}"
        )
    chains = _chains(checked) if isinstance(checked, CheckedResult) else [outline.of_chain(checked)]
    places = [(chain, k) for chain in chains for k in range(len(chain.steps))]
    labels = [line.label or str(k) for k, line in enumerate(checked.steps, start=1)]
    if not isinstance(step, str | None):
        step = str(step) if isinstance(step, Integral) and abs(int(step)) < 10**9 else quoted(step)
    if step is not None and step not in labels:
        raise InputError(f"there is no step {step}; the steps are {', '.join(labels)}")
    broken = (k for k, line in enumerate(checked.steps) if not line.status.holds)
    start = next(broken, 0) if step is None else labels.index(step)
    markup = markup_for(outline.terms_of(checked))
    above = below = ""
    if isinstance(checked, CheckedResult):
        above = heading(checked)
        below = fold("The statement", markup.statement(outline.of_result(checked)), is_open=True)

    def render(values: dict[str, int]) -> View:
        chain, k = places[values["step"]]
        count = f"<p>Step {values['step'] + 1} of {len(places)}.</p>"
        steps = markup.so_far(chain, k + 1)
        if isinstance(checked, CheckedResult):
            steps += _abbreviations(markup, checked, chain.steps[: k + 1])
        return View(above + count + steps + below)

    control = slider("step", [(label, k) for k, label in enumerate(labels)], start)

    def button(name: str, move: int) -> Button:
        made = widgets.Button(description=name, layout={"width": "6em"})
        last = len(places) - 1
        made.on_click(lambda _: setattr(control, "value", min(max(control.value + move, 0), last)))
        return made

    row = widgets.HBox([button("Back", -1), button("Next", 1), control])
    return Panel({"step": control}, render, rows=[row])


def hypotheses(result: object, *, without: object = (), timeout: float = 5) -> Panel:
    """A switch for each named hypothesis of a result. Those in ``without`` start off.

    Each new setting is checked afresh, with ``timeout`` seconds for a step, and is then kept.
    """
    widgets, seconds = toolkit(), to_seconds(timeout)
    result = catalog.get(result) if isinstance(result, str) else result
    if not isinstance(result, Result):
        raise InputError(f"explore.hypotheses takes a result or an id, not {type(result).__name__}")
    names = list(dict.fromkeys(name for name, _ in result.statement.hypotheses if name))
    if not names:
        raise InputError(f"{result.statement.id} has no named hypothesis to switch off")
    off = [name if isinstance(name, str) else quoted(name) for name in listed(without, "without")]
    for name in off:
        if name not in names:
            raise InputError(
                f"without: there is no hypothesis {name!r}; there are {', '.join(names)}"
            )
    result.check()  # what it uses gets the usual time, whatever the limit for the broken steps

    # A script keeps its outcome, and is checked again only if a worker was lost.
    script, kept = result._script, dict[tuple[str, ...], Script]()

    def view(dropped: tuple[str, ...]) -> View:
        if dropped not in kept or kept[dropped].written_blocks() != script.written_blocks():
            kept[dropped] = script.without(dropped)  # a cell may have changed the proof
        return View(_what_breaks(check_scripts([kept[dropped]], seconds)[0]))

    look = {"indent": False, "layout": {"width": "auto", "margin": "0 1.5em 0 0"}}
    boxes = {name: widgets.Checkbox(name not in off, description=name, **look) for name in names}
    return Panel(
        boxes,
        lambda values: view(tuple(name for name in names if not values[name])),
        rows=[widgets.HBox(list(boxes.values()), layout={"flex_flow": "row wrap"})],
        waiting="Checking each step again, and looking for a counterexample…",
    )


def _chains(result: CheckedResult) -> list[ChainOutline]:
    """As they were written: a run of single lines is not joined."""
    short = Abbreviations(result.statement.definitions)
    return [outline.of_chain(chain, short) for chain in result.chains]


def _abbreviations(markup: Markup, result: CheckedResult, steps: Sequence[StepOutline]) -> str:
    """Those that these steps use and the statement does not."""
    stated = definitions(result.statement)[0]
    claims = Term("tuple", tuple(step.claim for step in steps))
    used = definitions(replace(result.statement, claim=claims))[0]
    return markup.definitions([equation for equation in used if equation not in stated], "Here")


def _what_breaks(checked: CheckedResult) -> str:
    markup = markup_for(outline.terms_of(checked))
    marks = " ".join(
        f'<span class="s {step.status}" title="{step.status}">'
        f"{text(step.label)}&nbsp;{BADGES[step.status]}</span>"
        for step in checked.steps
    )
    parts = [heading(checked), f"<p>Steps: {marks}</p>" if marks else ""]
    for chain in _chains(checked):
        if broken := next((step for step in chain.steps if not step.status.holds), None):
            alone = replace(chain, steps=[replace(broken, row=outline.Row.of(broken.claim))])
            parts.append("<p><b>The first step that breaks</b></p>")
            parts += [markup.so_far(alone, 1), _abbreviations(markup, checked, [broken])]
            break
    result = outline.of_result(checked)
    parts.append(fold("The statement", markup.statement(result), is_open=True))
    for evidence in result.counterexamples[:1]:
        parts.append(fold("A counterexample to the statement", markup.evidence(evidence), True))
    return "".join(parts)
