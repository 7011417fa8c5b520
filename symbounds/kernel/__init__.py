"""The trusted part: the only code that can call a claim proved or refuted."""

from symbounds.kernel import operators  # noqa: F401  (declares the functions before any term exists)
