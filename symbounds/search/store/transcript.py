"""What the searches answered some code, so that the code can run again without them.

Code that draws its own conclusions from verdicts cannot have those conclusions stored: nothing
would check them. It is run again instead, on verdicts that the kernel has replayed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial, wraps
from hashlib import sha256
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar, cast, get_type_hints

from symbounds.budget import Budget, meter
from symbounds.kernel.core import Refusal
from symbounds.kernel.problem import Problem
from symbounds.kernel.verdict import Verdict
from symbounds.search.store.writing import as_text

More = ParamSpec("More")
Answer = TypeVar("Answer")
Search = Callable[Concatenate[Problem, Budget, More], Answer]


class Exchange(NamedTuple):
    call: str  # the search's name, and its further arguments
    problem: Problem | None  # a guess has none
    answer: object
    ran_short: bool  # of its budget, after which its caller may try again with more
    work: int = 0  # as the meter counts it


# Given the call, the problem, the search itself, and the answer of one that finds nothing.
_Source = Callable[[str, Problem | None, Callable[[], object], object], object]
_source: ContextVar[_Source | None] = ContextVar("source", default=None)
_SEARCHES: dict[str, Callable[..., object]] = {}


def transcribed(
    nothing: Callable[[Problem], object],
) -> Callable[[Search[More, Answer]], Search[More, Answer]]:
    """Mark a search. Asked what a transcript lacks, it gives ``nothing``, as with no time left."""

    def mark(search: Search[More, Answer]) -> Search[More, Answer]:
        @wraps(search)
        def ask(problem: Problem, budget: Budget, *more: More.args, **named: More.kwargs) -> Answer:
            if (source := _source.get()) is None:
                return search(problem, budget, *more, **named)
            run = partial(search, problem, budget, *more, **named)
            with _from(None):  # what it asks of other searches is its own affair
                call = f"{search.__name__} {more} {named}"
                return cast(Answer, source(call, problem, run, nothing(problem)))

        _SEARCHES[search.__name__] = search
        return cast("Search[More, Answer]", ask)

    return mark


def guessed(guess: Callable[More, tuple[Answer, ...]]) -> Callable[More, tuple[Answer, ...]]:
    """Mark a slow function of plain data, whose caller checks each candidate that it gives."""

    @wraps(guess)
    def ask(*given: More.args, **named: More.kwargs) -> tuple[Answer, ...]:
        run, source = partial(guess, *given, **named), _source.get()
        if source is None or (text := as_text([given, named])) is None:
            return run()
        with _from(None):
            call = f"{guess.__name__} {sha256(text.encode()).hexdigest()}"
            return cast("tuple[Answer, ...]", source(call, None, run, ()))

    _SEARCHES[guess.__name__] = guess
    return ask


@contextmanager
def _from(source: _Source | None) -> Iterator[None]:
    token = _source.set(source)
    try:
        yield
    finally:
        _source.reset(token)


@contextmanager
def recording(earlier: Iterable[Exchange] = ()) -> Iterator[list[Exchange]]:
    """An ``earlier`` answer spares its search but costs its work, so the code takes one course."""
    exchanges: list[Exchange] = []
    answers = _by_question(earlier)

    def source(call: str, problem: Problem | None, run: Callable[[], object], _: object) -> object:
        if left := answers.get((call, problem)):
            exchange = left.pop(0)
            meter.shortfalls += exchange.ran_short
            meter.work += max(exchange.work, 0)
        else:
            before, start, answer = meter.shortfalls, meter.work, run()
            ran_short = meter.shortfalls != before
            exchange = Exchange(call, problem, answer, ran_short, meter.work - start)
        exchanges.append(exchange)
        return exchange.answer

    with _from(source):
        yield exchanges


@contextmanager
def repeating(exchanges: Iterable[object]) -> Iterator[None]:
    """The answers to one question come in their order, and the last one stays."""
    answers = _by_question(as_exchanges(exchanges))

    def source(
        call: str, problem: Problem | None, _: Callable[[], object], nothing: object
    ) -> object:
        left = answers.get((call, problem), [Exchange(call, problem, nothing, False)])
        exchange = left.pop(0) if left[1:] else left[0]
        meter.shortfalls += exchange.ran_short
        return exchange.answer

    with _from(source):
        yield


def as_exchanges(values: Iterable[object]) -> list[Exchange]:
    exchanges = []
    for value in values:
        if not (isinstance(value, Exchange) and _is_answer(*value[:3])):
            raise Refusal("that is no answer of a search")
        exchanges.append(value)
    return exchanges


def _by_question(exchanges: Iterable[Exchange]) -> dict[tuple[str, Problem | None], list[Exchange]]:
    answers: dict[tuple[str, Problem | None], list[Exchange]] = {}
    for exchange in exchanges:
        answers.setdefault((exchange.call, exchange.problem), []).append(exchange)
    return answers


def _is_answer(call: str, problem: Problem | None, answer: object) -> bool:
    """It must be about its problem, and a verdict inside a record must be a failure."""
    from symbounds.search.store.reading import conforms

    if not conforms(answer, _answer_type(call.partition(" ")[0])):
        return False
    if isinstance(answer, Verdict):
        return answer.problem == problem
    failures = [p for p in answer if isinstance(p, Verdict)] if isinstance(answer, tuple) else []
    return all(found.problem == problem and found.counterexample for found in failures)


@cache
def _answer_type(name: str) -> object:
    if name not in _SEARCHES:
        import symbounds.search.decide  # noqa: F401  (it marks its searches)
    return get_type_hints(_SEARCHES[name])["return"]
