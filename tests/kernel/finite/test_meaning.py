"""Each operator and each fact, where it holds, where it fails, and where it must stay open."""

import itertools
import random
from fractions import Fraction

import pytest

import symbounds as sb
from symbounds.budget import Budget
from symbounds.kernel.binding import mark_random
from symbounds.kernel.finite.evaluate import Evaluator
from symbounds.search.prove.real import prove_real

BIT, SIGN = {0: "1/2", 1: "1/2"}, {1: "1/2", -1: "1/2"}
STICKY = [["3/4", "1/4"], ["1/4", "3/4"]]
MODEL = sb.Model(
    [
        ("1/2", {"X": 0, "Y": 1, "D": [0, 0, 1]}),
        ("1/4", {"X": 1, "Y": 1, "D": [1, 1, 0]}),
        ("1/4", {"X": 2, "Y": 0, "D": [1, 0, 0]}),
    ],
    U=sb.variable(BIT),
    V=sb.variable(BIT),
    Z=sb.iid(BIT),
    Zp=sb.iid(BIT),
    s=sb.iid(SIGN),
    R=sb.repeated(BIT),
    M=sb.markov(STICKY),
    N=sb.markov(STICKY, start=[1, 0]),
    A="Lambda(Seq(Z[j], (j, 1, i)), i)",
    C="Lambda(Seq(M[j], (j, 1, i)), i)",
    F="Lambda(Seq(D[j], (j, 1, i)), i)",
    W="Lambda(Indicator(i >= 1)*(2*Z[i] - 1), i)",
    a=[3, 1, 2],
    h={0: 2, 1: 5},
    loss={(1, 0): "1/3", (2, 1): 1},
    table={(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 2, ...: 1},
    clip="Lambda(Sum(min(1, max(0, v[j])), (j, 1, 3)), v)",
    total="Lambda(Sum(v[j], (j, 1, 3)), v)",
    wave="Lambda(v[1]**2/(1 + v[1]**2), v)",
    c=[1],
    n=3,
)


def truth(text, prover=None):
    formula = mark_random(sb.parse(text, functions=MODEL._values), MODEL._random)
    return Evaluator(MODEL._values, Budget(100), prover).holds(formula)


def each(text, guard=""):
    return f"ForAll(implies(integer(i){guard and ' and '}{guard}, {text}), i)"


TRUE = [
    "E[X] == 3/4 and Var[X] == 11/16 and P[X >= 1 and Y == 1] == 1/4",
    "E[X | Y] == If(Y == 1, 1/3, 2) and Var[X | Y] == 2*Y/9",
    "P[X == 0 | Y, X] == Indicator(X == 0)",
    "E[U | exp(U)] == U and E[U | sqrt(2)*sqrt(2)*U + 2*(1 - U)] == 1/2",
    "E[exp(U)] == (1 + e)/2 and floor(E[pi*U]) == 1 and log(8, 2) == 3 and 0**0 == 1",
    "Sum(a[i], (i, 1, n)) == 6 and Product(a[i], (i, 1, n)) == 6 and Sum(a[i], (i, 3, 2)) == 0",
    "Sum(i, (i, 1/2, 5/2)) == 3 and Product(i, (i, 1, 0)) == 1 and Norm(a[i], (i, 1, n))**2 == 14",
    "Sum(a[i], (i, -99, 10**9)) == 2*10**9 + 300 and Sum(R[i], (i, 1, 10**9)) == 10**9*R[0]",
    "Sum(Indicator(i > 150), (i, 1, 200)) == 50 and Sum(Indicator(i < 900), (i, 1, 200)) == 200",
    "ArgMax(Indicator(i >= 150), (i, 1, 10**9)) == 150 and Sum(i, (i, 1, 200)) == 20100",
    "Sum(E[N[i]], (i, 1, 200)) < 100 and ForAll(E[M[i]] == 1/2, (i, 1, 10**9))",
    "Sup(a[i], (i, 1, n)) == 3 and Inf(a[i], (i, 1, n)) == 1 and ArgMax(a[i], (i, 3, 9)) == 3",
    "a[0] == 3 and a[99] == 2 and Seq(a[j], (j, 1, 2))[3] == 0",
    "Seq(j - 1, (j, 1, 2)) == Seq(1, (j, 2, 2)) and (1, 2) != (1, 2, 0) and (U, V) != 0",
    "Let(E[x*U], (x, U)) == U/2 and E[U*U] == 1/2",
    "E[Sum(Z[i], (i, 1, X))] == 3/8 and E[a[X + 1]] == 9/4 and E[Z[Z[1] + 1]] == 1/4",
    "If(X > 0, 1/X, 0) <= 1 and implies(X > 0, log(X) >= 0)",
    "h(U) == 2 + 3*U and h(7) == 0 and h(sqrt(2)**2 - 1) == 5 and table(Seq(1, (j, 1, 2))) == 2",
    "Sup(h(z), z) == 5 and Inf(h(z), z) == 0 and Sup(min(z, 1), z) == 1",
    "Sup(E[h(z + 0)*U | U], z) == 5*U",
    "P[M[1] == M[3]] == 5/8 and P[M[-5] == 1] == 1/2 and P[N[3] == 1] == 3/8 and N[-2] == 0",
    "E[M[2] | M[1], M[3]] == If(M[1] == M[3], 1/10 + 4*M[1]/5, 1/2)",
    "E[M[501] | C[500]] == 1/4 + M[500]/2 and E[Z[3] | A[2]] == 1/2 and E[Z[1]*s[1] | Z] == 0",
    "P[Sup(Z[i], (i, 1, 40)) == 0] == 2**(-40) and E[Product(1 + Z[i], (i, 1, 30))] == (3/2)**30",
    "P[Sum(Z[i]*Z[i + 1], (i, 1, 30)) == 30] == 2**(-31)",
    "ForAll(0 <= loss(k, z) <= 1, k, z) and Exists(loss(k, z) == 1/3, k, z)",
    "ForAll(h(z) != 3, z) and ForAll(min(1, abs(z)) <= 1, z) and ForAll(exp(z) >= 0, z)",
    "P[ForAll(h(z) <= 4 + U, z)] == 1/2",
    each("1 <= a[i] <= 3") + " and " + each("0 <= N[i] <= 1"),
    each("a[i] == 2", "i >= 3") + " and " + each("1/i <= 1/2", "i >= 2"),
    each("E[M[i]*M[i + 1]] == 3/8") + " and " + each("Var[Z[i]] == 1/4"),
    each("Sum(a[j], (j, 1, i)) == 2*i", "i >= 2"),
    each("ForAll(a[j] >= 1, (j, 1, i))"),
    "independent(U, V) and independent(U, abs(U - V)) and independent(X, U, Z, s, M)",
    "independent(Z[1], Z[2]) and independent(Z) and independent(Seq(Z[j], (j, 1, 9)))",
    "independent(Lambda((Z[i], s[i + 1]), i)) and independent(a) and independent(W)",
    "same_law(U, V, 1 - U) and same_law(Z, Zp) and same_law(Z, Lambda((s[i] + 1)/2, i))",
    "same_law(M) and same_law(R) and iid(Z) and rademacher(s)",
    "stationary(M) and stationary(R) and stationary(Lambda(M[i] - M[i - 1] + U, i))",
    "ghost(Zp, M) and ghost(Zp, R) and bounded(X, 0, 2) and centred(s[4])",
    "measurable(Y, X) and measurable(U*V, (U, V)) and measurable(Z[5], Z) and measurable(R, R[9])",
    "filtration(A) and filtration(C) and filtration(F) and adapted(W, A) and centred(W, A)",
    "adapted(Lambda(Indicator(i >= 1)*D[i], i), F) and predictable(Lambda(W[i - 1], i), A)",
    "centred(Lambda(Indicator(i >= 2)*(M[i] - 1/4 - M[i - 1]/2), i), C)",
    "bounded_differences(clip, c, 3) and bounded_differences(table, c, 2)",
]
FALSE = [
    "X <= 1",
    "E[X] > 3/4",
    "Let(E[x*U], (x, U)) == 1/2",
    "ForAll(h(z) >= 2, z)",
    "ForAll(h(z) <= 4, z)",
    "ForAll(loss(k, z) < 1, k, z)",
    "ForAll(z**2 >= z, z)",
    "ForAll(integer(z), z)",
    "ForAll(v[1] <= 5, v)",
    "ForAll(ForAll(v[i] <= 5, (i, 1, 10**9)), v)",
    "ForAll(i != 777, (i, 1, 10**9))",
    "Exists(h(z) == 3, z)",
    each("a[i] <= 2"),
    each("a[i] >= 2", "i >= 2"),
    each("i <= 5000"),
    each("a[i] <= 2", "i <= -77"),
    each("Z[i] == 0", "i > 50"),
    each("E[N[i]] == 0"),
    "independent(X, Y)",
    "independent(U, V, abs(U - V))",
    "independent(Z[1], Z)",
    "independent(M[1], M[30])",
    "independent(R)",
    "independent(M)",
    "independent(Lambda(Z[i] + Z[i + 1], i))",
    "independent(Lambda(If(i == 20, Z[19], Z[i]), i))",
    "same_law(X, Y)",
    "same_law(Z, M)",
    "same_law(N)",
    "same_law(D)",
    "same_law(W)",
    "iid(R)",
    "stationary(N)",
    "stationary(D)",
    "stationary(a)",
    "stationary(Lambda(Z[i] + Z[0], i))",
    "rademacher(Z)",
    "rademacher(Lambda(2*R[i] - 1, i))",
    "ghost(Z, Z)",
    "ghost(R, Z)",
    "ghost(Zp, N)",
    "measurable(X, Y)",
    "measurable(Z, R)",
    "measurable(Z[3], A[2])",
    "filtration(Z)",
    "adapted(Z, A)",
    "predictable(W, A)",
    "centred(Lambda(Indicator(i >= 1)*(2*M[i] - 1), i), C)",
    "centred(X)",
    "bounded(X, 0, 1)",
    "bounded_differences(total, c, 3)",
    "bounded_differences(clip, Lambda(1/2, i), 3)",
    "bounded_differences(table, Lambda(i - 1, i), 2)",
]
# Each is false, but only where no sample looks; or it rests on a term without meaning.
OPEN = [
    "ForAll(z**2 != 2, z)",
    "ForAll(abs(z - 77) >= 1/1000, z)",
    "ForAll(h(2*z - 12345) <= 4, z)",
    "ForAll(h(v[7] - 31) <= 4, v)",
    each("(i - 4321)**2 > 0"),
    each("E[N[i]] < 1/2 - 2**(-99)"),
    "independent(Lambda(Z[i] + Z[i + 50], i))",
    "independent(Lambda(If(i == 1, Z[500], Z[i]), i))",
    "independent(Z, Lambda(Z[i + 50], i))",
    "stationary(Lambda(Z[i] + Z[90], i))",
    "same_law(Z, Lambda(If(i == 40, Z[39], Z[i]), i))",
    "bounded_differences(Lambda(2*Indicator(v[1]**2 == 2), v), c, 1)",
    "Sup(-(z - 7)**2, z) < 0",
    "ForAll(measurable(Z[z], X), z)",
    "ForAll(Var[Z[z]] == 0, z)",
    "Var[Indicator(ForAll(U*z**2 != 2, z))] == 0",
    "independent(Indicator(ForAll(Z[j] == 0 or j > 3, j)), Z)",
    "1/0 == 0",
    "log(X) <= 1",
    "a[1/2] == 3",
]


@pytest.mark.parametrize("text", TRUE)
def test_true(text):
    assert truth(text) is True


@pytest.mark.parametrize("text", FALSE)
def test_false(text):
    assert truth(text) is False


@pytest.mark.parametrize("text", OPEN)
def test_never_true_on_the_word_of_samples(text):
    assert truth(text) is not True
    assert truth(text, lambda goal: prove_real(goal, Budget(20), quick=True)) is not True


@pytest.mark.parametrize(
    "text",
    [
        "ForAll(z**2 + 1 >= 2*z, z)",
        "ForAll(If(z <= 1, z, 1) <= 1, z)",
        each("i**2 >= i"),
        "bounded_differences(wave, c, 1)",
    ],
)
def test_a_theorem_settles_what_bounds_leave_open(text):
    assert truth(text) is None
    assert truth(text, lambda goal: prove_real(goal, Budget(60))) is True


def test_a_theorem_of_something_else_settles_nothing():
    def cheat(goal):
        return prove_real(goal.to_show(sb.parse("x**2 >= 0")), Budget(20))

    assert truth("ForAll(z**2 != 2, z)", cheat) is None


@pytest.mark.parametrize("seed", range(12))
def test_dynamic_programming_agrees_with_listing_the_paths(seed):
    rng, n = random.Random(seed), 5

    def law():
        weights = [rng.randint(1, 3), rng.randint(0, 3), rng.randint(0, 3)]
        return [Fraction(w, sum(weights)) for w in weights]

    start, matrix = law(), [law() for _ in range(3)]
    first, second = ({k: Fraction(rng.randint(-2, 2), 2) for k in range(3)} for _ in range(2))
    expected = {}
    for path in itertools.product(range(3), repeat=n):
        chance = start[path[0]] / 2**n
        for here, there in itertools.pairwise(path):
            chance *= matrix[here][there]
        plain = sum(first[x] for x in path)
        pairs = sum(x == y for x, y in itertools.pairwise(path))
        for signs in itertools.product((1, -1), repeat=n) if chance else ():
            signed = sum(s * second[x] for s, x in zip(signs, path, strict=True))
            key = (plain, 3 - 2 * plain, max(signed, plain), pairs, path[2])
            expected[key] = expected.get(key, 0) + chance
    model = sb.Model(Z=sb.markov(matrix, start=start), s=sb.iid(SIGN), f=first, g=second, n=n)
    plain, signed = "Sum(f(Z[i]), (i, 1, n))", "Sum(s[i]*g(Z[i]), (i, 1, n))"
    pairs = "Sum(Indicator(Z[i] == Z[i + 1]), (i, 1, n - 1))"
    joint = f"({plain}, 3 - 2*{plain}, max({signed}, {plain}), {pairs}, Z[3])"
    assert model.value(joint) == expected
    mean = sum(key[2] * chance for key, chance in expected.items())
    assert model.value(f"E[max({signed}, {plain})]") == mean
    assert model.value(f"E[E[max({signed}, {plain}) | Seq(Z[j], (j, 1, 2))]]") == mean


def test_signs_hide_the_sample_only_if_the_losses_have_one_size():
    model = sb.Model(Z=sb.markov(STICKY), s=sb.iid(SIGN))
    mean = "E[abs(Sum(s[i]*({}), (i, 1, 6))) | Seq(Z[j], (j, 1, 6))]"
    assert model.value(mean.format("2*Z[i] - 1")) == {Fraction(15, 8): 1}
    assert model.value(mean.format("Z[i]"))[0] == Fraction(3, 4) ** 5 / 2
