"""A stream of tokens over nested files, with TeX's ways of taking an argument."""

from collections.abc import Iterable, Sequence

from symbounds.errors import InputError
from symbounds.syntax.latex.read.source import Source, Token, spelled


class Unclosed(InputError):
    def __init__(self, owner: Token, closing: str) -> None:
        self.cause = f"{owner.text} is missing its closing {closing}"
        super().__init__(f"{owner.place}: {self.cause}")


class Stream:
    def __init__(self) -> None:
        self.inputs: list[Source | list[Token]] = []  # innermost last; a list is held reversed
        self.tokens_read = 0  # from files, one by one

    def push(self, tokens: Sequence[Token]) -> None:
        if not self.inputs or isinstance(self.inputs[-1], Source):
            self.inputs.append([])
        assert isinstance(self.inputs[-1], list)
        self.inputs[-1].extend(reversed(tokens))

    @property
    def source(self) -> Source | None:
        """The file that the next token comes straight from, if it does."""
        while self.inputs and self.inputs[-1] == []:
            self.inputs.pop()
        top = self.inputs[-1] if self.inputs else None
        return top if isinstance(top, Source) else None

    @property
    def open_files(self) -> list[Source]:
        return [source for source in self.inputs if isinstance(source, Source)]

    def raw(self) -> Token | None:
        while self.inputs:
            top = self.inputs[-1]
            if isinstance(top, Source):
                if token := top.next():
                    self.tokens_read += 1
                    return token
            elif top:
                return top.pop()
            self.inputs.pop()
        return None

    def solid(self) -> Token | None:
        """The next token that is not a space."""
        token = self.raw()
        while token and token.text == " ":
            token = self.raw()
        return token

    def skip(self, text: str) -> bool:
        token = self.solid()
        if token and token.text != text:
            self.push([token])
        return token is not None and token.text == text

    def until(self, closing: Sequence[str], owner: Token) -> list[Token]:
        """The tokens before ``closing`` appears outside braces."""
        found: list[Token] = []
        depth, size = 0, len(closing)
        while token := self.raw():
            found.append(token)
            ends = not depth and token.text == closing[-1]
            if ends and [t.text for t in found[-size:]] == list(closing):
                return found[:-size]
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                break
        raise Unclosed(owner, "".join(closing))

    def argument(self, owner: Token) -> list[Token]:
        token = self.solid()
        if token and token.is_comment:
            argument = self.argument(owner)
            self.push([token])
            return argument
        if token is None or token.text == "}":
            if token:
                self.push([token])
            return []
        return self.until("}", owner) if token.text == "{" else [token]

    def optional(self, owner: Token) -> list[Token] | None:
        return self.until("]", owner) if self.skip("[") else None

    def word(self, owner: Token) -> str:
        return spelled(self.argument(owner)).strip()


def made(texts: Iterable[str], like: Token) -> list[Token]:
    """Tokens with these texts at the place of another."""
    return [Token(text, like.file, like.line) for text in texts]
