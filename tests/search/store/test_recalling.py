"""A second check searches for nothing, and no entry can change what it says."""

import copy
import json
import random
import shutil
import sqlite3
import sys
import zlib
from contextlib import closing, suppress
from contextvars import copy_context
from fractions import Fraction
from functools import partial
from math import inf
from time import process_time
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import symbounds as sb
from symbounds.budget import Budget, cutoff, meter
from symbounds.chain.resolving import plan_of
from symbounds.chain.stored import transcribed_findings
from symbounds.cli import build_parser, main
from symbounds.drafts import left_open
from symbounds.drafts.judging.versions import establish_ground
from symbounds.drafts.outcome import Outcome
from symbounds.kernel.certified.constants import with_constant
from symbounds.kernel.terms import num, var
from symbounds.kernel.verdict import Status, unknown
from symbounds.numerics import constants, sizes, thresholds
from symbounds.numerics.algebra import Algebra
from symbounds.search import checking, worker
from symbounds.search.decide import decide, establish
from symbounds.search.store import recalling, transcript
from symbounds.search.store.database import fetch, keep
from symbounds.search.store.writing import to_bytes
from symbounds.search.worker import pool, serve
from symbounds.syntax.inputs import make_problem
from symbounds.syntax.text.reader import parse

CLAIMS = [
    ("log(1 + x) <= x", {"assume": ["x > -1"]}),
    ("log(1 + x) <= x", {}),
    ("log(1 + x) < x", {"assume": ["x > -1"]}),
    ("x <= 1", {"assume": ["x > 1", "x < 0"]}),
    ("E[X]**2 <= E[X**2]", {"random": "X"}),
    ("E[X]**2 >= E[X**2]", {"random": "X"}),
    ("E[X] <= t", {"random": "X", "assume": ["X <= 0", "t > 0"]}),
    ("norm(x + y) <= norm(x)", {"vectors": "x y"}),
]
DRAFT = r"""Let $x > 0$.
\[ \log(1 + x) \le x \]
\[ (a+b)^2 = a^2 + ab + b^2 \]
\[ 0 < 1 \]
"""
STATUSES = ["proved", "refuted", "undefined", "vacuous", "unknown", "cited", "conditional"]


@pytest.fixture
def searches(monkeypatch):
    """The tasks that went to a worker for anything but a replay."""
    seen, run_all = [], pool.run_all

    def spy(function, tasks, *more, **named):
        tasks = list(tasks)
        seen.extend([] if isinstance(function, recalling._Replay) else tasks)
        return run_all(function, tasks, *more, **named)

    monkeypatch.setattr(pool, "run_all", spy)
    monkeypatch.setattr(worker, "run_all", spy)
    return seen


def claims():
    verdicts = (sb.check(claim, timeout=60, **given) for claim, given in CLAIMS)
    return [(v.status, v.reason, str(v.witness), v.provided) for v in verdicts]


def results(name="mine"):
    outside = sb.Result("outside", "x <= x**2", hypotheses={"large": "x >= 1"}, cited="A book")
    own = sb.Result(name, "x <= x**2 + 1", hypotheses={"large": "x >= 1"})
    own.chain("x").le("x**2", by=outside.at()).le("x**2 + 1")
    wrong = sb.Chain("x", assume=["x > 0"]).le("x + 1").le("x**2")
    checked = own.check(timeout=60), own.check(without="large", timeout=60), wrong.check(timeout=60)
    return [(c.status, c.cites, [(s.status, s.reason) for s in c.steps]) for c in checked]


@pytest.fixture
def draft(tmp_path):
    def steps(text=DRAFT):
        (path := tmp_path / "a.tex").write_text(text)
        return [step.to_json() for step in sb.check_draft(path, jobs=1).steps]

    return steps


def stored(folder):
    with closing(sqlite3.connect(folder / "symbounds-proofs.sqlite3")) as database:
        keys = [key for (key,) in database.execute("SELECT key FROM entries ORDER BY rowid")]
    return fetch(keys)


def text_of(entry):
    return zlib.decompress(entry.data)


