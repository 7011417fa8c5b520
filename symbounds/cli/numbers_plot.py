"""``symbounds plot``."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

import symbounds as sb
from symbounds.cli.common import HOLDS, Commands, add_list
from symbounds.cli.numbers import add_command, add_kind, add_point, add_variable, point_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Draw = Callable[[Namespace, "Axes"], "Axes"]


def register(commands: Commands) -> None:
    summary = "draw a plot into a PDF, SVG or PNG file"
    group = commands.add_parser("plot", help=summary, description=f"{summary.capitalize()}.")
    kinds = group.add_subparsers(title="plots", metavar="KIND", required=True)

    def add(name: str, draw: Draw, summary: str, example: str) -> ArgumentParser:
        parser = add_command(
            kinds, name, _saving(draw), summary, f"plot {name} {example} -o plot.pdf"
        )
        parser.add_argument(
            "-o", "--output", required=True, metavar="FILE", help=".pdf, .svg or .png"
        )
        parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
        return parser

    bound = add(
        "bound",
        _bound,
        "bounds against one parameter",
        '"sqrt(log(1/delta)/(2*n))" --at delta=0.05',
    )
    bound.add_argument("bounds", nargs="+", metavar="FORMULA|ID")
    add_variable(bound, "the horizontal axis (default n)", "n")
    add_kind(bound)

    objective = add(
        "objective",
        _objective,
        "an objective, with the optimal and a chosen parameter",
        '"x + 2/x" --for x -a "x > 0" --chosen 1',
    )
    objective.add_argument("objective", metavar="FORMULA|ID")
    add_variable(objective, "the parameter")
    add_list(objective, "--chosen", metavar="VALUE", help="a value to compare with the best")

    slack = add(
        "slack",
        _slack,
        "what each step of a chain gives away",
        '"log(1+x) <= x <= exp(x) - 1" --at x=1',
    )
    slack.add_argument("chain", metavar="CHAIN|ID", help="chained relations, or a result")
    slack.add_argument(
        "--chain",
        dest="number",
        type=int,
        metavar="K",
        help="which chain of the result (default the longest)",
    )
    slack.add_argument("--for", dest="variable", metavar="NAME", help="draw curves against this")

    sizes = add(
        "sample-sizes",
        _sizes,
        "sample sizes for i.i.d. and for mixing data",
        '"2*exp(-2*n*eps**2) <= 0.05" "2*exp(-2*mu*eps**2) + 2*mu*beta_a <= 0.05" '
        '--mixing "0.9**a"',
    )
    sizes.add_argument("conditions", nargs="+", metavar="CONDITION|ID")
    add_variable(sizes, "the horizontal axis (default eps)", "eps")
    add_list(sizes, "--mixing", metavar="FORMULA", help="beta_a, as a formula in a")
    sizes.add_argument("--target", metavar="VALUE", help="what a bound must stay under")

    for parser in (bound, objective, slack, sizes):
        parser.add_argument("--over", nargs=2, metavar=("LOW", "HIGH"), help="the horizontal range")
        add_point(parser)

    chain = add(
        "dependence",
        _dependence,
        "tail bounds against the exact tail of a Markov chain",
        "--at n=200 t=0.1",
    )
    chain.add_argument(
        "bounds", nargs="*", metavar="FORMULA|ID", help="in n, t, theta, a, mu and beta_a"
    )
    add_point(chain, conditions=False)


def _saving(draw: Draw) -> Callable[[Namespace], int]:
    def run(arguments: Namespace) -> int:
        from matplotlib.figure import Figure

        from symbounds.display.plots import canvas

        canvas.check_path(arguments.output, arguments.overwrite)
        shape = canvas.WIDE_FIGURE if draw is _slack else canvas.FIGURE
        ax = draw(arguments, Figure(**shape).add_subplot())
        canvas.save(ax, arguments.output, overwrite=arguments.overwrite)
        print(f"wrote {arguments.output}")
        return HOLDS

    return run


def _bound(arguments: Namespace, ax: Axes) -> Axes:
    options = {"assume": arguments.assume, "kind": arguments.kind, "ax": ax}
    return sb.plot.bound(
        arguments.bounds, arguments.variable, arguments.over, point_of(arguments), **options
    )


def _objective(arguments: Namespace, ax: Axes) -> Axes:
    found = sb.minimize(
        arguments.objective, arguments.variable, arguments.assume, point_of(arguments)
    )
    return sb.plot.objective(found, arguments.chosen, arguments.over, ax=ax)


def _slack(arguments: Namespace, ax: Axes) -> Axes:
    options = {"assume": arguments.assume, "number": arguments.number, "ax": ax}
    return sb.plot.slack(
        arguments.chain, point_of(arguments), arguments.variable, arguments.over, **options
    )


def _sizes(arguments: Namespace, ax: Axes) -> Axes:
    options = {name: getattr(arguments, name) for name in ("mixing", "target", "assume")}
    return sb.plot.sample_sizes(
        arguments.conditions,
        arguments.variable,
        arguments.over,
        point_of(arguments),
        ax=ax,
        **options,
    )


def _dependence(arguments: Namespace, ax: Axes) -> Axes:
    point = point_of(arguments)
    sizes = {name: point.pop(name) for name in ("n", "t") if name in point}
    return sb.plot.dependence(bounds=arguments.bounds or None, at=point, ax=ax, **sizes)
