"""The trusted part: the only code that can call a claim proved or refuted."""
