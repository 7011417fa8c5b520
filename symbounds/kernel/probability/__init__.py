"""The rules for sums, suprema and probability.

Every value codes as a real number, so there are no sorts, and a sigma-algebra is the one that a
value generates. A sequence is 0 at a position that is no integer, and a range holds the integers
between its limits. Measurability, and the finiteness of every expectation in a proof,
are conventions.
"""