def mutated(entry, rng):
    """Still a table, so that the change reaches the kernel."""
    rows, roots = json.loads(text_of(entry))
    for _ in range(rng.choice([1, 1, 3])):
        k = rng.randrange(1, len(rows))
        row, alike = rows[k], [r for r in rows if r[0] == rows[k][0]]
        place = rng.randrange(len(row))
        if row[0] == "int":
            row[1] = hex(rng.choice([-1, 0, 1, 2, 10**400]))
        elif row[0] == "plain" and row[1] in STATUSES:
            row[1] = rng.choice(STATUSES)
        elif row[0] == "op" and rng.random() < 0.5:
            row[1] = rng.choice(["le", "lt", "ge", "add", "mul", "pow", "exp"])
        elif type(row[place]) is int:
            kin = [j for j in range(k) if rows[j][0] == rows[row[place]][0]]
            row[place] = rng.choice(kin or [k])
        else:
            rows[k] = copy.copy(rng.choice(alike))
    return entry._replace(data=zlib.compress(json.dumps([rows, roots]).encode()))


def test_a_claim_is_replayed(searches):
    first = claims()
    assert {answer[0] for answer in first} == set(STATUSES[:4]) and len(searches) == len(CLAIMS)
    assert claims() == first and len(searches) == len(CLAIMS)


def test_a_result_is_replayed_under_another_name(searches):
    first = results()
    assert [(status, cites) for status, cites, _ in first][::2] == [
        ("conditional", ("A book",)),
        ("refuted", ()),
    ]
    searches.clear()
    assert results("renamed") == first and not searches


def test_a_step_is_replayed_on_another_line(searches, draft):
    first = draft()
    assert [step["status"] for step in first] == ["proved", "unknown", "proved"]
    assert first[1]["repair"]
    searches.clear()
    assert draft() == first
    moved = draft("\n\n" + DRAFT)
    assert not searches and [fact["line"] for fact in moved[0]["relies_on"]] == [3]
    assert draft(DRAFT.replace("x > 0", "x > -2"))[0]["status"] != "proved" and searches


def test_an_unknown_is_reused_for_one_version_and_no_larger_budget(searches, monkeypatch):
    def is_searched(seconds):
        searches.clear()
        verdict = sb.check("x <= y", timeout=seconds)
        assert verdict.status == "unknown" and verdict.cut_short
        return bool(searches)

    def gives_up(problem, *_):
        searches.append(problem)
        return unknown(problem, "No rule.", cut_short=True), is_unlucky

    monkeypatch.setattr(checking, "_in_worker", gives_up)
    is_unlucky = True
    assert is_searched(50) and is_searched(50)
    is_unlucky = False
    assert [is_searched(s) for s in (50, 50, 40, 60, 50)] == [True, False, False, True, False]
    monkeypatch.setattr(recalling, "_code", lambda: "the next version")
    assert is_searched(50)


@pytest.mark.parametrize(
    ("end", "had", "is_starved"), [(0, 1, True), (0, 99, False), (inf, 1, False)]
)
def test_only_a_search_that_load_held_back_is_starved(end, had, is_starved):
    context = copy_context()
    context.run(cutoff.set, end)
    assert context.run(recalling.was_starved, 100, process_time() - had) is is_starved


def test_entries_that_are_swapped_and_sealed_again_change_nothing(store_folder, draft):
    first = claims(), results(), draft()
    entries = stored(store_folder)
    keys = list(entries)
    for shift in (1, -1):
        keep({key: entries[keys[(k + shift) % len(keys)]] for k, key in enumerate(keys)})
        assert (claims(), results(), draft()) == first


def test_entries_that_are_mutated_change_nothing(store_folder, draft, searches):
    first = claims(), results(), draft()
    count, rng = len(searches), random.Random(0)
    with closing(sqlite3.connect(store_folder / "symbounds-proofs.sqlite3")) as database, database:
        for key, entry in stored(store_folder).items():
            change = "UPDATE entries SET data = ? WHERE key = ?"
            database.execute(change, (mutated(entry, rng).data, key))
    assert (claims(), results(), draft()) == first and len(searches) > 1.5 * count


def test_the_kernel_refuses_a_mutated_claim_that_is_sealed_again(store_folder):
    verdicts = [sb.check(claim, timeout=60, **given) for claim, given in CLAIMS]
    rng, refused = random.Random(1), 0
    for verdict, entry in zip(verdicts, stored(store_folder).values(), strict=True):
        tasks = {k: (mutated(entry, rng).data, verdict.problem) for k in range(60)}
        found = recalling.replay_all(checking._recalled, tasks, 60).values()
        assert {v.status for v in found} <= {verdict.status}
        # Without its proof that a mean is finite, a verdict stands and says so.
        # A witness may be stored with no words.
        assert {v.reason for v in found if not v.provided} <= {verdict.reason, ""}
        refused += len(tasks) - len(found)
    assert refused > 200


