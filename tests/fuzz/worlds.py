"""Values for the names: drawn at random, or read from a witness of the product."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from random import Random
from typing import Any

from tests.fuzz.evaluate import ARGUMENTS, NOTHING, Evaluator, Unlisted, Value, World
from tests.fuzz.operators import Undefined, Unsure, number, whole
from tests.fuzz.syntax import parse

# Every case uses these names in these roles. Any other name is a real variable.
INTEGERS = ("n", "m", "k", "N")
RANDOM = ("X", "Y", "G", "N", "Z", "W")
SEQUENCES = ("a", "b", "Z", "W")
FUNCTIONS = ("h", "f", "g")

_REALS = [Fraction(x) for x in "0 0 1 1 -1 2 -2 3 1/2 1/2 -1/2 3/2 1/3 -5/3 9/10 7".split()]  # noqa: SIM905
_COUNTS = [Fraction(k) for k in (0, 1, 1, 2, 2, 3, 3, 4, -1, -2)]
_COINS = 3


@dataclass(frozen=True)
class Listed:
    """A sequence that repeats its ends outwards, or with ``is_open`` goes on in an unknown way."""

    start: int
    entries: tuple[Value, ...]
    is_open: bool = False

    def __call__(self, place: Value) -> Value:
        position = whole(number(place)) - self.start
        if self.is_open and not 0 <= position < len(self.entries):
            raise Unlisted
        return self.entries[min(max(position, 0), len(self.entries) - 1)]

    def __str__(self) -> str:
        return f"[from {self.start}: {' '.join(map(str, self.entries))}]"


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Value, Value], ...]
    otherwise: Value

    def __call__(self, *arguments: Value) -> Value:
        if len(arguments) != 1 or not isinstance(arguments[0], Fraction):
            raise Unsure("not a rational argument")
        return next((value for key, value in self.rows if key == arguments[0]), self.otherwise)

    def __str__(self) -> str:
        return f"{{{', '.join(f'{k}: {v}' for k, v in self.rows)}, else {self.otherwise}}}"


def draw_world(draw: Random, names: Collection[str], integers: Collection[str], iid: bool) -> World:
    """Random names are functions of a few coins. With ``iid``, Z and W may be endless samples."""
    reals = draw.choice([_REALS, _REALS, [x for x in _REALS if x > 0], _REALS[:4], _REALS[2:5]])
    count = 0 if set(RANDOM).isdisjoint(names) else _COINS + (iid and {"Z", "W"} <= set(names))
    heads = draw.choice([Fraction(1, 2), Fraction(1, 2), Fraction(1, 3)])
    tosses = list(product((0, 1), repeat=count))
    usual = draw.choice([(Fraction(-1), Fraction(1)), tuple(draw.choices(reals, k=2))])

    def variable(values: list[Fraction], coin: int | None = None) -> list[Fraction]:
        if coin is None and draw.random() < 0.3:
            return draw.choices(values, k=len(tosses))
        coin = draw.randrange(count) if coin is None else coin
        faces = usual if values is reals and draw.random() < 0.6 else draw.choices(values, k=2)
        return [faces[toss[coin]] for toss in tosses]

    def process(name: str) -> list[Listed]:
        if iid and draw.random() < 0.8:
            part = slice(None) if count == _COINS else slice(2) if name == "Z" else slice(2, None)
            return [Listed(1, tuple(usual[side] for side in toss[part]), True) for toss in tosses]
        edge = [draw.choice([Fraction(0), *reals[:3]])] * len(tosses)
        history = [
            [Fraction(int("0" + "".join(map(str, t[:k])), 2)) for t in tosses] for k in range(4)
        ]
        columns = draw.choice(
            [
                [edge, *(variable(reals, coin) for coin in range(_COINS)), edge],
                [edge, *(variable(reals, coin) for coin in range(_COINS)), edge],
                [variable(reals) for _ in range(5)],
                [variable(reals)],
                history,
            ]
        )
        return [Listed(0, row) for row in zip(*columns, strict=True)]

    fixed: dict[str, Value] = {}
    random: dict[str, list[Value]] = {}
    for name in sorted(names):
        is_whole = name in integers or (name in INTEGERS and draw.random() < 0.85)
        values = _COUNTS if is_whole else reals
        if name in RANDOM:
            random[name] = process(name) if name in SEQUENCES else variable(values)
        elif name in SEQUENCES:
            fixed[name] = Listed(0, tuple(draw.choices(reals, k=5)))
        elif name in FUNCTIONS:
            fixed[name] = Table(tuple((x, draw.choice(reals)) for x in ARGUMENTS), reals[2])
        else:
            fixed[name] = draw.choice(values)
    return World(
        [prod((heads if s else 1 - heads for s in t), start=Fraction(1)) for t in tosses],
        fixed,
        random,
    )


def witness_world(witness: Mapping[str, Any]) -> World:
    """From a witness in the JSON form of docs/models.md."""
    tables = [
        table
        for table in (witness.get("outcomes"), *witness.get("independent_outcomes", ()))
        if table
    ]
    for process in witness.get("processes", ()):
        if process["transitions"] is None:
            tables += [_entry_table(process, place) for place in (1, 2, 3)]
    if prod(map(len, tables)) > 300:
        raise Unsure("too many outcomes")
    chances, random = [], dict[str, list[Value]]()
    for rows in product(*tables):
        chances.append(prod((Fraction(row["probability"]) for row in rows), start=Fraction(1)))
        cells = {head: _value(cell) for row in rows for head, cell in row["values"].items()}
        for name, value in _joined(cells).items():
            random.setdefault(name, []).append(value)
    fixed = {name: _value(value) for name, value in witness["parameters"].items()}
    return World(chances, fixed, random)


def _entry_table(process: Mapping[str, Any], place: int) -> list[dict[str, Any]]:
    states = process["states"].items()
    return [
        {"probability": chance, "values": {f"{name}[{place}]": row[k] for name, row in states}}
        for k, chance in enumerate(process["start"])
        if Fraction(chance)
    ]


def _joined(cells: Mapping[str, Value]) -> dict[str, Value]:
    """The columns Z[1], Z[2], ... as one sequence."""
    joined = {head: value for head, value in cells.items() if head.isidentifier()}
    entries: dict[str, dict[int, Value]] = {}
    for head, value in cells.items():
        if entry := re.fullmatch(r"(\w+)\[(-?\d+)\]", head):
            entries.setdefault(entry[1], {})[int(entry[2])] = value
    for name, known in entries.items():
        if len(known) == max(known) - min(known) + 1:
            joined[name] = Listed(min(known), tuple(known[k] for k in sorted(known)), True)
    return joined


def _value(data: Any) -> Value:
    if isinstance(data, list):
        return tuple(map(_value, data))
    if isinstance(data, dict) and "table" in data:
        if any(len(row["arguments"]) != 1 for row in data["table"]):
            raise Unsure("a function of several arguments")
        rows = [(_value(row["arguments"][0]), _value(row["value"])) for row in data["table"]]
        return Table(tuple(rows), _value(data["otherwise"]))
    if isinstance(data, dict):
        entries = [data["before"], *data["entries"], data["after"]]
        return Listed(data["start"] - 1, _value(entries))
    try:
        return Evaluator(NOTHING).value(parse(data), {}, 0)
    except (SyntaxError, Undefined) as error:
        raise Unsure(f"cannot read {data}") from error
