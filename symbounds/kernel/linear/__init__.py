"""Vectors in R^d, matrices in R^(d x d), and convex, smooth or Lipschitz functions.

A goal has one dimension d >= 1, and is valid only if it is for each. Proofs never see a coordinate:
``normal`` expands inner products into entries of the Gram matrix, and ``laws`` relates those.
Counterexamples and examples go the other way: ``lowering`` writes out one dimension.

grad(f, x) is the shortest (Fréchet) subgradient, or 0 if there is none: so it is the gradient
wherever that exists. unit(i) is 0 unless i is one of 1, ..., d.

eigmin, eigmax and sqrtm are those of the symmetric part. inverse(A) is 0 if det(A) is, and sqrtm(A)
is 0 if eigmin(A) < 0; there they count as undefined.
"""