def test_an_unknown_that_was_sealed_elsewhere_hides_nothing(store_folder, tmp_path, monkeypatch):
    """No replay can show that a search found nothing, so only the seal stands in its way."""
    problem = sb.check("x <= y", timeout=60).problem
    [key] = stored(store_folder)
    with monkeypatch.context() as patch:
        patch.setenv("SYMBOUNDS_CACHE", str(tmp_path))
        keep({key: recalling.entry_of([unknown(problem, "Forged.")])})
        assert sb.check("x <= y", timeout=60).reason == "Forged."
    shutil.copytree(tmp_path, store_folder, dirs_exist_ok=True)
    assert sb.check("x <= y", timeout=60).status == "refuted"


def test_the_holder_of_the_secret_can_forge_no_status_of_a_result(store_folder):
    first = results()
    entries, rng = stored(store_folder), random.Random(2)
    for _ in range(6):
        keep({key: mutated(entry, rng) for key, entry in entries.items()})
        for (status, cites, steps), before in zip(results(), first, strict=True):
            assert (status, cites) == before[:2]
            assert [step[0] for step in steps] == [step[0] for step in before[2]]


def test_the_holder_of_the_secret_can_forge_no_proof_or_finding_of_a_step(store_folder, draft):
    def gist():
        return [(s["status"], bool(s["slip"]), s["repair"], s["relies_on"]) for s in draft()]

    first = gist()
    entries, rng = stored(store_folder), random.Random(3)
    for _ in range(4):
        keep({key: mutated(entry, rng) for key, entry in entries.items()})
        assert gist() == first


@pytest.mark.parametrize(
    "data",
    [b"", b"\x80\x04N.", *map(zlib.compress, [b"[" * 10**5, b"[[],[0]]", b" " * 2**26])],
    ids=["empty", "pickle", "deep", "dangling", "bomb"],
)
def test_an_entry_that_is_no_table_is_searched_again(store_folder, searches, data):
    assert sb.check("x <= x + 1", timeout=60)
    keep({key: entry._replace(data=data) for key, entry in stored(store_folder).items()})
    assert sb.check("x <= x + 1", timeout=60) and len(searches) == 2


def best_constant(claim="x*(1 - x) <= C"):
    found = sb.best_constant(claim, "C", assume=["0 <= x <= 1"])
    return found.status, repr(found), found.is_named


def minimum(assume=("x > 0", "a > 0")):
    found = sb.minimize("x + a/x", "x", assume=assume)
    return found.status, repr(found), found.assumptions, [v.problem for v in found.verdicts]


def threshold():
    found = sb.solve_for("exp(-n*x) <= d", "x", assume=["n > 0", "0 < d < 1"])
    return found.status, repr(found)


@pytest.mark.parametrize("answer", [best_constant, minimum, threshold])
def test_a_number_is_certified_again_whatever_its_entry_says(answer, store_folder, searches):
    first, count = answer(), len(searches)
    [(key, entry)] = stored(store_folder).items()
    assert first[0] == "proved" and answer() == first and stored(store_folder) == {key: entry}
    assert len(searches) == count + (answer is threshold)
    rng = random.Random(4)
    for _ in range(3):
        keep({key: mutated(entry, rng)})
        assert answer() == first


@pytest.mark.parametrize(
    ("answer", "other"),
    [
        (best_constant, "2*x*(1 - x) <= C"),
        (minimum, ("x > 0", "a > 1")),
        (minimum, ("x >= 9", "a == 4")),
    ],
)
def test_the_evidence_for_another_question_is_no_answer(answer, other, store_folder):
    first = answer()
    [key] = stored(store_folder)
    assert answer(other) != first
    [entry] = (entry for name, entry in stored(store_folder).items() if name != key)
    keep({key: entry})
    assert answer() == first


