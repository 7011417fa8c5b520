"""What the notation for means and suprema says without saying it."""
