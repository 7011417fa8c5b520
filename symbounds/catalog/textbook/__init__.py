"""General lemmas, and the outside results that are cited without a proof."""
