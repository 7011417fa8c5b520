"""What readers of optimisation and linear algebra supply themselves.

conventions  which of these a step may use. Each is a claimed fact, so its proof is conditional
entries      x_i beside the vector x, e_i, partial derivatives, and the letter of the dimension
projections  the obtuse angle at a projection or a proximal point, and at a minimiser over a set
unrolling    a bound from one round to the next, taken down to the first round
curvature    subgradients, curvature in a general norm, and the bounds on a Hessian
reasons      "by convexity", and its kin
gradients    the gradient of a formula
interchange  that of a mean, as the mean of gradients
norms        the axioms of a norm that is not named
matrices     what an inverse, a root or an eigenvalue takes for granted
spaces       whether a proof for square matrices holds for the draft's
"""
