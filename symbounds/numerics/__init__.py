"""Values, sample sizes, optimal parameters and best constants of a bound."""
