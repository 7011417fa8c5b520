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
    # (end of outside results and shared lemmas)
}
ALIASES = {
    "hoeffding": "lauer.thm2",
    "hoeffding-lemma": "lauer.lem3",
    "azuma": "lauer.thm10",
    "mcdiarmid": "lauer.thm1.repaired",
}
