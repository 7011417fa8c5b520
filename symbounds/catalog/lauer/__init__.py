"""The results of Lauer 2023 (hal-04037480v1), as printed and as repaired, with their lemmas."""
