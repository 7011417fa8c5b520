"""The kinds of file that a draft may be, by their endings."""

MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
NOT_READ = {
    ".ipynb": "export it with 'jupyter nbconvert --to markdown'",
    **dict.fromkeys((".pdf", ".dvi", ".ps"), "give its source"),
    **dict.fromkeys((".zip", ".tar", ".gz", ".tgz"), "unpack it, and give the main file"),
    **dict.fromkeys(
        (".docx", ".doc", ".odt", ".rtf", ".html", ".htm", ".rst", ".org", ".typ", ".lyx", ".epub"),
        "convert it first",
    ),
}
SUFFIXES = (".tex", ".ltx", *MARKDOWN, *NOT_READ)


def refusal(suffix: str) -> str:
    return f"{suffix} files are not read, only LaTeX and Markdown; {NOT_READ[suffix.lower()]}"
