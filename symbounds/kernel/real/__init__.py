"""The trusted rules for goals in real variables. docs/rules.md describes each."""
