"""The search for proofs. It is untrusted: it only proposes rules to the kernel."""
