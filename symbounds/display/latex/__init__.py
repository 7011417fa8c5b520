"""Verdicts, chains and results as passages of a paper."""
