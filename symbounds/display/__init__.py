"""Terminal, notebook, plots and report."""
