"""The facts of a draft: how long they stand, and which of them a step is given."""
