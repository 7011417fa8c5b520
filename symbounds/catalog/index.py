"""Where each entry lives, and the status that the docs give it, in reading order."""

ENTRIES = {
    # Concentration
    "lauer.lem3": ("martingales", "proved"),
    "lauer.lem4": ("martingales", "proved"),
    "lauer.thm10": ("martingales", "proved"),
    "lauer.thm2": ("concentration", "proved"),
    "lauer.thm1": ("concentration", "refuted"),
    "lauer.thm1.repaired": ("concentration", "proved"),
    # VC bounds
    "lauer.lem1": ("symmetrization", "proved"),
    "lauer.eq19": ("vc", "refuted"),
    "lauer.eq19.repaired": ("vc", "proved"),
    "lauer.thm3": ("vc", "refuted"),
    "lauer.thm3.repaired": ("vc", "conditional"),
    # (end of VC bounds)
    # Relative deviations
    # (end of relative deviations)
    # Rademacher bounds
    # (end of Rademacher bounds)
    # Examples and chaining
    # (end of examples and chaining)
    # Scenario optimisation
    "lemma.inversion": ("inversion", "proved"),
    "lauer.thm8.size": ("inversion", "proved"),
    # (end of scenario optimisation)
    # The slides
    # (end of the slides)
    # Guarantees for dependent data
    # (end of guarantees for dependent data)
    # Outside results and shared lemmas
    "outside.sauer": ("growth", "cited"),
    "lemma.weighted_signs": ("growth", "proved"),
    "lemma.record_union": ("growth", "proved"),
    "lemma.distinct_patterns": ("growth", "proved"),
    # (end of outside results and shared lemmas)
}
ALIASES = {
    "hoeffding": "lauer.thm2",
    "hoeffding-lemma": "lauer.lem3",
    "azuma": "lauer.thm10",
    "mcdiarmid": "lauer.thm1.repaired",
}
