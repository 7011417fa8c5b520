"""The plot that goes with a result."""

from dataclasses import dataclass

from symbounds.chain.records import CheckedResult
from symbounds.kernel.core import Sentence


@dataclass(frozen=True)
class Figure:
    svg: str
    pdf: bytes
    caption: Sentence


def figure_of(result: CheckedResult) -> Figure | None:
    return None
