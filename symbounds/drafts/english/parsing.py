"""How much of a sentence the grammar understands."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from symbounds.drafts.english import lexicon
from symbounds.drafts.english.grammar import RULES
from symbounds.drafts.english.patterns import Words

_SHORT = {
    r"not (?:too |very )?(?:hard|difficult)(?= to (?:see|show|check|verify|prove))": "easy",
    r"(?:must be|is) the case(?= that)": "follows",
    r"i\. ?i\. ?d\.?": "iid",
    r"i\.e\.?": "ie",
    r"s\.t\.?": "st",
    r"w\.r\.t\.?": "wrt",
    r"w\.l\.o\.g\.?": "wlog",
    r"a\.s\b\.?": "everywhere",
    r"cf\.": "cf",
    r"(?:failure|success|tail|error|transition|acceptance) probability(?= is[a-z ]*$)": "quantity",
    r"(?<=with )(?:confidence|failure probability)(?= (?:at least |at most )?\$)": "probability",
    r"condition numbers?": "quantity",
    r"as soon as": "whenever",
    r"(?:in)?finitely many": "finite",
    r"look[- ]ahead": "lookahead",
    r"w\.p\.? (?=\$?1)": "wp",
    r"eqn?s?\.": "eq",
    r"non[- ]?(?:negative|positive|zero|empty|decreasing|increasing)": "nonzero",
    r"\w+n['’]t|(?:rul(?:e[sd]?|ing)|leav(?:es?|ing)) out": "not",
    r"is an? (?:\w+ )?mistake\b(?! bound)": "wrong",
}
_WORD = re.compile(
    "|".join(rf"\b({short})" for short in _SHORT)
    + r"|\$\d+\$(?:-|th\b)?|@\w+@|\( ?(?:@\d+@|[a-h]|[ivx]+|\d+(?:\.\d+)*) ?\)|\d+(?:\.\d+)*"
    r"|[^\W\d_]+|(?<![-\w])--+|---+|--(?![-\w])|[^\s'’`\".–-]|(?<!\w)–"
)
_TITLE = re.compile(r" ?\[[^]]*\]")
_QUOTED = re.compile(r"(``|“|(?<!\S)\")(?=[^`\"”']*[a-z] [^`\"”']*\$\d+\$|[^`\"”']*$)")
_SIGNS = {"(": "[", ")": "]", "[": "{", "]": "}"}
_BESIDE = frozenset({"PLAIN", "CALM"})
_BEFORE_TERMS = frozenset({"the", "a", "an", "its", "our", "of", "ADJ", "NAME", "K", "using", "by"})
_RETELLS = frozenset({"OPEN", "now", "longer", "instead", "henceforth", "hereafter", "other"})
_ANY, _STRANGE = frozenset({"ANY"}), frozenset({"ANY", "STRANGE"})
_HABITS = frozenset({"often", "usually", "sometimes", "typically"})
_JOINS = frozenset({"so", "hence", "thus", "therefore"})
Word = tuple[int, frozenset[str]]  # where it starts, and its labels


class Parse(NamedTuple):
    """The words of the sentence are understood from ``start`` up to ``end``."""

    start: int
    end: int
    again: range  # a later clause that is understood, after words that are not
    is_joined: bool  # that clause follows a word such as "so", and so is under no other
    is_whole: bool
    is_local: bool  # it is said "in the convex case", or the like
    is_plain: bool  # what is not understood has harmless words only
    turns: bool  # it has a word such as "not", "if" or "but"
    refers: bool  # or starts with one, or with one such as "this"
    resumes: bool  # it goes on from a display, and leaves that as it is
    opens_a_list: bool  # of assumptions
    is_placed: bool  # it starts with where it holds, as "on the left side", and is not understood
    has_range: bool  # it speaks of a range of values in words
    stands_beside: bool  # it goes on from a display, and starts as no condition does
    points: bool  # it has a word that can stand for a supposition, or set one against another
    is_label: bool  # it starts another part of the argument, as "Step 2" or "by symmetry" does
    promises: bool  # what it says is still to be shown
    doubts: bool  # it has an unknown word that may take back the display before it
    draws: bool  # it starts as a consequence of what came before does
    asserts: bool  # its last clause asserts its display, as "..., we get" does
    derives: bool  # or announces it as a calculation, as "we bound the first term:" does
    defines: bool  # or brings it in as a definition
    argues: bool  # it goes on with the argument in hand, though it may have unknown words
    justifies: bool  # it says why a step holds, as "the last line follows from" does
    names_a_step: bool  # as "the second inequality" does
    commands: bool  # it starts with a word such as "let" or "assume"
    is_rough: bool  # it says that something holds to first order, or the like
    reasons: tuple[range, ...]  # clauses that are understood on their own, as "since x > 0"
    suppositions: tuple[range, ...]  # likewise, as "for any x > 0"
    stated: tuple[range, ...]  # relations that hold if their sentence supposes anything
    namings: tuple[range, ...]  # equations that follow a noun or a verb, as definitions do
    remarks: tuple[range, ...]  # brackets that the sentence can do without, and are understood
    digressions: tuple[range, ...]  # and those that are not
    handled: frozenset[int]  # where the relations start that an algorithm only works on
    strange: tuple[range, ...]  # the clauses that are not understood, and have unknown words
    retold: frozenset[int]  # where the formulas start that have an unknown word close by
    altered: frozenset[int]  # or that a verb may give a new value


def _words(
    text: str, start: int, names: Collection[str], formula: Callable[[str], Iterable[str]]
) -> list[Word]:
    found: list[Word] = []
    for match in _WORD.finditer(text, start):
        word = list(_SHORT.values())[match.lastindex - 1] if match.lastindex else match[0]
        if word[0] == "$":
            labels = {*formula(word), "CALM"} if word[-1] == "$" else {"K", *_BESIDE}
        elif word[0] == "@" or (word[0] == "(" and word[1:]):
            labels = {"CITE" if word == "@cite@" else "REF", *_BESIDE}
        elif word[0].isdigit():
            labels = {"N", *["ONE"] * (word == "1"), *_BESIDE}
        elif not word.isalpha():
            labels = {_SIGNS.get(word, word), *(_BESIDE if word in ",:()" else ())}
        elif "IDLE" in lexicon.classes(word):
            continue
        else:
            labels = {word, *lexicon.classes(word), *["ONE"] * (word == "one")}
            if word in ("most", "least") and found and "at" in found[-1][1]:
                labels = {word, *_BESIDE}
            if word in names and labels == {word, "OPEN", "CALM"}:
                labels |= {"NAME", "PLAIN"}
            if word.upper() in names and labels == {word, "OPEN", "CALM"}:
                labels |= {"NAME", "NOUN", "PLAIN"}
            if "PLAIN" not in labels and "OPEN" in labels:
                labels |= {"DENIAL"} if word.startswith(("un", "non")) else set()
                labels |= {"MANNER"} if word.endswith(("ly", "ing")) else set()
        if "," not in labels or (found and "," not in found[-1][1]):
            found.append((match.start(), frozenset(labels)))
    return found


def _matcher(words: list[Word]) -> Words:
    marked = (
        own | (_ANY if "PLAIN" in own or not own & _RETELLS else _STRANGE) for _, own in words
    )
    return Words([*marked, frozenset({"END"})])


def _without_asides(words: list[Word]) -> list[Word]:
    """Such as "(see Lemma 2)"."""
    for k in reversed(range(len(words))):
        if "[" not in words[k][1]:
            continue
        matcher = _matcher([words[k - 1], *words[k : k + 30]])
        if ends := matcher.ends(RULES["<aside>"], 2) | matcher.ends(RULES["<synonym>"], k > 0):
            words = words[:k] + words[k + (ends & -ends).bit_length() - 2 :]
    return words


def _without_digressions(words: list[Word]) -> tuple[list[Word], list[range], list[range]]:
    """Such as "(since x > 0)" and "(otherwise we are done)": those understood, and the others."""
    remarks: list[range] = []
    others: list[range] = []
    for k in reversed([k for k, (_, own) in enumerate(words) if "[" in own]):
        end = next((j for j in range(k, len(words)) if "]" in words[j][1]), k)
        inside = words[k : end + 1]
        matcher = _matcher(inside)
        if end == k or not matcher.ends(RULES["<digression>"], 1):
            continue
        is_calm = matcher.labels.isdisjoint(("TURN", "POINTING", "MANNER"))
        if is_calm or "otherwise" in inside[1][1]:
            found = remarks if matcher.ends(RULES["<remark>"], 1) else others
            found.append(range(words[k][0], words[end][0]))
            words = words[:k] + words[end + 1 :]
    return words, remarks, others


def _islands(
    matcher: Words, words: list[Word], rule: str, starts: int, stop: str
) -> list[tuple[int, int]]:
    """The clauses of that rule, each between two stops that have no TURN between them."""
    found: list[tuple[int, int]] = []
    cuts = [k for k, (_, own) in enumerate(words) if own & {";", stop}]
    for first, last in pairwise([0, *cuts, len(words)]):
        barred = _HABITS | {"POINTING"} if stop == "," else _HABITS
        if any(own & barred or "CALM" not in own for _, own in words[first:last]):
            continue
        for k in (k for k in range(first, last) if starts >> k & 1):
            ends = matcher.ends(RULES[rule], 1 << k)
            stops = (j for j in range(min(ends.bit_length() - 1, last), k, -1) if ends >> j & 1)
            end = next((j for j in stops if matcher.ends(RULES["<shore>"], 1 << j)), 0)
            goes_on = (matcher.having.get("and", 0) | matcher.having.get("STRANGE", 0)) >> end & 3
            is_of_earlier = "for" in words[k][1] and goes_on
            if end and not is_of_earlier:
                found.append((k, end))
    return found


def _understood(matcher: Words, start: int) -> int:
    """The furthest end of a sentence from there that the words after it cannot qualify."""
    found = 0
    for part, rest in (("<sentence>", "<rest>"), ("<opening>", "<opened>")):
        ends = matcher.ends(RULES[part], 1 << start)
        stops = (k for k in range(ends.bit_length() - 1, found, -1) if ends >> k & 1)
        found = next((k for k in stops if matcher.ends(RULES[rest], 1 << k)), found)
        if matcher.having["END"] >> found & 1:
            break
    return found


def _again(matcher: Words, words: list[Word], count: int) -> tuple[int, int]:
    for k in range(count, len(words) - 1):
        if "CALM" not in words[k][1]:
            break
        is_subject = "we" in words[k + 1][1] and "that" not in words[k][1]
        is_subject = is_subject and all("PLAIN" in own for _, own in words[count : k + 1])
        if (is_subject or words[k][1] & {",", ":", "]"}) and (end := _understood(matcher, k + 1)):
            return k + 1, end
    return 0, 0


def _with_terms(words: list[Word]) -> list[Word]:
    """An unknown word inside a name, as in "the polygamma function", is harmless."""
    found = list(words)
    for k in range(len(words) - 2, 0, -1):
        (_, before), (at, own), (_, after) = found[k - 1 : k + 2]
        is_denied = any(label.startswith(("un", "non", "in", "ir")) for label in own)
        is_inside = before & _BEFORE_TERMS and after & {"NOUN", "TERM"} and "ING" not in after
        if is_inside and own >= {"OPEN"} and not (own & {"GROUND", "POINTING"} or is_denied):
            found[k] = at, own | {"TERM", "PLAIN"}
        elif "GROUND" in own and "our" in before and after & {"on", "of"}:  # "our choice of c"
            found[k] = at, own | {"NOUN", "PLAIN"}
        elif "STATEMENT" in own and "R" in after and "E" not in after:
            found[k] = at, frozenset({"CALM"})
    return found


def _strange(words: list[Word], end: int) -> tuple[range, ...]:
    """Each clause that has a word which is not known to be harmless."""
    cuts = [k for k, (_, labels) in enumerate(words) if labels & {",", ";"}]
    places = [*(at for at, _ in words), end]
    return tuple(
        range(places[first], places[last])
        for first, last in pairwise([0, *cuts, len(words)])
        if any("PLAIN" not in labels for _, labels in words[first:last])
    )


def _retold(words: list[Word]) -> frozenset[int]:
    """As in "we change the definition of c", and "c is now free"."""
    matcher = _matcher(words)
    if "STRANGE" not in matcher.labels:
        return frozenset()
    objects = matcher.ends(RULES["<retelling>"], (1 << len(words)) - 1)
    return frozenset(
        at
        for k, (at, _) in enumerate(words)
        if objects >> k + 1 & 1 or matcher.ends(RULES["<retold>"], 1 << k)
    )


def parse(
    text: str,
    names: Collection[str] = (),
    formula: Callable[[str], Iterable[str]] = lambda mark: ("X", "PLAIN"),
    follows_display: bool = False,
    leads_to_display: bool = False,
) -> Parse:
    """``text`` is in lower case, ``names`` had capitals, and ``formula`` labels each $k$.

    An acronym stands among the names in capitals.
    """
    title, text = _TITLE.match(text), _QUOTED.sub(lambda quote: "«" * len(quote[0]), text)
    start = title.end() if title else 0
    words = _without_asides(_words(text, start, names, formula))
    words, remarks, digressions = _without_digressions(words)
    words = _with_terms(words)
    words = [(start, frozenset({"P", *_BESIDE}))] * follows_display + words
    words += [(len(text), frozenset({"D", "R", "E", *_BESIDE}))] * leads_to_display
    matcher, count, frame = _matcher(words), 0, 0
    if not matcher.labels.isdisjoint(("X", "R", "P", "assume", "suppose")):
        count = _understood(matcher, 0)
        if not count and (frames := matcher.ends(RULES["<frame>"], 1)):
            frame = frames.bit_length() - 1
            count = _understood(matcher, frame)
    rest = [own for _, own in words[count:]]
    is_whole = all(own & {",", ":"} for own in rest)
    places = [*(at for at, _ in words), len(text)]
    again = _again(matcher, words, count) if any("R" in own for own in rest) else (0, 0)
    everywhere = (1 << len(words)) - 1
    unread = everywhere >> count << count
    banks = (matcher.ends(RULES["<bank>"], everywhere) | 1 | follows_display << 1) & unread

    def spans(rule: str, starts: int, stop: str = ";") -> tuple[range, ...]:
        found = _islands(matcher, words, rule, starts, stop)
        return tuple(range(places[first], places[last]) for first, last in found)

    def last_words(rule: str) -> frozenset[int]:
        ends = matcher.ends(RULES[rule], everywhere)
        return frozenset(at for k, (at, _) in enumerate(words) if ends >> k + 1 & 1)

    def has(rule: str, starts: int = 1) -> bool:
        return bool(matcher.ends(RULES[rule], starts))

    justifies = has("<justifying>") and not has("<adding>", unread)
    justifies &= follows_display or not leads_to_display
    return Parse(
        start,
        len(text) if is_whole else places[count],
        range(*(places[k] for k in again)),
        bool(again[1]) and any(own & _JOINS for _, own in words[count : again[0] + 1]),
        is_whole,
        bool(count and frame),
        all("PLAIN" in own for own in rest),
        any("CALM" not in own for own in rest),
        has("<referring>"),
        follows_display and (count > 0 or justifies),
        is_whole and bool(matcher.ends(RULES["<listing>"], (1 << count) - 1) >> count & 1),
        not count and has("<placed>") and not has("<signposted>"),
        has("<ranging>", everywhere),
        has("<beside>"),
        has("<pointing>", unread),
        has("<label>"),
        has("<promising>", everywhere),
        has("<doubting>", unread) or len(words) < 3,
        has("<drawing>"),
        leads_to_display and has("<asserting>", everywhere),
        leads_to_display and has("<deriving>", everywhere),
        leads_to_display and has("<defining>", everywhere),
        has("<arguing>") and not has("<straying>", unread),
        justifies,
        has("<link>", everywhere),
        has("<commanding>") and not has("<doubting>", unread),
        has("<roughly>", everywhere),
        spans("<cited>", everywhere) if any("R" in own for own in rest) else (),
        spans("<granted>", banks) if any(own & {"R", "X"} for own in rest) else (),
        spans("<stated>", everywhere) if any(own & {"R", "X"} for own in rest) else (),
        spans("<naming>", everywhere, ",") if any("E" in own for own in rest) else (),
        tuple(remarks),
        tuple(digressions),
        last_words("<handling>"),
        _strange(words[count:], len(text)),
        _retold(words[count:]),
        last_words("<altering>"),
    )


def is_plain(words: str) -> bool:
    """Whether each of the words is harmless."""
    return all("PLAIN" in own for _, own in _words(words, 0, (), lambda mark: ["PLAIN"]))
