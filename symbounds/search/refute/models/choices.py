"""The choices that make a candidate, kept by name so that one can be changed alone."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import NamedTuple, TypeVar

from symbounds.kernel.finite.values import RATIONAL, Value, reduced

Option = TypeVar("Option")
# Simplest first.
_NUMBERS = "0 1 -1 2 1/2 -2 3 -1/2 4 1/4 -3 3/2 10 1/10 3/4 -10 5 9/10 100 1/100 -100"
_STEPS = "2 1/2 3/2 2/3 5/4 4/5 11/10 9/10 -1 4 1/4"
NUMBERS = [reduced(Fraction(text)) for text in _NUMBERS.split()]
_FACTORS = [Fraction(text) for text in _STEPS.split()]


class Choice(NamedTuple):
    value: int | Fraction  # a position among the options, or a number
    options: int  # 0 for a number


@dataclass(frozen=True)
class Chosen:
    """The key of a parameter's value where it is set outright, not placed at a tie or a limit."""

    name: str


@dataclass(frozen=True)
class Size:
    """The key of a length or of a number of outcomes, which is worth most to shrink."""

    name: str


class Choices:
    """``heat``, from 0 to 1, is how far new choices stray from the simplest."""

    def __init__(self, random: Random, heat: float, given: dict[Hashable, Choice] | None = None):
        self.random, self.heat, self.given = random, heat, given or {}
        self.used: dict[Hashable, Choice] = {}

    def _position(self, count: int, fewest: int) -> int:
        reach = min(count, fewest + round(self.heat * count))
        return int(reach * self.random.random() ** (1 + self.heat / 2))

    def pick(self, key: Hashable, options: Sequence[Option], fewest: int = 2) -> Option:
        """Even at no heat, each of the first ``fewest`` options is as likely as the others."""
        choice = self.used.get(key) or self.given.get(key)
        position = int(choice.value) if choice else self._position(len(options), fewest)
        self.used[key] = Choice(position % len(options), len(options))
        return options[position % len(options)]

    def number(self, key: Hashable, unusual: Sequence[int | Fraction] = ()) -> int | Fraction:
        choice = self.used.get(key) or self.given.get(key)
        if not choice and unusual and self.random.random() < self.heat / 3:
            choice = Choice(self.random.choice(unusual) * self.random.choice((1, 1, -1)), 0)
        self.used[key] = choice or Choice(NUMBERS[self._position(len(NUMBERS), 3)], 0)
        return self.used[key].value

    def mutated(self, keep_sizes: bool = False) -> Choices:
        random, given = self.random, dict(self.used)
        keys = [key for key, choice in given.items() if choice.options != 1]
        keys = [key for key in keys if not (keep_sizes and isinstance(key, Size))]
        for key in random.sample(keys, min(len(keys), random.choice((1, 1, 1, 2, 3)))):
            value, options = given.pop(key)
            if options:
                given[key] = Choice((value + random.randrange(1, options)) % options, options)
            elif value and random.random() < 0.6:
                scaled = (value * random.choice(_FACTORS)).limit_denominator(10_000)
                given[key] = Choice(reduced(scaled), 0)
        return Choices(random, max(self.heat, 0.5), given)

    def choosing(self, values: Mapping[str, Value]) -> Choices:
        numbers: dict[Hashable, Choice] = {
            Chosen(k): Choice(v, 0) for k, v in values.items() if type(v) in RATIONAL
        }
        return Choices(self.random, 0, {**self.used, **numbers})

    def simpler(self, key: Hashable) -> Iterator[Choices]:
        value, options = self.used[key]
        values: list[int | Fraction]
        if options:
            values = list(range(min(int(value), 4)))
        else:
            rounded = [reduced(Fraction(value).limit_denominator(d)) for d in (1, 2, 4, 10, 100)]
            values = [v for v in dict.fromkeys([*NUMBERS[:5], *rounded]) if _cost(v) < _cost(value)]
        for simple in values:
            yield Choices(self.random, 0, {**self.used, key: Choice(simple, options)})


def _cost(number: int | Fraction) -> int:
    return int(2 * (abs(number.numerator) + number.denominator) + (number < 0))
