import symbounds as sb

PREAMBLE = "\\documentclass{book}\\newcommand{\\two}{2}\n"
TRUE, FALSE = "\\[ 1 < \\two \\]\n", "\\[ 3 < \\two \\]\n"


def book(body, preamble=""):
    return f"{PREAMBLE}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def check(path, **options):
    return sb.check_draft(path, timeout=60, jobs=1, **options)


def steps(path, **options):
    return [(step.file, step.line, step.status) for step in check(path, **options).steps]
