"""Series, integrals, limits and derivatives: where they are defined, and their laws."""
