"""The lines of an algorithm as sentences, and its assignments as definitions."""

import re

from symbounds.syntax.latex.read.source import Token, spelled, tokens_of

ALGORITHM = re.compile(r"algorithm|procedure", re.I)
_LINES = re.compile(r"\\(state|statex|require|ensure|return|kw[a-z]+|;)", re.I)
_BRANCHES = re.compile(r"\\[eul]?if", re.I)
_LOOPS = re.compile(r"\\(for|forall|foreach|while)", re.I)
_ENDS = re.compile(r"\\end(if|for|while)", re.I)
_SOME_ROUNDS = re.compile(
    r"\\in(?![a-z]| *(\[|\\\{ *[01] *,))|\\neq?\b|\\notin|[a-z]{3,} [a-z]{3,} \$.*\$ [a-z]{3}"
)
_COUNTS_ONE = re.compile(r"\([a-z](,[a-z])?\)\+1$")  # for the arm that was pulled, and no other
_ARROWS = (r"\gets", r"\leftarrow", r"\longleftarrow")


class Pseudocode:
    """A line in a branch, or in a loop over some of the indices, holds only there."""

    def __init__(self) -> None:
        self.blocks: list[bool] = []  # whether each open one is entered only at times

    @staticmethod
    def takes_a_header(command: str) -> bool:
        return bool(_BRANCHES.fullmatch(command) or _LOOPS.fullmatch(command))

    def words(self, command: str, header: list[Token]) -> str | None:
        """What stands for it in the prose. None if it is no command of an algorithm."""
        if self.takes_a_header(command):
            is_partial = _BRANCHES.fullmatch(command) or _SOME_ROUNDS.search(spelled(header))
            self.blocks.append(bool(is_partial))
        elif _ENDS.fullmatch(command):
            del self.blocks[-1:]
        elif not _LINES.fullmatch(command):
            return None
        return ". If, " if any(self.blocks) else ". "

    def formula(self, tokens: list[Token]) -> list[Token]:
        arrows = [k for k, token in enumerate(tokens) if token.text in _ARROWS]
        if len(arrows) != 1 or _COUNTS_ONE.search(spelled(tokens).replace(" ", "")):
            return tokens
        arrow = tokens[at := arrows[0]]
        return [*tokens[:at], *tokens_of(":=", arrow.file, arrow.line), *tokens[at + 1 :]]
