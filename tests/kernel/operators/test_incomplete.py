"""From an entry that has a name and an arity alone, nothing follows."""

import pytest

from symbounds.budget import Budget
from symbounds.kernel import terms
from symbounds.kernel.certified import exact, intervals, witness
from symbounds.kernel.core import Goal, Refusal
from symbounds.kernel.defined import conditions
from symbounds.kernel.finite.reals import Reals
from symbounds.kernel.finite.values import Undecided
from symbounds.kernel.operators import OPERATORS, Operator, register
from symbounds.kernel.probability.moments import sized_operands
from symbounds.kernel.real.calculus import derivative, smoothness
from symbounds.kernel.real.logic import compare_inside
from symbounds.kernel.real.signs import is_evident
from symbounds.kernel.terms import FALSE, fact, node, num, random_var, var

X, Y = var("x"), var("y")
