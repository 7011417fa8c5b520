"""Searches for counterexamples. They only propose; the kernel checks."""
