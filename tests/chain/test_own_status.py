"""Whatever is shown beside a line, a chain or a result is about that very claim."""

from itertools import product

import pytest

import symbounds as sb
from symbounds.chain import running
from symbounds.search import worker

TRUTH = {"x**2 >= 0": "proved", "s >= 0": "proved", "x >= 5": "refuted"}


def result(**more):
    return sb.Result("r", "x <= x + 1", **more)


@pytest.mark.parametrize("claims", list(product(TRUTH, repeat=3)))
def test_lines_keep_their_statuses_however_they_are_repeated(claims):
    proof = result(define={"s": "x**2"})
    lines = [proof.have(claim) for claim in claims]
    proof.have("x <= x + 1")
    for claim, line in zip(claims, lines, strict=True):
        assert (str(line.check().conclusion), line.status) == (claim, TRUTH[claim])


def test_a_chain_that_was_continued_keeps_its_own_status():
    proof = result()
    true = proof.chain("x").le("x + 1")
    false = true.le("x - 1")
    true_again = false.le("x + 2")
    assert [c.status for c in (true, false, true_again)] == ["proved", "refuted", "unknown"]
    assert [len(c.steps) for c in (true, false, true_again)] == [1, 2, 3]


def test_a_chain_with_no_step_has_no_status():
    proof = result()
    empty = proof.chain("x")
    proof.have("x**2 >= 0")
    with pytest.raises(sb.InputError, match="no step"):
        empty.check()


def test_an_edit_after_a_check_is_seen():
    proof = result()
    first = proof.chain("x")
    line = proof.have("x**2 >= 0")
    assert proof.status == "proved"
    false = first.le("x - 1")
    assert (false.status, line.status, proof.status) == ("refuted", "proved", "unknown")


def test_an_answer_about_another_line_is_refused(monkeypatch):
    judge = running.judge

    def swapping(script, plan, groups, found, *rest):
        swapped = {("line", 0): found["line", 1], ("line", 1): found["line", 2]}
        return judge(script, plan, groups, found | swapped, *rest)

    monkeypatch.setattr(running, "judge", swapping)
    proof = result()
    lines = [proof.have(claim) for claim in ("x**2 >= 0", "x >= 5", "x**4 >= 0")]
    assert [line.status for line in lines] == ["unknown", "unknown", "proved"]


def test_a_remark_shows_the_line_that_it_was_given():
    proof = result()
    cited = proof.have("exp(x) > x", by=sb.cite("a book"))
    proof.have("exp(x) > x")
    proof.remark(cited)
    assert proof.check().asides[0].verdict.status == "cited"


@pytest.mark.parametrize("start", [sb.Chain, lambda x: result().chain(x)])
@pytest.mark.parametrize(
    ("middle", "end", "status"),
    [
        ("x - 1", "x + 1", "unknown"),
        ("x + 1/x**2", "x + 1", "unknown"),
        ("x + 1", "x - 1", "refuted"),
        ("x - 1", "x - 1/2", "refuted"),
        ("x + 1", "x + 1 + 1/x**2", "undefined"),
    ],
)
def test_the_ends_fall_only_to_a_witness_of_their_own(start, middle, end, status):
    checked = start("x").le(middle).le(end).check()
    assert (checked.status, checked.conclusion_fails) == (status, status == "refuted")


def test_a_declared_integer_is_one_in_every_line():
    proof = result(integers="j, k")
    lines = [proof.have("k**2 >= k"), proof.have("j**2 >= -j", each="j")]
    proof.remark("k**2 >= k")
    proof.remark("m**2 >= m", integers="m")
    assert [line.status for line in lines] == ["proved", "proved"]
    assert [aside.verdict.status for aside in proof.check().asides] == ["proved", "proved"]


def test_each_citation_of_a_line_is_shown():
    chain = sb.Chain("x").le("exp(x)", by=[sb.cite("one"), sb.cite("two"), sb.cite("one")])
    assert chain.check().cites == ("one; two",)


def test_a_citation_does_not_outlive_its_hypotheses_or_its_statement():
    proof = sb.Result("r", "x <= exp(x) + y**2", hypotheses={"x": "x > 0", "z": "z > 0"})
    proof.conclude(by=sb.cite("a book"))
    assert proof.check(without="z").cites == ("a book",)
    assert proof.check(without="x").cites == ()
    assert proof.variant("v", statement="x <= exp(x)").check().cites == ()


def test_no_source_is_no_citation():
    assert result(cited=None).status == "proved"


@pytest.mark.parametrize(
    ("reason", "then"),
    [
        ("The worker process ended unexpectedly (signal SIGKILL).", "proved"),
        (worker.pool._out_of_time(10).reason, "unknown"),
    ],
)
def test_a_lost_worker_is_replaced_but_a_time_limit_stands(monkeypatch, reason, then):
    def lost(function, tasks, seconds, jobs, on_end, on_report):
        for position in range(len(tasks)):
            on_end(position, worker.Stopped(reason, timed_out="time limit" in reason))

    chain, user = sb.Chain("x").le("x + 1"), result()
    user.conclude(by=chain)
    with monkeypatch.context() as patch:
        patch.setattr(worker, "run_all", lost)
        assert (user.status, chain.status) == ("unknown", "unknown")
    assert (user.status, chain.status) == (then, then)
    assert user.check(timeout=60).status == "proved"
