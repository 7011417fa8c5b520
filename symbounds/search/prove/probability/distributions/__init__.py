"""Proofs about normal, Bernoulli and sub-Gaussian values.

stated      the laws that the facts give a term
generating  the moment generating function of a combination of such values
values      exact means
bounds      bounds on tails, moments and maxima
strategy    puts those for the means of a claim
"""
