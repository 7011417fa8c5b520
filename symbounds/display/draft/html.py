"""A draft's report as one web page with no script, and in a notebook."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape
from importlib.resources import files

from symbounds.display.draft import wording
from symbounds.display.draft.typeset import continuation, typeset
from symbounds.display.draft.wording import counted, kind
from symbounds.display.html import fold, text
from symbounds.drafts.outcome import DraftReport, DraftStep, Misprint, PassedOver
from symbounds.syntax.latex.read.source import DraftWarning

# Each kind of step, with its sign and meaning.
_KINDS = {
    "finding": ("✗", "fails at a witness that meets all the context that was read"),
    "refuted": ("✗", "fails at a witness that meets the comments"),
    "undefined": ("!", "has no meaning at a witness that meets the comments"),
    "vacuous": ("∅", "has assumptions that contradict each other"),
    "proved": ("✓", "follows from its context, as it was read"),
    "conditional": ("(✓)", "follows, given an earlier step that is not proved"),
    "cited": ("§", "is taken from elsewhere"),
    "tested": ("≈", "held on random instances, which is no proof"),
    "open": ("?", "was read, and not settled"),
    "unread": ("…", "was not read"),
}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_MOST_IN_NOTEBOOK = 200  # steps, since the output is saved with the notebook


def page(report: DraftReport, title: str) -> str:
    anchors = {id(step): f"step-{k}" for k, step in enumerate(report.steps, 1)}
    name = escape(title)
    return "\n".join([
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{name}: symbounds</title>",
        f"<style>{_sheet('page')}{_sheet('steps')}</style></head>",
        f'<body><main class="sb-draft"><h1>{name}</h1>',
        _overview(report, anchors),
        "<h2>Steps</h2>" * bool(report.steps),
        _legend(report),
        _listing(report.steps, report.passed_over, anchors),
        "</main></body></html>\n",
    ])  # fmt: skip


def notebook(report: DraftReport) -> str:
    steps = report.steps[:_MOST_IN_NOTEBOOK]
    title = "All steps" if steps == report.steps else f"The first {len(steps)} steps"
    listing = fold(title, _listing(steps, (), {}), len(steps) <= 10) if steps else ""
    body = _overview(report, {}) + listing
    return f'<style>{_sheet("steps")}</style>\n<div class="sb-draft mathjax_ignore">{body}</div>'


def _sheet(name: str) -> str:
    return files(__package__).joinpath(f"{name}.css").read_text(encoding="utf-8")


def _badge(name: str) -> str:
    return f'<b class="badge">{_KINDS[name][0]}&nbsp;{name}</b>'


def _link(words: str, step: DraftStep, anchors: dict[int, str]) -> str:
    return f'<a href="#{anchors[id(step)]}">{text(words)}</a>' if anchors else text(words)


def _overview(report: DraftReport, anchors: dict[int, str]) -> str:
    parts = ["<h2>Findings</h2>"] * bool(report.findings)
    parts += [_finding(step, anchors) for step in report.findings]
    if report.misprints:
        parts += [f"<h2>{wording.MISPRINTS}</h2>", _listed(report.misprints)]
    counts, *others = wording.summary(report)
    parts += ["<h2>Summary</h2>", _bar(report), f"<p><b>{text(counts)}</b></p>"]
    parts += [f"<p>{text(line)}</p>" for line in others]
    groups = {wording.WANTS: wording.wants(report), wording.UNREAD: wording.causes(report)}
    for title, found in groups.items():
        tag = "code" if title == wording.WANTS else "span"
        items = "".join(
            f"<li><{tag}>{text(group.text)}</{tag}> "
            f"<small>{_link(group.extent, group.steps[0], anchors)}</small></li>"
            for group in found
        )
        parts.append(items and f"<p>{title}:</p><ul>{items}</ul>")
    if warnings := report.warnings:
        parts.append(fold(counted(len(warnings), "warning"), _listed(warnings), not warnings[3:]))
    return "\n".join(parts)


def _listed(notes: Sequence[DraftWarning | Misprint]) -> str:
    items = "".join(f"<li>{text(f'{n.file}:{n.line}: {n.message}')}</li>" for n in notes)
    return f"<ul>{items}</ul>"


def _bar(report: DraftReport) -> str:
    counts = Counter(map(kind, report.steps))
    shares = "".join(
        f'<span class="is-{name}" style="flex:{counts[name]}" title="{counts[name]} {name}"></span>'
        for name in _KINDS
        if counts[name]
    )
    return shares and f'<div class="shares">{shares}</div>'


def _legend(report: DraftReport) -> str:
    counts = Counter(map(kind, report.steps))
    items = "".join(
        f'<li class="is-{name}">{_badge(name)} {meaning} <small>({counts[name]:,})</small></li>'
        for name, (_, meaning) in _KINDS.items()
        if counts[name]
    )
    return (
        items
        and f'<ul class="legend">{items}</ul><p><small>Open a step for its reading.</small></p>'
    )


def _finding(step: DraftStep, anchors: dict[int, str]) -> str:
    name = kind(step)
    heading = f"<p>{_badge(name)} {_link(wording.place(step), step, anchors)}</p>"
    parts = [("Source", step.source), *wording.evidence(step)]
    formula = f'<div class="formula">{typeset(step.latex)}</div>'
    return f'<div class="step card is-{name}">{heading}{formula}{_facts(parts, step)}</div>'


def _facts(parts: Sequence[tuple[str, str]], step: DraftStep) -> str:
    facts = "\n".join(wording.grounds(step))
    rows = []
    for label, words in [*parts, ("Relies on", facts)]:
        style = "table" if step.model and label == "Witness" else "typed"
        rows.append(words and f'<dt>{label}</dt><dd class="{style}">{text(words)}</dd>')
    return f"<dl>{''.join(rows)}</dl>"


def _listing(
    steps: Sequence[DraftStep], passed: Sequence[PassedOver], anchors: dict[int, str]
) -> str:
    """By file, with the definitions and hypotheses in their places among the steps."""
    by_file: dict[str, list[DraftStep | PassedOver]] = defaultdict(list)
    for step in steps:
        by_file[step.file].append(step)
    for relation in passed:
        by_file[relation.file].append(relation)
    sections = [_section(relations, anchors) for relations in by_file.values()]
    if len(by_file) < 2:
        return "".join(sections)
    names = [text(file) for file in by_file]
    if not anchors:
        return "".join(f"<h3>{n}</h3>{body}" for n, body in zip(names, sections, strict=True))
    links = "".join(f'<li><a href="#file-{k}">{name}</a></li>' for k, name in enumerate(names))
    titled = (f'<h3 id="file-{k}">{name}</h3>{sections[k]}' for k, name in enumerate(names))
    return fold(counted(len(names), "file"), f"<ul>{links}</ul>") + "\n".join(titled)


def _section(relations: list[DraftStep | PassedOver], anchors: dict[int, str]) -> str:
    rows, previous = [], ""
    for item in sorted(relations, key=lambda item: (item.line, isinstance(item, DraftStep))):
        latex = item.latex if isinstance(item, DraftStep) else item.text
        rest, previous = continuation(previous, latex), latex
        shown = typeset(latex) if rest is None else typeset("{}" + rest)
        formula = f'<span class="formula">{shown}</span>' * bool(latex)
        style = "step" if rest is None else "step goes-on"
        if isinstance(item, DraftStep):
            rows.append(_step(item, formula, style, anchors))
        else:
            label = f'<small class="label">line {item.line}: {text(item.role)}</small>'
            rows.append(
                f'<div class="{style} passed"><div class="row">{label}{formula}</div></div>'
            )
    return "\n".join(rows)


def _step(step: DraftStep, formula: str, style: str, anchors: dict[int, str]) -> str:
    name = kind(step)
    where = f"cell {step.cell}, line {step.cell_line}" if step.cell else f"line {step.line}"
    label = f'<span class="label">{_badge(name)} <small>{where}</small></span>'
    reason = f'<small class="reason">{text(step.reason)}</small>'
    reading = [("Read as", step.claim * step.is_read), ("Witness", step.model)]
    parts = [("Source", step.source), *(wording.evidence(step) if step.is_finding else reading)]
    parts.append(("Unlock with", "\n".join(step.wants)))
    anchor = f' id="{anchors[id(step)]}"' if anchors else ""
    return (
        f'<details class="{style} is-{name}"{anchor}><summary class="row">{label}{formula}{reason}'
        f"</summary>{_facts(parts, step)}</details>"
    )
