import pytest

from symbounds.budget import Budget
from symbounds.kernel.finite import certify


@pytest.fixture
def holds_in():
    """Whether a result's statement is true in a model. Raises if the model fails a hypothesis."""

    def check(result, model):
        problem = result._script.problem()
        return certify.holds(certify.example(problem, model, Budget(120)), problem.claim)

    return check