def test_a_constant_is_named_only_with_a_failure_just_past_it():
    found = sb.best_constant("x*(1 - x) <= C", "C", assume=["0 <= x <= 1"])
    *ends, past = constants._evidence(found)
    x, constant = var("x"), var("C")
    problem = make_problem(sb.parse("x*(1 - x) <= C"), [sb.parse("0 <= x"), sb.parse("x <= 1")])

    def certified(failure):
        return constants._certified([*ends, failure], problem, constant, Fraction(1, 10**4))

    assert certified(past).is_named and not certified(None).is_named
    for wrong in ((), ((x, num(0)),), ((x, num(2)),), found.refutation, found.proof):
        assert certified(wrong) is None


def test_one_number_is_no_answer_where_a_formula_was_asked_for(store_folder):
    def constant(parameters):
        assume = ["0 <= x <= 1", "0 < a <= 1"]
        return str(sb.best_constant("a*x <= C", "C", assume, parameters=parameters).holds_at)

    assert constant("a") == "a"
    [key] = stored(store_folder)
    assert constant(()) == "1"
    [entry] = (entry for name, entry in stored(store_folder).items() if name != key)
    keep({key + b" evidence": entry})
    assert constant("a") == "a"


@pytest.mark.parametrize(
    ("holding", "is_sharp"),
    [("sqrt(2)", True), ("1.41422 + sqrt(exp(5000) + 1) - exp(2500)", False)],
)
def test_a_cancellation_does_not_make_a_constant_look_sharp(holding, is_sharp):
    problem, constant = make_problem("sqrt(2) <= C"), var("C")
    evidence = []
    for value in map(parse, (holding, "1.4142")):
        evidence += [value, decide(with_constant(problem, constant, value), Budget(10))]
    assert constants._certified([*evidence, None], problem, constant, Fraction(1, 10**4))
    found = constants._certified([*evidence, ()], problem, constant, Fraction(1, 10**4))
    assert (found is not None and found.is_named) == is_sharp


def test_nearby_claims_are_suggested_again_on_stored_answers(store_folder, searches):
    verdict = sb.check("x <= x**2", assume=["x > 0"], timeout=60)
    before, first = stored(store_folder), repr(verdict.suggest(timeout=60))
    after = stored(store_folder)
    assert "proved" in first and len(after) == len(before) + 1
    searches.clear()
    assert repr(verdict.suggest(timeout=60)) == first and not searches
    [key] = after.keys() - before
    keep({key: after[key]._replace(data=to_bytes([("range", verdict)]))})  # it is refuted
    assert repr(verdict.suggest(timeout=60)) == first


def test_a_derivation_is_replayed_whatever_its_entry_says(store_folder):
    def size():
        found = sb.sufficient("exp(-n*x) <= d", "n", ["x > 0", "0 < d < 1"], timeout=60)
        return found.status, repr(found), found.explain()

    first = size()
    [(key, entry)] = (p for p in stored(store_folder).items() if b"Finding" in text_of(p[1]))
    assert first[0] == "proved" and size() == first and fetch([key]) == {key: entry}
    keep({key: mutated(entry, random.Random(0))})
    assert size() == first


def test_a_transcript_gives_a_plan_no_proof_of_another(monkeypatch):
    def plan(end):
        return plan_of(sb.Chain("x", assume=["x > 0"]).le(end)._on_its_own())[0]

    monkeypatch.setattr(serve, "in_worker", lambda: True)
    with transcript.recording() as true:
        assert transcribed_findings(plan("x + 1"), 60)["line", 0].theorems
    with transcript.recording() as false:
        assert transcribed_findings(plan("x - 1"), 60)["line", 0].verdicts
    with transcript.recording([false[0]._replace(answer=true[0].answer)]):
        assert ("line", 0) not in transcribed_findings(plan("x - 1"), 60)


