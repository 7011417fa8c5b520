"""The search for proofs about series, integrals, limits and derivatives."""
