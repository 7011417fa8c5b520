"""What ``print`` shows of a chain or a result: a line a step, with no wrapping."""

from symbounds.chain.records import CheckedChain, CheckedResult
from symbounds.display.outline import of_chain, of_result
from symbounds.syntax.reasons import proviso_in_words


def listing(checked: CheckedChain | CheckedResult) -> str:
    outline = of_chain(checked) if isinstance(checked, CheckedChain) else of_result(checked)
    rows = [f"{outline.status}: {outline.claim}"]
    for step in outline.steps:
        rows.append(f"  {step.label:<4} {step.status:<11} {step.claim}")
        rows += [] if step.status.holds else [f"{'':19}{step.reason}"]
    if outline.cites:
        rows.append(f"  Cites: {'; '.join(outline.cites)}")
    if outline.provisos:
        rows.append(f"  {proviso_in_words(outline.provisos)}")
    return "\n".join(rows)
