"""The search for proofs about vectors, matrices and functions with a curvature."""
