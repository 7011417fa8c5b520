"""The searches for proofs, points and models. They are untrusted: the kernel checks them."""