def test_a_guess_is_remembered_for_its_own_arguments():
    asked = []

    @transcript.guessed
    def roots(square: int) -> tuple[int, ...]:
        asked.append(square)
        return (square // 2,)

    with transcript.recording() as first:
        roots(4)
    with transcript.recording(transcript.as_exchanges(first)):
        assert [roots(9), roots(4)] == [(4,), (2,)]
    assert asked == [4, 9]


@pytest.mark.parametrize("at", [{"a": 3}, {}])
def test_no_entry_changes_a_closed_form_away_from_the_points_that_are_tried(at, monkeypatch):
    forged = parse("1/a + max(0, a - 10**99)")
    monkeypatch.setattr(Algebra, "roots", lambda *_: [forged])
    monkeypatch.setattr(thresholds, "_checked", lambda *_: (None, "It agrees with samples."))
    monkeypatch.setattr(serve, "in_worker", lambda: True)

    def form():
        thresholds._forms.cache_clear()
        return sb.solve_for("a*x >= 1", "x", at, assume=["a > 0"], timeout=60).form

    assert form() is forged
    monkeypatch.setattr(Algebra, "roots", lambda *_: [])
    with suppress(sb.NoAnswer):
        assert form() is None


@pytest.mark.parametrize("start", [None, 16])
def test_a_sample_size_starts_from_a_stored_tail_only_if_it_is_one(start, monkeypatch):
    monkeypatch.setattr(serve, "in_worker", lambda: True)
    size = partial(sb.sample_size, "(n - 100)*(n - 200) > 0", "n", timeout=60)
    with monkeypatch.context() as forging:
        if start:
            forging.setattr(sizes, "earlier_start", Mock(side_effect=[start, 256]))
        assert size() == 201
    monkeypatch.setattr(sizes, "settled_tail", spy := Mock(wraps=sizes.settled_tail))
    assert size() == 201 and spy.called == bool(start)


def test_an_earlier_answer_spares_its_search_and_costs_its_work():
    problem, asked = sb.check("x <= x + 1", timeout=60).problem, []

    @transcript.transcribed(lambda _: None)
    def counted(problem, budget):
        asked.append(problem)
        meter.work += 1000
        return len(asked)

    with transcript.recording() as first:
        counted(problem, None)
    before = meter.work
    with transcript.recording(first):
        assert [counted(problem, None), counted(problem, None)] == [1, 2]
    assert meter.work - before == 2000


def test_an_open_step_needs_no_worker(draft, monkeypatch):
    text = "Let $x > 0$.\n\\[ \\KL(p \\| q) \\le x \\]\n"
    first = draft(text)
    assert [step["status"] for step in first] == ["unknown"]
    monkeypatch.setattr(pool, "_Task", None)
    assert draft(text) == first


@pytest.mark.parametrize(("search", "is_packed"), [(establish_ground, True), (establish, False)])
def test_an_open_step_is_replayed_if_it_may_report_a_proof(search, is_packed):
    question = SimpleNamespace(premises=(), laws=())
    with transcript.recording() as exchanges:
        assert search(make_problem(sb.parse("0 < 1"), []), Budget(5)).proofs
    data = left_open.packed(Outcome(Status.UNKNOWN, "It held."), question, [], exchanges)
    assert bool(data) == is_packed


@pytest.mark.parametrize(
    ("before", "now", "reason"),
    [("35", "57", "line 5, line 7"), ("35", "55", None), ("33", "57", None), ("35", "5", None)],
)
def test_an_open_step_is_not_recalled_unless_its_lines_correspond(before, now, reason):
    question = SimpleNamespace(premises=(), laws=())
    before, now = ([f"line {digit}" for digit in digits] for digits in (before, now))
    data = to_bytes(["line 3, line 5", "x <= 1", (), (), 7, True, before])
    outcome = left_open.unpacked(data, question, now)
    assert (outcome and outcome.reason) == reason
    assert not left_open.unpacked(to_bytes(["", "", (), (0,), 7, True, before]), question, before)


def test_the_optional_solver_is_part_of_the_version(tmp_path, monkeypatch):
    (tmp_path / "clarabel").mkdir()
    (tmp_path / "clarabel" / "__init__.py").touch()
    (tmp_path / "clarabel-9.0.dist-info").mkdir()
    monkeypatch.delitem(sys.modules, "clarabel", raising=False)
    before = recalling._code.__wrapped__()
    monkeypatch.syspath_prepend(tmp_path)
    assert recalling._code.__wrapped__() != before


@pytest.mark.parametrize("place", [1, 2, 3])
def test_no_cache_goes_anywhere_in_a_command_of_two_words(place):
    words = ["plot", "slack", "x <= 1", "-o", "a.pdf"]
    assert not build_parser().parse_args(words).no_cache
    words.insert(place, "--no-cache")
    assert build_parser().parse_args(words).no_cache


def test_no_cache_on_the_command_line(store_folder, searches):
    words = ["check", "x <= x + 1", "--timeout", "60"]
    assert main([*words, "--no-cache"]) == 0 and not store_folder.exists()
    assert main(words) == main(words) == main([*words, "--no-cache"]) == 0
    assert len(searches) == 3
