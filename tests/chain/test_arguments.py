"""Each public argument refuses what it cannot use, by name, and leaves the proof as it was."""

import inspect

import pytest

import symbounds as sb
from symbounds.chain.resolving import plan_of

JUNK = [object(), [object()], {"": object()}, b"x", 1j, float("nan"), [[None]], len]
ODD = [None, True, 0, -1, "", " ", "x +", "a b", [], {}, [""], ("x", "x"), {1: 2}]
ODD += [10**5000]  # Python refuses to print it


def result():
    return sb.Result("r", "x <= x + 1", hypotheses={"h": "x > 0"})


def chain():
    return sb.Chain("x").le("x + b")


CALLS = {
    "Chain": (lambda: sb.Chain, {"start": "x"}),
    "Result": (lambda: sb.Result, {"id": "r", "statement": "x <= x"}),
    "cite": (lambda: sb.cite, {"source": "a book"}),
    "law": (lambda: sb.law, {}),
    "Hypothesis.at": (lambda: result().hypothesis("h").at, {"x": 1}),
}
NEEDED = {
    "term": "x + 5", "start": "x", "claim": "x >= x", "printed": "x > x", "corrected": "x >= x",
    "id": "v", "objective": "x**2", "variable": "x", "formula": "x + 1", "name": "h",
    "model": None, "assume": "x > 0",
}  # fmt: skip
KEYWORDS = {"choose": {"b": 1}, "at": {"x": 1}, "bound": {"m": "x"}}
for make in (chain, result):
    for name, method in inspect.getmembers(type(make()), inspect.isfunction):
        if not name.startswith("_"):
            parameters = inspect.signature(method).parameters.values()
            good = {
                p.name: NEEDED[p.name]
                for p in parameters
                if p.default is p.empty and p.name in NEEDED
            }
            start = (lambda: sb.Chain("x")) if name in ("ge", "gt") else make
            CALLS[f"{make.__name__}.{name}"] = (
                lambda start=start, name=name: getattr(start(), name),
                good | KEYWORDS.get(name, {}),
            )


def arguments(call):
    function, good = CALLS[call]
    parameters = inspect.signature(function()).parameters.values()
    return dict.fromkeys([*(p.name for p in parameters if "VAR" not in p.kind.name), *good])


def run(function, given):
    positional = [given.pop("formula")] if "formula" in given else []
    return function(*positional, **given)


@pytest.mark.parametrize(("call", "argument"), [(c, a) for c in CALLS for a in arguments(c)])
def test_junk_is_refused_by_name(call, argument):
    make, good = CALLS[call]
    for junk in JUNK:
        with pytest.raises(sb.InputError, match=rf"\b{argument}\b"):
            run(make(), good | {argument: junk})
    for odd in ODD if not call.endswith("check") else ():
        function = make()
        try:
            run(function, good | {argument: odd})
        except sb.InputError:
            owner = getattr(function, "__self__", None)
            if isinstance(owner, sb.Result):
                assert plan_of(owner._script) == plan_of(result()._script)


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: result().variant("v", using="hoeffding"), "using"),
        (lambda: result().variant("v", using=[result()]), "using"),
        (lambda: result().remark(result().have("x >= x")), "not a whole line"),
        (lambda: result().misprint(result(), "x >= x"), "printed"),
        (lambda: result().optimum("x**2", "x y", assume=()), "variable"),
        (lambda: result().have("x >= x", each=["k", "k"]), "each"),
        (lambda: result().have("x >= x", each="(k, k + 1, 3)"), "each"),
        (lambda: result().at(**{"": 1}), "at"),
        (lambda: sb.law("exchange", *[object()] * 3), "exchange"),
        (lambda: chain().le("x", by=result().hypothesis("h")).check(), "no hypothesis"),
        (lambda: chain().le("x", by=result().have("x >= x")).check(), "by takes"),
        (lambda: chain().le("x", by=sb.Chain("x")).check(), "no step"),
    ],
)
def test_a_misuse_names_its_cause(build, words):
    with pytest.raises(sb.InputError, match=words):
        build()
