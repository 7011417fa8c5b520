import random

import pytest

import symbounds as sb
from symbounds.kernel.core import settles
from symbounds.kernel.replay import derivation_of, replay
from symbounds.search.pruning import fewest, pruned


def test_the_fewest_items_have_none_to_spare():
    generator = random.Random(0)
    for _ in range(200):
        enough = [set(generator.sample(range(9), generator.randrange(4))) for _ in range(2)]

        def suffices(items, enough=enough):
            return any(needed <= set(items) for needed in enough)

        kept = fewest(range(9), suffices)
        assert suffices(kept) and not any(suffices(set(kept) - {item}) for item in kept)


@pytest.mark.parametrize(
    ("claim", "needed", "idle"),
    [
        ("x*y >= 2", ["x >= 1", "y >= 2"], ["x <= 7", "x*y <= z"]),
        ("log(1 + x) >= x - x**2", ["x >= 0"], ["y > x"]),
        ("E[X] <= E[Y]", ["X <= Y"], ["X >= 0", "Y <= 5"]),
    ],
)
def test_a_pruned_theorem_has_just_what_it_needs_and_replays(claim, needed, idle):
    random = [name for name in "XY" if name in claim]
    verdict = sb.check(claim, [*needed, *idle], random=random, timeout=60)
    theorem = pruned(verdict.proofs, 30)[-1]
    facts = set(map(str, theorem.goal.facts))
    assert facts >= set(needed) and facts.isdisjoint(idle)
    assert settles(replay(derivation_of(theorem), theorem.goal), verdict.problem.goals[-1])


def test_with_no_time_the_theorem_stays():
    [theorem] = sb.check("x*x >= x", ["x >= 1", "y > 0"], timeout=60).proofs
    assert pruned([theorem], 0) == [theorem]
