"""The trusted rules for goals in real variables. docs/trust.md describes each."""
