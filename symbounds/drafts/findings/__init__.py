"""Which failures are worth an author's time, and the edits that mend them."""
