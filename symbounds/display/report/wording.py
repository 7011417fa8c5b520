"""The words that the page and the document share."""

from collections import Counter
from collections.abc import Sequence

from symbounds import __version__
from symbounds.chain.records import CheckedResult
from symbounds.display.outline import in_words
from symbounds.kernel.verdict import Status

TITLE = "Checked results"
GRAPH = (
    "A line runs down from each result, and branches right to each result whose proof applies "
    "it. Lines that only cross are not linked."
)
_MEANINGS = {
    Status.PROVED: "Defined and true wherever the hypotheses hold.",
    Status.CONDITIONAL: "Proved from the outside results that it cites.",
    Status.CITED: "Taken from a named outside result, and not proved here.",
    Status.REFUTED: "An exact counterexample meets every hypothesis and breaks the claim.",
    Status.UNDEFINED: "A term has no meaning at a point that meets every hypothesis.",
    Status.VACUOUS: "The hypotheses contradict each other.",
    Status.UNKNOWN: "Neither proved nor refuted.",
}


def summary(results: Sequence[CheckedResult]) -> str:
    results_part = _counted([result.status for result in results], "result")
    steps_part = _counted([step.status for result in results for step in result.steps], "step")
    return f"symbounds {__version__} checked {results_part}. The proofs have {steps_part}."


def _counted(statuses: Sequence[Status], noun: str) -> str:
    counts = Counter(statuses)
    parts = [f"{counts[status]} {status}" for status in _MEANINGS if counts[status]]
    total = f"{len(statuses)} {noun}{'s' * (len(statuses) != 1)}"
    return f"{total}: {in_words(parts)}" if parts else total


def legend(results: Sequence[CheckedResult]) -> list[tuple[Status, str]]:
    """The statuses that occur, with their meanings."""
    found = {result.status for result in results}
    found |= {step.status for result in results for step in result.steps}
    return [(status, meaning) for status, meaning in _MEANINGS.items() if status in found]


def shortened(title: str, most: int) -> str:
    return title if len(title) <= most else title[: max(most - 1, 0)].rsplit(" ", 1)[0] + "…"
