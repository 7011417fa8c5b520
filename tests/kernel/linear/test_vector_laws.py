"""Each law holds in numpy, and fails there without each of its premises."""

import pytest

from symbounds.kernel.core import Refusal
from symbounds.kernel.probability.laws import LAWS, instance_of
from symbounds.kernel.terms import OO
from tests.fuzz.vectors import World, read

SUM = "Sum(v[i], (i, 1, n))"
ARGUMENTS = {
    "equals_for_equals": ["norm(x) <= 1; norm(y) <= 1; x == y"],
    "square_sign": ["x", "A", "a"],
    "definite": ["x; y", "A; transpose(A)"],
    "own_transpose": ["A"],
    "norm_sign": ["norm(x)", "norm(x, 1)", "norm(x, oo)"],
    "dimension": [""],
    "inner_size": ["x; y"],
    "inner_square": ["x; y", "A; B"],
    "holder": ["x; y"],
    "triangle": ["1; x; y", "2; x; y; z", "oo; x; -y"],
    "norm_order": ["x"],
    "coordinates": ["x; y"],
    "unit_length": ["k"],
    "norm_of_mean": [f"{SUM}; 1", "E[G | F]; 2", "E[G]; oo"],
    "mean_of_inner": ["E[dot(G, X[1])]", "Sum(dot(v[i], x), (i, 1, n))"],
    "square_of_mean": [f"{SUM}; c[i]", "E[G | F]; 1"],
    "variance_of_vector_sum": ["Sum(X[i], (i, 1, n))"],
    "variance_of_centred_sum": ["Sum(X[i], (i, 1, n))"],
    "mean_of_form": ["E[M | F]; x; y", "Sum(outer(v[i], z), (i, 1, n)); x; y"],
    "mean_of_trace": ["E[M]", "Sum(outer(v[i], z), (i, 1, n))"],
    "frobenius": ["A@x", "A@B"],
    "image_size": ["A; x"],
    "form_size": ["x; A; y"],
    "rayleigh": ["A; x"],
    "semidefinite": ["P"],
    "spectrum": ["A"],
    "symmetric_size": ["A"],
    "operator_triangle": ["A; B; -S"],
    "weyl": ["A; B"],
    "product_size": ["A; B"],
    "inverse_undoes": ["inverse(P)"],
    "inverse_size": ["inverse(P + A - transpose(A) + eye()/4)"],
    "rank_one_update": ["P; x; z"],
    "trace_size": ["A"],
    "diagonal": ["A"],
    "entrywise_size": ["x; y"],
    "entrywise_square": ["x"],
    "above_tangent": ["convex(f); x; y", "strongly_convex(f, mu); a; b", "smooth(f, L); x; G"],
    "descent": ["smooth(f, L); x; y", "smooth(f, L); a; b"],
    "cocoercive": [f"{c}; smooth(f, L); x; y" for c in ("convex(f)", "strongly_convex(f, mu)")],
    "gradient_change": ["smooth(f, L); x; y", "smooth(f, L); a; b"],
    "value_change": ["lipschitz(f, k); x; y", "lipschitz(f, k); a; b"],
    "gradient_size": ["lipschitz(f, k); x"],
    "constant_sign": ["smooth(f, L)", "lipschitz(f, k)"],
    "constant_order": ["strongly_convex(f, mu); smooth(f, L)"],
    "weaker_curvature": [
        "strongly_convex(f, mu); convex(f)",
        "smooth(f, L); smooth(f, k)",
        "smooth(f, L); strongly_convex(f, mu)",
        "lipschitz(f, L); lipschitz(f, k)",
    ],
    "stationary_point": ["grad(f, x)"],
    "convex_mean": [f"convex(f); {SUM}; c[i]", "convex(f); E[G | F]; 1"],
}
WORLDS = [World(seed) for seed in range(250)]


def instance(name, text):
    parts = filter(None, map(str.strip, text.split(";")))
    return instance_of(name, [OO if part == "oo" else read(part) for part in parts])


def test_every_law_has_sample_arguments():
    assert ARGUMENTS.keys() == {n for n, (_, law) in LAWS.items() if ".linear." in law.__module__}


@pytest.mark.parametrize(("name", "text"), [(n, t) for n, each in ARGUMENTS.items() for t in each])
def test_a_law_holds_and_needs_each_premise(name, text):
    premises, conclusion = instance(name, text)
    confirmed, needed, wanted = 0, set(), [premise for premise in premises if premise.free]
    for world in WORLDS:
        unmet = [premise for premise in premises if not world.holds(premise)]
        if not unmet:
            assert world.holds(conclusion)
            confirmed += 1
        elif len(unmet) == 1 and not world.holds(conclusion):
            needed.update(unmet)
        if confirmed >= 30 and needed.issuperset(wanted):
            break
    assert confirmed >= 5
    assert needed.issuperset(wanted)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("equals_for_equals", "norm(x) <= 1; norm(z) <= 1; x == y"),
        ("equals_for_equals", "norm(x) <= 1; ForAll(norm(y) <= 1, y); x == y"),
        ("equals_for_equals", "convex(f); convex(g); f == g"),
        ("definite", "x; a"),
        ("norm_sign", "dot(x, y)"),
        ("inner_size", "A; B"),
        ("triangle", "1/2; x; y"),
        ("image_size", "A; B"),
        ("form_size", "x; a; y"),
        ("rayleigh", "A; B"),
        ("semidefinite", "M"),
        ("spectrum", "x"),
        ("symmetric_size", "x"),
        ("operator_triangle", "A; x"),
        ("weyl", "x; y"),
        ("product_size", "A; x"),
        ("inverse_undoes", "A"),
        ("inverse_size", "sqrtm(A)"),
        ("rank_one_update", "A; x; B"),
        ("trace_size", "x"),
        ("diagonal", "x"),
        ("entrywise_size", "A; B"),
        ("entrywise_square", "A"),
        ("norm_of_mean", "x; 2"),
        ("mean_of_inner", "E[norm(G)]"),
        ("square_of_mean", "E[G]; F"),
        ("variance_of_vector_sum", "Sum(X[i], (i, 1, F))"),
        ("mean_of_form", "E[M]; G; y"),
        ("mean_of_form", "Sum(c[i]*A, (i, 1, n)); v[i]; y"),
        ("above_tangent", "lipschitz(f, k); x; y"),
        ("above_tangent", "convex(f); x; a"),
        ("above_tangent", "convex(Lambda(floor(t), t)); a; b"),
        ("descent", "strongly_convex(f, mu); x; y"),
        ("cocoercive", "convex(g); smooth(f, L); x; y"),
        ("value_change", "smooth(f, L); x; y"),
        ("constant_sign", "strongly_convex(f, mu)"),
        ("constant_order", "strongly_convex(g, mu); smooth(f, L)"),
        ("weaker_curvature", "lipschitz(f, L); smooth(f, L)"),
        ("weaker_curvature", "convex(f); convex(g)"),
        ("stationary_point", "grad(f, G)"),
        ("convex_mean", f"smooth(f, L); {SUM}; c[i]"),
        ("convex_mean", f"convex(f[i]); {SUM}; c[i]"),
        ("convex_mean", "convex(f); E[G]; 2"),
        ("congruence", "convex(f); convex(g)"),
        ("congruence", "grad(f, a); grad(g, a)"),
    ],
)
def test_a_law_refuses_terms_of_another_shape(name, text):
    with pytest.raises(Refusal):
        instance(name, text)
