"""``symbounds verify``, ``show`` and ``list``: the catalogue's results."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from symbounds.cli.common import (
    FAILS,
    HOLDS,
    Commands,
    add_json,
    add_list,
    chosen_ids,
    exit_status,
    print_json,
    witness_json,
)
from symbounds.errors import InputError, quoted

if TYPE_CHECKING:
    from symbounds.chain.records import CheckedResult

_MOST_UNFOLDED = 5


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "verify",
        help="check the catalogue's results",
        description="Check results of the catalogue, all of them by default. Exits with 0 if "
        "each computed status is the documented one, 'refuted' included.",
    )
    parser.add_argument("ids", nargs="*", metavar="ID", help="such as lauer.thm2, or hoeffding")
    add_list(
        parser, "--without", metavar="HYPOTHESIS", help="drop a hypothesis, and see what breaks"
    )
    parser.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    parser.add_argument(
        "--steps",
        action="store_true",
        help=f"print every step, even of more than {_MOST_UNFOLDED} results",
    )
    add_json(parser)
    parser.set_defaults(run=verify)

    parser = commands.add_parser(
        "show",
        help="print a result with its proof and what it rests on",
        description="Check a result of the catalogue, and print it with its proof.",
    )
    parser.add_argument("id", metavar="ID", help="such as lauer.thm2, or hoeffding")
    parser.set_defaults(run=show)

    parser = commands.add_parser(
        "list",
        help="find results of the catalogue",
        description="List the results whose id, title or source has all the words, with their "
        "documented status. Nothing is checked. 'textbook' lists the standard results.",
    )
    parser.add_argument("words", nargs="*", metavar="WORD", help="such as bernstein, or regret")
    add_json(parser)
    parser.set_defaults(run=list_results)


def list_results(arguments: Namespace) -> int:
    from symbounds import catalog

    words = " ".join(arguments.words)
    found = {id: catalog.get(id).statement for id in catalog.result_ids(words)}
    if arguments.json:
        rows = [
            {
                "id": id,
                "title": statement.title,
                "documented": catalog.documented(id),
                "source": statement.source,
                "claim": str(statement.claim),
            }
            for id, statement in found.items()
        ]
        print_json({"results": rows})
    elif found:
        from symbounds.display.terminal import console
        from symbounds.display.terminal_results import write_list

        write_list(console(), [(each, catalog.documented(id)) for id, each in found.items()])
    else:
        print(f"No result mentions {quoted(words)}. 'symbounds list' lists them all.")
    return HOLDS


def verify(arguments: Namespace) -> int:
    from symbounds import catalog
    from symbounds.chain.records import name_rules

    ids = chosen_ids(arguments)
    if arguments.without:
        return _what_if(ids, arguments)
    results = check_with_progress(ids, jobs=arguments.jobs)
    documented = {id: catalog.documented(id) for id in ids}
    if arguments.json or arguments.steps:
        name_rules(results, arguments.jobs)
    if arguments.json:
        rows = [_as_json(r) | {"documented": documented[r.statement.id]} for r in results]
        print_json({"results": rows})
    else:
        _write_run(results, arguments.steps or len(results) <= _MOST_UNFOLDED)
    surprises = [line for r in results for line in _surprises(r, documented[r.statement.id])]
    sys.stdout.flush()
    for line in surprises:
        print(line, file=sys.stderr)
    if not surprises and not arguments.json:
        print("Each status is the documented one.")
    return FAILS if surprises else HOLDS


def _surprises(result: CheckedResult, documented: str) -> Iterator[str]:
    from symbounds.display.terminal_results import is_settled

    id = result.statement.id
    if result.status != documented:
        yield f"{id} is documented as {documented}, but is {result.status}."
    for aside in result.asides:
        if not is_settled(aside):
            yield f"An aside of {id} does not check: {aside.why}"


def _write_run(results: Sequence[CheckedResult], with_steps: bool) -> None:
    from symbounds.display import terminal_results as page
    from symbounds.display.terminal import console

    out = console()
    heirs = _heirs(results)
    inheriting = {heir for ids in heirs.values() for heir in ids}
    for result in results:
        id = result.statement.id
        is_told = result.status.holds or (result.status == "refuted" and id in inheriting)
        if with_steps or not (is_told and all(map(page.is_settled, result.asides))):
            page.write_checked(out, result, heirs[id], with_steps)
    page.write_table(out, results, is_brief=not with_steps)
    if not with_steps:
        out.print("For all steps and counterexamples, add --steps or run 'symbounds show ID'.")


def _what_if(ids: list[str], arguments: Namespace) -> int:
    from symbounds import catalog
    from symbounds.display import terminal_results as page
    from symbounds.display.terminal import console

    without = list(dict.fromkeys(arguments.without))
    named = {id: [name for name, _ in catalog.get(id).statement.hypotheses] for id in ids}
    having = [id for id in ids if set(without) <= set(named[id])]
    if not arguments.ids:  # an outside result has no proof here that could break
        having = [id for id in having if catalog.documented(id) != "cited"]
    if not having or (arguments.ids and having != ids):
        raise InputError(_no_such_hypothesis(without, named, bool(arguments.ids)))
    originals = check_with_progress(having, jobs=arguments.jobs)
    results = check_with_progress(having, without, arguments.jobs)
    pairs = list(zip(results, originals, strict=True))
    if arguments.json:
        rows = [
            _as_json(result) | {"used_by": [s.label for s in page.steps_using(original, without)]}
            for result, original in pairs
        ]
        print_json({"results": rows})
    else:
        out = console()
        for result, original in pairs:
            page.write_what_if(out, result, original)
        if len(results) > 1:
            page.write_table(out, results)
    return exit_status(result.status for result in results)


def _no_such_hypothesis(without: list[str], named: dict[str, list[str]], chosen: bool) -> str:
    if not chosen:
        return f"no result has the hypothesis {' and '.join(map(repr, without))}"
    id, missing = next((id, name) for id in named for name in without if name not in named[id])
    known = ", ".join(dict.fromkeys(filter(None, named[id]))) or "none"
    return f"{id} has no hypothesis named {missing!r}; it has: {known}"


def show(arguments: Namespace) -> int:
    from symbounds import catalog
    from symbounds.display import terminal_results as page
    from symbounds.display.terminal import console

    id = catalog.get(arguments.id).statement.id
    [result] = check_with_progress([id])
    used = catalog.verify(result.uses)  # checked already, on the way
    page.write_in_full(console(), result, used, _heirs([result])[result.statement.id])
    return HOLDS


def _heirs(results: Sequence[CheckedResult]) -> dict[str, list[str]]:
    """For each that does not hold, the results of the whole catalogue whose proofs lean on it."""
    from symbounds import catalog
    from symbounds.display.terminal_results import heirs_of

    fallen = [result.statement.id for result in results if not result.status.holds]
    ids = catalog.ids() if fallen else []
    uses = {id: [used.statement.id for used in catalog.get(id)._script.used()] for id in ids}
    heirs: dict[str, list[str]] = {result.statement.id: [] for result in results}
    return heirs | {id: heirs_of(id, uses) for id in fallen}


def check_with_progress(
    ids: Sequence[str], without: Sequence[str] = (), jobs: int | None = None
) -> list[CheckedResult]:
    from symbounds import catalog
    from symbounds.display.terminal import progress

    with progress("checking", len(ids)) as advance:
        return catalog.verify(
            list(ids),
            without=tuple(without),
            jobs=jobs,
            progress=lambda result: advance(result.statement.id),
        )


def _as_json(result: CheckedResult) -> dict[str, object]:
    statement, broken = result.statement, result.broken_step
    return {
        "id": statement.id,
        "title": statement.title,
        "status": result.status,
        "reason": result.reason,
        "cites": list(result.cites),
        "provided": list(result.provided),
        "uses": list(result.uses),
        "without": list(result.dropped),
        "witness": witness_json(next(iter(result.refutations), None)),
        "broken_step": None if broken is None else broken.label,
        "repair": statement.repair or None,
        "asides": [
            {
                "claim": str(aside.verdict.problem.claim),
                "status": aside.verdict.status,
                "printed": aside.printed and str(aside.printed.problem.claim),
                "printed_status": aside.printed and aside.printed.status,
                "witness": witness_json(aside.printed),
            }
            for aside in result.asides
        ],
        "steps": [
            {
                "label": step.label,
                "claim": str(step.claim),
                "status": step.status,
                "rule": step.rule,
                "reason": step.reason,
                "provided": list(step.provided),
                "witness": witness_json(step.verdict),
            }
            for step in result.steps
        ],
    }
