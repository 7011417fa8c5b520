import re
from html import unescape
from xml.etree.ElementTree import fromstring

import symbounds as sb
from symbounds.display.html import BADGES
from symbounds.display.notebook import html
from symbounds.kernel.verdict import Status
from tests.display.latex import samples


def tree(thing):
    """Parsing as XML also shows that every tag is closed and every sign escaped."""
    markup = html(thing).replace("<br>", "").replace("<details open>", '<details open="">')
    return fromstring("<root>" + re.sub(r"&(nbsp|ensp|emsp);", " ", markup) + "</root>")


def words(element):
    return "".join(element.itertext())


def test_a_row_a_step_with_its_status_in_words():
    rows = tree(samples.long_chain()).findall(".//table[@class='steps']/tbody/tr")
    assert [words(row[0]) for row in rows] == ["2.1", "2.2", "2.3", "2.4", "Claim"]
    statuses = [words(row[-1]).split()[-1] for row in rows]
    assert statuses == ["cited", "unknown", "refuted", "proved", "unknown"]
    assert len(set(BADGES.values())) == len(Status)


def test_a_false_step_does_not_refute_the_conclusion():
    chain = samples.chain(1, "x", ("le", "x - 1", "", "refuted"), ("le", "x + 1", "", "proved"))
    *_, last = tree(chain).iter("tr")
    assert words(last[0]) == "Claim" and words(last[-1]).endswith("unknown")


def test_only_what_fails_is_unfolded():
    folds = tree(samples.long_chain()).iter("details")
    assert ["open" in fold.attrib for fold in folds] == [False, True, True, False]


def test_a_verdict_shows_its_proof_or_its_counterexample():
    proved = tree(samples.true_claim())
    assert "Assuming $a > 0$" in words(proved) and words(proved.find(".//details/div"))
    witness = tree(samples.false_claim()).find(".//table[@class='witness']")
    assert [words(row) for row in witness] == ["$x$", f"${samples.false_claim().witness['x']}$"]


def test_a_refuted_result_points_to_its_repair():
    said = words(tree(samples.result()))
    assert "False as stated" in said and "The version that holds is demo.bound.repaired" in said


def test_prose_is_neither_markup_nor_maths():
    root = tree(samples.long_chain())
    summary = next(s for s in root.iter("summary") if "50%" in words(s))
    assert words(summary) == samples.HOSTILE
    assert {child.tag for child in summary} == {"span"}
    assert all(len(piece) == 1 or not set(piece) & set("$\\") for piece in summary.itertext())


def test_objects_show_themselves():
    assert samples.term("x < 1/2")._repr_latex_() == r"$\displaystyle x < \frac{1}{2}$"
    assert r"x < \frac{1}{2}" in unescape(html("x < 1/2"))
    for thing in (samples.short_chain(), samples.result(), samples.true_claim()):
        assert thing._repr_html_() == html(thing)
    assert len(html(samples.short_chain())) < 4000


def test_a_conclusion_that_a_witness_breaks_is_shown_as_refuted():
    for last, status in (("x - 1", "refuted"), ("x + 1", "unknown")):
        chain = sb.Chain("x").le("x - 2").le(last).check()
        assert words([*tree(chain).iter("tr")][-1]).endswith(status)
