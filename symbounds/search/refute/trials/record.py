"""What trying a claim on random instances gives."""

from typing import NamedTuple

from symbounds.kernel.verdict import Verdict


class Trials(NamedTuple):
    """A pass is evidence, never a proof. None counts once the claim seems false somewhere.

    Beside an ``undefined`` failure, the passes are those within the claim's domain.
    """

    passed: int = 0  # distinct, non-degenerate instances of the assumptions where the claim held
    failure: Verdict | None = None  # refuted or undefined, by the kernel
    obstacle: str = ""  # why there is neither


UNMET = "no instance that meets the assumptions was found"
UNEVALUATED = "the claim could not be worked out"
DEGENERATE = "every instance of the assumptions was degenerate"
TOO_LARGE = "the instances are too large to work out"
NO_COORDINATES = "it could not be written out in coordinates"
NO_CLOSED_FORM = "its means under a normal law could not be worked out"
OUT_OF_TIME = "the time ran out"
UNCERTIFIED = "it seems to fail at an instance that could not be certified"
