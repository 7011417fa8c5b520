r"""A sum with only an upper limit, as \sum_i^n, starts from 1."""

from collections.abc import Iterator

from symbounds.drafts.customs.custom import Custom, Reading
from symbounds.kernel.terms import RANGED, node


def customs(reading: Reading) -> Iterator[Custom]:
    for part in reading.parts:
        if part.op in RANGED and len(part.args) == 4:
            _, index, low, high = part.args
            if low.value == f'"first {index}"' and high.value != f'"last {index}"':
                yield Custom(f"{index} starts from 1", node("eq", low, 1), True)
