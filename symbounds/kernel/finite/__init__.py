"""The exact meaning of terms in a finite model. It shares no code with the rules.

values          what a term can stand for
reals           arithmetic and comparison at one outcome, with symbols for quantified variables
space           the sources of randomness, and random values as functions of them
transfer        the joint law of long sums, by dynamic programming
laws            joint laws, expectations and conditioning
recursions      sequences that go on by a rule in their own entries
interpretation  the values of names; calls and subscripts
evaluate        the meaning of each operator
quantifiers     statements about all values or all integers, decided from finitely many cases
sequences       sequences without end, as a window and two tails
facts           the meaning of each named hypothesis
certify         verdicts
"""
