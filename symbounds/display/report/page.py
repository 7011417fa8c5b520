"""The page of one result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from html import escape

from symbounds.chain.records import CheckedResult
from symbounds.display.authored import plain
from symbounds.display.clauses import Words, is_pointwise
from symbounds.display.html import Markup, badge, fold, text
from symbounds.display.mathml import mathml
from symbounds.display.mentions import typeset
from symbounds.display.outline import (
    ChainOutline,
    ClaimOutline,
    Evidence,
    Outline,
    Row,
    in_words,
    of_result,
    terms_of,
)
from symbounds.display.report import frame
from symbounds.display.report.figures import Figure
from symbounds.display.sources import catalogued, origin, with_prose_set
from symbounds.display.theorem import opening
from symbounds.kernel.core import Sentence
from symbounds.kernel.terms import Term
from symbounds.syntax.latex.write.boxes import Box

_MOST_BYTES = 480_000  # which leaves a page under 500 kB
_WIDE, _NARROW = 41, 18  # in ems of the maths: a desk's window, and a phone's 390 pixels


def page(
    result: CheckedResult, results: Mapping[str, CheckedResult], figure: Figure | None = None
) -> str:
    """``results`` are those of the report, by id and in reading order."""

    def link(id: str) -> str:
        if id in results:
            title = frame.title_of(results[id].statement)
            return f'<a href="{escape(frame.page_name(id))}">{title}</a>'
        return frame.title_of(other) if (other := catalogued(id)) else text(id)

    statement, markup = result.statement, _Responsive(terms_of(result), link)
    ids = list(results)
    place = ids.index(statement.id)
    neighbours = [
        f'<a rel="{relation}" href="{escape(frame.page_name(ids[k]))}">{word}</a>'
        for relation, word, k in (("prev", "Previous", place - 1), ("next", "Next", place + 1))
        if 0 <= k < len(ids)
    ]
    home = f'<a href="../{frame.INDEX}#{escape(statement.id)}">All results</a>'
    navigation = f"<nav>{' · '.join([home, *neighbours])}</nav>"
    work, number = origin(statement)
    source = ", ".join(filter(None, [frame.reference(work), number and f"<b>{text(number)}</b>"]))
    users = [id for id, other in results.items() if statement.id in other.uses]
    outline = of_result(with_prose_set(result, markup.printer.notation))
    body, plot = markup.result(outline), frame.figure(figure)
    if len((body + plot).encode()) > _MOST_BYTES:
        markup.is_brief = True
        body = markup.result(outline)
    return frame.document(
        escape(plain(statement.title or statement.id)),
        navigation,
        f'<main id="{escape(statement.id)}">',
        f"<h1>{frame.title_of(statement)} {badge(result.status)}</h1>",
        f'<p class="origin">{source and source + " · "}<code>{text(statement.id)}</code></p>',
        body,
        plot,
        _related("Its proof applies", [*map(link, result.uses)]),
        _related("It is applied in", [*map(link, users)]),
        "</main>",
        navigation,
    )


def _related(heading: str, links: Sequence[str]) -> str:
    items = "".join(f"<li>{link}</li>" for link in links)
    return items and f"<h2>{heading}</h2><ul>{items}</ul>"


class _Responsive(Markup):
    """MathML cannot break a line, so a long display is set twice and the style sheet shows one."""

    def __init__(self, terms: Iterable[Term], link: Callable[[str], str]) -> None:
        terms = list(terms)
        self.is_brief = False  # a fold-out then holds only the first line of its explanation
        super().__init__(terms, mathml, _WIDE, link)
        self.narrow = Markup(terms, mathml, _NARROW, link)
        self.narrow.printer.notation = self.printer.notation  # or a later name might differ
        self.narrow.printer.room = _NARROW - 3

    def inline(self, term: Term) -> str:
        return self.narrow.inline(term)  # on a wide page its pieces run on

    def evidence(self, evidence: Evidence) -> str:
        if self.is_brief and not evidence.is_counterexample:
            return self.indented(evidence.lines()[:1])
        return super().evidence(evidence)

    def display(self, line: Row) -> str:
        wide, narrow = super().display(line), self.narrow.display(line)
        if wide == narrow:
            return wide
        return f'<div class="wide">{wide}</div><div class="narrow">{narrow}</div>'

    def _set(self, words: str) -> str:
        return typeset(words, self.printer.notation)

    def sentence(self, sentence: Sentence) -> str:
        return super().sentence(tuple(self._set(p) if isinstance(p, str) else p for p in sentence))

    def claim(self, claim: ClaimOutline, is_open: bool = True) -> str:
        said = replace(claim, cause=self._set(claim.cause), reason=self._set(claim.reason))
        return super().claim(said, is_open)

    def chain(self, chain: ChainOutline) -> str:
        steps = [replace(step, cause=self._set(step.cause)) for step in chain.steps]
        return super().chain(replace(chain, steps=steps))

    def _prose(self, sentences: Sequence[Words]) -> str:
        def piece(part: str | Term | Box) -> str:
            if isinstance(part, Box):
                return self.math(part.tex, False)
            return self.inline(part) if isinstance(part, Term) else text(part)

        said = " ".join("".join(map(piece, words)) + "." for words in sentences)
        return said and f"<p>{said}</p>"

    def statement(self, result: Outline) -> str:
        given = [formula for hypothesis in result.hypotheses for formula in hypothesis.formulas]
        said = opening(self.printer, given, result.claim, result.definitions)
        headline = result.headline
        cautions = [
            headline and f"<b>{text(headline[0].upper() + headline[1:])}.</b>",
            *map(self.sentence, result.cautions),
            result.repair and f"The version that holds is “{self.link(result.repair)}”.",
        ]
        caution = " ".join(filter(None, cautions))
        then = "Then" if any(said) or result.definitions else "We have"
        then = then if result.status.holds else "The claim is that"
        named = "".join(
            f"<li><code>{text(h.name)}</code>: {in_words(map(self.inline, h.formulas))}</li>"
            for h in result.hypotheses
            if h.name
        )
        note = result.statement.note
        return "".join([
            caution and f'<p class="caution">{caution}</p>',
            '<div class="theorem">',
            self._prose(said.declarations),
            self.definitions(result.definitions, "Define"),
            self._prose(said.suppositions),
            f"<p>{then}{', almost surely,' * is_pointwise(result.claim)}</p>",
            self.display(Row.of(result.claim)),
            result.convention and f"<p>{result.convention}</p>",
            "</div>",
            named and fold("The hypotheses by name", f"<ul>{named}</ul>"),
            f"<p>{text(note)}</p>" if note else "",
        ])  # fmt: skip
