"""The kinds of file that a draft may be, by their endings."""

LATEX = (".tex", ".ltx")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
NOTEBOOK = ".ipynb"
DRAFTS = (*LATEX, *MARKDOWN, NOTEBOOK)
ARCHIVES = (".zip", ".tar", ".gz", ".tgz")
NOT_READ = {
    **dict.fromkeys((".pdf", ".dvi", ".ps"), "give its source"),
    **dict.fromkeys((".7z", ".rar", ".bz2", ".xz"), "unpack it, and give the folder"),
    **dict.fromkeys(
        (".docx", ".doc", ".odt", ".rtf", ".html", ".htm", ".rst", ".org", ".typ", ".lyx", ".epub"),
        "convert it first",
    ),
}
SUFFIXES = (*DRAFTS, *ARCHIVES, *NOT_READ)


def refusal(suffix: str) -> str:
    return f"{suffix} files are not read, only LaTeX and Markdown; {NOT_READ[suffix.lower()]}"
