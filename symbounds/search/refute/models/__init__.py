"""The search for finite models. It is untrusted: the kernel certifies what it finds."""

from symbounds.search.refute.models.search import find_example, find_model, refute_with

__all__ = ["find_example", "find_model", "refute_with"]
