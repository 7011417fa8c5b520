"""What the early layers ask of later ones: objects show themselves, and ids are looked up.

The package's ``__init__`` registers the function that answers each hook.
"""

from collections.abc import Callable
from functools import cached_property
from pkgutil import resolve_name
from typing import Generic, ParamSpec, TypeVar

from symbounds.collector import importing

P = ParamSpec("P")
R = TypeVar("R")

REGISTERED: dict[str, str] = {}  # the name of a hook: "module:function"


class Hook(Generic[P, R]):
    """Declared with its type where it is called. Its function is loaded at the first call."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def _function(self) -> Callable[P, R]:
        with importing():
            function: Callable[P, R] = resolve_name(REGISTERED[self.name])
        return function

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._function(*args, **kwargs)
