"""The displayed relations of a draft, each in its scope."""
