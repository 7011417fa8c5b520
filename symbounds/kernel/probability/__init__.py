"""The rules for sums, suprema and probability.

Every value codes as a real number, so a name that is not declared ranges over them all, and a
sigma-algebra is the one that a value generates. A sequence is 0 at a position that is no integer,
and a range holds the integers between its limits. Measurability is a convention; ``provisos`` says
which expectations a proof takes to be finite.
"""
