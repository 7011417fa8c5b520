"""The report on a draft: for a terminal, a web page, a notebook and GitHub."""
