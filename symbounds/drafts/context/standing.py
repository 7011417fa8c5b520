"""Which facts stand: how long each lasts, and what a new one ends."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf

from symbounds.drafts.context.facts import ROUNDS, Fact, Grade, left_side, members_of, symbols_in
from symbounds.drafts.english.described import name_of
from symbounds.drafts.english.promises import is_promised
from symbounds.drafts.english.sentences import SUPPOSING, Role, Sentence
from symbounds.syntax.latex.read.nodes import tex

MAX_FACTS = 120
Facts = tuple[Fact, ...]
_ENDS_CASES = re.compile(
    r"\b(otherwise|in general|more generally|general case"
    r"|(both|all|either|two) cases?|conversely|for (a )?general|^else"
    r"|(other|converse|reverse) (direction|implication)"
    r"|for the (second|third|last) (claim|part|statement|assertion))\b"
)
_JOINS_CASES = re.compile(r"\b(both|all|either) cases?\b")
_FOR_A_WHILE = re.compile(
    r"\b(contradiction|to the contrary|(assume|suppose) (first|for (now|the moment))"
    r"|first,? (assume|suppose))\b"
)
_REVOKES = re.compile(
    r"\b(the (opposite|converse|reverse)(?! direction| inequality| triangle)"
    r"|if not|(this|that|it)( assumption| condition)? (fails|does not hold|is not the case)"
    r"|(other|complementary) (case|regime)|return(ing)? to the (proof|main)"
    r"|remaining (cases?|ranges?|values)|absurd|contradict\w+|is impossible"
    r"|(drop|remov|lift|relax|without)\w* (this|that|the) (assumption|restriction|condition))\b"
)
_BOUNDS = re.compile(r"^(a <=? )?x [<>]")
_KEEPS = re.compile("setting|letting")
_COUNTERS = frozenset("ijkst")
_DENIES = re.compile(
    r"\b(?:non-?|(?:not|no longer|without) (?:necessarily |be |assum\w+ |need )?)"
    r"(?:strong\w*[ -])?(convex|smooth|lipschitz|independen)"
)
_DEFINED_AGAIN = re.compile(r"(.+): defined (analog|similar|likewise|in the same)")
_TURNS_TO = re.compile(
    r"\b(study|consider|analy[sz]e|turn to|switch to|use) (the|an?|another) (?!same)([-\w]+ ){0,3}"
    r"(?P<what>loss|method|algorithm|variant|update)\b(?!.*@)"
)
_ANOTHER = re.compile(r"\b(instead|another|different|which adds|(now|next) .*(variant|modified))\b")
_A_VARIANT = re.compile(  # of which a plain step along the gradient is not the rule
    r"\b(projected|accelerated|momentum|heavy[- ]ball) (\w+ ){0,2}(descent|method|algorithm|s?gd)\b"
)
_DESCENDS = re.compile(r"(\\?\w+)_\{([tk])\+1\} ?:?= ?\1_\2-[^-+]*(\\nabla|g_)[^-+]*")
_WITH_AN_EXTRA = re.compile(r"\W*(with|adding|if we add) [a-z ,]* (update|rule|step) becomes")
_IN_PLACE = re.compile(  # a line of an algorithm, with no name for its result
    r"\W*(project|clip|truncate|rescale|normali[sz]e) (\$\d+\$)(?!.*\b(get|obtain|set|\w+ing)\b)"
)
_TURNS_TO_A_CASE = re.compile(
    r"\W*((now|next|second(ly)?|finally),? (we )?(suppose|assume)|(suppose|assume) (now|next))\b"
)
_NEXT_ROUND = re.compile(r"[tk]\+1")
_ADDS = re.compile(r"\b(also|further(more)?|in addition|additionally|moreover)\b")


def with_facts(facts: Facts, new: Iterable[Fact]) -> Facts:
    """There is a limit, so that the cost of a step does not grow with the draft."""
    new = list(new)
    origins = {fact.origin for fact in new}
    found = [*(fact for fact in facts if fact.origin not in origins), *new]
    spare = [fact for fact in found if fact.steps and not fact.defines][: -MAX_FACTS // 4]
    return tuple(fact for fact in found if fact not in spare)[-MAX_FACTS:]


def freed(facts: Facts, symbols: frozenset[str], kept: Sequence[object] = ()) -> Facts:
    """After "let x", what was said of another x is void. ``kept`` are a theorem's hypotheses."""
    found = []
    for fact in facts:
        touched = (symbols & (fact.symbols | fact.of_entries)) - fact.general
        if not touched:
            found.append(fact)
        elif fact.origin in kept or (
            fact.is_notation
            and ((fact.general and fact.is_lasting_notation) or not touched & fact.subjects)
        ):
            found.append(fact.at_most(Grade.CLAIMED))
        elif fact.defines and not touched & fact.subjects:
            found.append(fact.at_most(Grade.POSSIBLE, 3))
    return tuple(found)


def redefined(facts: Facts, definition: Fact) -> Facts:
    """A new value ends the old one with all that was said of it; a first value ends its range."""
    if not definition.nodes:
        return tuple(fact for fact in facts if definition.subjects.isdisjoint(fact.symbols))
    left = definition.left
    same = [fact for fact in facts if fact.defines and fact.subjects == definition.subjects]
    if any(fact.text == definition.text for fact in same):
        return tuple(fact for fact in facts if fact.text != definition.text)
    old = [fact for fact in same if fact.left == left or _is_same_family(fact, definition)]
    if old:  # but the rules of an iteration go together
        return tuple(
            fact if definition.subjects.isdisjoint(fact.symbols) else fact.at_most(Grade.CLAIMED)
            for fact in facts
            if definition.subjects.isdisjoint(fact.symbols) or _is_beside(fact, definition)
        )
    facts = tuple(fact for fact in facts if not _is_circular(fact, definition))
    if definition.general and definition.symbols <= definition.subjects | definition.general:
        return tuple(  # a function that is written out in full has the qualities that it has
            f.at_most(Grade.POSSIBLE)
            if f.quality
            and f.subjects == definition.subjects
            and not definition.nodes[0].sub
            and f.quality != "true"
            else f
            for f in facts
        )
    is_bare = left.lstrip("\\").isalpha()
    return tuple(
        f for f in facts if not (is_bare and definition.subjects in (f.symbols, f.of_entries))
    )


def _is_same_family(old: Fact, new: Fact) -> bool:
    """As x_t and x_{s+1}; not R_n(F) and R_S(F), whose S is part of its name."""
    if not (old.general and new.general and old.nodes):
        return bool(old.general and new.general)
    subscripts = [fact.nodes[0].sub or () for fact in (old, new)]
    are_indices = (
        symbols_in(sub) & f.general for sub, f in zip(subscripts, (old, new), strict=True)
    )
    return tex(subscripts[0]) == tex(subscripts[1]) or all(are_indices)


def _is_beside(rule: Fact, new: Fact) -> bool:
    is_other = rule.defines and rule.subjects != new.subjects and bool(rule.general & new.general)
    return (
        is_other and rule.place.file == new.place.file and abs(new.place.line - rule.place.line) < 4
    )


def _is_circular(old: Fact, new: Fact) -> bool:
    """After a = 1/r, the choice r = 2/a starts afresh."""
    is_plain = old.defines and not (old.general or new.general) and old.subjects != new.subjects
    return is_plain and old.subjects <= new.symbols and new.subjects <= old.symbols


def supposed(facts: Facts, new: Fact, kept: Sequence[object]) -> Facts:
    """A new supposition may be another case of an old one on the same symbols."""
    return tuple(
        fact.at_most(Grade.POSSIBLE, 0) if is_rival(fact, new) and fact.origin not in kept else fact
        for fact in facts
        if not fact.steps or not is_rival(fact, new)
    )


def requantified(facts: Facts, new: Fact) -> Facts:
    """After "for all x > 0", x goes that far whatever range it had; "x < 9" only adds a bound."""
    symbols = new.subjects if new.text.endswith(r"\in\mathbb{R}") else new.symbols

    def is_overruled(old: Fact) -> bool:
        if old.symbols != symbols or old.steps or old.text == new.text:
            return False
        if new.quality == "true":
            return bool(_ends(old)) and new.symbols.isdisjoint(ROUNDS)
        return bool(_ends(old) & _ends(new)) and old.is_restriction

    is_range = len(symbols) == 1 and new.subjects
    return tuple(f.at_most(Grade.POSSIBLE) if is_range and is_overruled(f) else f for f in facts)


def _ends(fact: Fact) -> set[str]:
    """The ends of its symbol's range that it speaks of."""
    signs = [part.text for part in fact.nodes if part.kind == "relation"]
    if fact.quality:
        found = re.fullmatch(r"(a <=? )?x ([<>]|==).*", fact.quality)
        signs = [{"<": "le", ">": "ge"}.get(found[2], "eq")] * (1 + bool(found[1])) if found else []
    if len(signs) != 1 or signs[0] not in ("le", "lt", "ge", "gt"):
        return {"low", "high"} if signs and signs != ["ne"] else set()
    is_first = bool(fact.quality or symbols_in(left_side(fact.nodes)))
    return {"low" if (signs[0] in ("ge", "gt")) == is_first else "high"}


def denied(facts: Facts, words: str, symbols: frozenset[str] = frozenset()) -> Facts:
    """As by "the nonconvex case". Words about some symbols leave the others as they are."""
    qualities = _DENIES.findall(words.lower())
    return tuple(
        fact.at_most(Grade.POSSIBLE)
        if any(quality in fact.quality for quality in qualities)
        and (not symbols or symbols & fact.subjects)
        else fact
        for fact in facts
    )


def described_anew(facts: Facts, sentence: Sentence) -> Facts:
    """After "let h be the hinge loss", an h of an earlier section is another.

    So is an update rule after "we now analyse another method".
    """
    told = (f for role, f in sentence.facts if role is Role.LET and f.is_particular and not f.nodes)
    named = frozenset().union(*(fact.subjects for fact in told))
    again = {m[1] for _, f in sentence.facts if (m := _DEFINED_AGAIN.match(f.text))}
    again |= {tex(sentence.nodes(m[2])) for m in [_IN_PLACE.match(sentence.text)] if m}
    topic = _TURNS_TO.search(sentence.text) if _ANOTHER.search(sentence.text) else None
    variant = _A_VARIANT.search(sentence.text) and not sentence.disowns

    def is_left(old: Fact) -> bool:
        if not (old.defines and old.nodes) or any(old is new for _, new in sentence.facts):
            return False
        if topic and topic["what"] == "loss":
            return any(name_of(symbol) in ("ell", "L") for symbol in old.subjects)
        if variant and (old.is_distant or old.life < inf) and _DESCENDS.fullmatch(old.text):
            return True
        is_changed = topic or _WITH_AN_EXTRA.match(sentence.text)
        return old.left in again or bool(is_changed and _NEXT_ROUND.search(old.left))

    facts = tuple(_no_longer(f) if is_left(f) else f for f in facts)
    return tuple(
        f.at_most(Grade.POSSIBLE) if f.is_distant and f.subjects & named else f for f in facts
    )


def _no_longer(fact: Fact, life: float = inf) -> Fact:
    """Something that we cannot read has taken its place."""
    gone = replace(fact, nodes=(), term=None, text=f"{fact.text} no longer")
    return gone.at_most(Grade.POSSIBLE, life)


def is_rival(old: Fact, new: Fact) -> bool:
    is_range = all(f.nodes and (not f.quality or _BOUNDS.search(f.quality)) for f in (old, new))
    return is_range and old.symbols == new.symbols and r"\mathbb" not in old.text


def after_display(facts: Facts) -> Facts:
    aged = (replace(f, life=f.life - 1) if f.life < MAX_FACTS else f for f in facts)
    return tuple(replace(f, is_unused=False) if f.is_unused else f for f in aged if f.life > 0)


def ends_cases(sentence: Sentence) -> bool:
    return sentence.is_converse or bool(_ENDS_CASES.search(sentence.text))


def revokes(sentence: Sentence) -> bool:
    return bool(_REVOKES.search(sentence.text)) and not any(
        role is Role.ASSUME for role, _ in sentence.facts
    )


def _revoked(facts: Facts, kept: Sequence[object]) -> Facts:
    """The case in hand, or else the last supposition, gives way to one that we cannot read."""
    own = [f for f in facts if f.origin not in kept and f.nodes and not (f.steps or f.defines)]
    ended = [f for f in own if f.is_case] or [f for f in own if not f.grade and not f.quality][-1:]
    return tuple(_no_longer(replace(f, origin=object()), 6) if f in ended else f for f in facts)


def _after_cases(facts: Facts, kept: Sequence[object], are_joined: bool) -> Facts:
    """What holds "in all cases" may still need the ranges that these were cases of."""
    special = [f for f in facts if f.origin not in kept and _is_special(f)]
    ranges = [f for f in special if are_joined and f.quantifies and f.life == inf]
    return tuple(
        f.at_most(Grade.POSSIBLE) if f in ranges else f
        for f in facts
        if f in ranges or f not in special
    )


class Heard:
    """The facts during a sentence, and after it."""

    def __init__(
        self, facts: Facts, sentence: Sentence, place: str, kept: Sequence[object]
    ) -> None:
        """``place`` is statement, assumption, proof or text."""
        self.place, self.kept, self.sentence = place, kept, sentence
        if revokes(sentence):
            facts = _revoked(facts, kept)
        if ends_cases(sentence):
            facts = _after_cases(facts, kept, bool(_JOINS_CASES.search(sentence.text)))
        if _TURNS_TO_A_CASE.match(sentence.text) and not _ADDS.search(sentence.text):
            facts = tuple(
                f.at_most(Grade.POSSIBLE) if _may_be_a_case(f, kept) else f for f in facts
            )
        if re.search(r"\bcase\b", sentence.text):
            facts = tuple(fact for fact in facts if not fact.is_case or fact.origin in kept)
        self.during = self.after = facts
        self.own: list[Fact] = []  # those that bear on a display before it, too
        self.lingering: list[Fact] = []
        self.lasting: list[Fact] = []
        self.concluded: list[Fact] = []
        self.hidden_cases: list[Fact] = []
        self.is_claiming = False
        self.is_conditional = False
        for role, fact in sentence.facts:
            self.end(role, fact)
            self.add(role, fact)
        standing = {fact.origin: fact for fact in self.during if fact.life > 0}
        self.hidden = [f for f in self.after if f.life > 0 and standing.get(f.origin) is not f]
        self.during = with_facts(tuple(standing.values()), [*self.own, *self.concluded])

    def ended(self, facts: Facts) -> Facts:
        """The facts after the sentence: what it hid is back, and what was passing is gone."""
        now = {fact.origin for fact in facts}
        passing = {f.origin for f in (*self.own, *self.concluded)} - {
            f.origin for f in self.lasting
        }
        rest = (fact for fact in facts if fact.origin not in passing)
        lingering = [fact for fact in self.lingering if fact.origin in now]
        return with_facts(tuple(rest), [*self.hidden, *self.hidden_cases, *lingering])

    def end(self, role: Role, fact: Fact) -> None:
        lasts = role in (*SUPPOSING, Role.CASE, Role.CHOOSE) or self.place == "statement"
        is_new = fact.quality == "true" and role in (Role.LET, Role.ALL)

        def ended(facts: Facts) -> Facts:
            if role in SUPPOSING and (members := members_of(fact.nodes)):
                return freed(facts, members, self.kept)
            if fact.defines and role is not Role.REASON:
                return redefined(facts, fact)
            if is_new:
                return freed(facts, fact.subjects, self.kept)
            is_case = role in (Role.ASSUME, Role.CASE, Role.IF, Role.FOR, Role.LET)
            if is_case and not _ADDS.search(self.sentence.text) and self.place != "assumption":
                return supposed(facts, fact, self.kept)
            return facts

        if fact.subjects and fact.nodes and not fact.quality:  # a passing value gives way
            self.during, self.after = (
                tuple(
                    f
                    for f in facts
                    if not (f.life < inf and _is_value(f) and f.subjects <= fact.subjects)
                )
                for facts in (self.during, self.after)
            )
        if fact.quantifies or re.match(r"\W*(any|every) ", self.sentence.text):
            self.during = self.during if is_new else requantified(self.during, fact)
        self.during = ended(self.during)
        self.after = ended(self.after) if lasts else self.after

    def add(self, role: Role, fact: Fact) -> None:
        in_statement = self.place in ("statement", "assumption")
        self.is_claiming |= role is Role.CLAIM
        role = (
            Role.ASSUME if self.place == "assumption" and role in (Role.CLAIM, Role.NONE) else role
        )
        if role is Role.AIM or (in_statement and role in (Role.CLAIM, Role.REASON)):
            return
        is_unsure = fact.is_faded and role not in SUPPOSING  # it may be the theorem's claim
        if self.place == "statement" and (is_unsure or is_promised(self.sentence, role, fact)):
            fact = fact.at_most(Grade.POSSIBLE)
        if role in (Role.REASON, Role.CLAIM, Role.NONE):
            return self.asserted(role, fact)
        self.own.append(fact)
        self.is_conditional |= role is Role.IF
        if self.is_conditional and role in SUPPOSING and not in_statement:  # "if n is even, set"
            self.lingering.append(fact.at_most(Grade.POSSIBLE, 3))
        elif _is_value(fact) and fact.subjects <= _COUNTERS and not in_statement:
            self.lingering.append(
                fact.at_most(Grade.CLAIMED if role in SUPPOSING else Grade.POSSIBLE, 1)
            )
        elif role is Role.ASSUME and _FOR_A_WHILE.search(self.sentence.text):
            is_counter = not in_statement and "contra" in self.sentence.text
            fact = replace(fact, is_of_one_round=fact.is_of_one_round or is_counter)
            self.lasting.append(replace(fact, is_case=True, may_be_event=not fact.quality))
            self.own[-1] = self.lasting[-1]
        elif role in SUPPOSING or role is Role.SOME:
            self.lasting.append(fact)
        elif role is Role.CASE:
            life = 1 if _is_value(fact) else 6
            self.own[-1] = fact = replace(fact, is_of_one_round=not in_statement)
            self.lingering.append(replace(fact, is_case=True).at_most(Grade.CLAIMED, life))
        elif in_statement and not self.is_claiming and (role is not Role.FOR or fact.quantifies):
            is_part = role is Role.IF and any(old.is_case for old in self.after)
            self.lingering.append(replace(fact, is_case=role is Role.IF))
            if is_part:  # of a theorem in several parts: no proof of it can suppose them all
                self.hidden_cases = [f.at_most(Grade.POSSIBLE) for f in self.after if f.is_case]
                self.lingering[-1] = self.lingering[-1].at_most(Grade.POSSIBLE)
        elif fact.quantifies and self.place != "text":
            self.lingering.append(fact.at_most(Grade.GIVEN if in_statement else Grade.CLAIMED))
        elif role is Role.CHOOSE and _KEEPS.search(self.sentence.text) and not _is_value(fact):
            self.lingering.append(fact.at_most(Grade.CLAIMED, 4))
        elif role is Role.CHOOSE and fact.defines and not self.is_conditional:
            self.lingering.append(fact.faded(3))
        else:
            self.lingering.append(fact.at_most(Grade.POSSIBLE, 3 if role is Role.CHOOSE else 1))

    def asserted(self, role: Role, fact: Fact) -> None:
        """A relation in passing. It may hold only under an "if", or be a theorem's claim."""
        if self.place == "statement" and (fact.quality or fact.defines or not fact.nodes):
            self.own.append(fact)
            self.lasting.append(fact)
            return
        is_range = bool(fact.subjects) and (fact.symbols == fact.subjects or bool(fact.quality))
        is_safe = True
        if self.place == "statement":
            is_safe = is_range and any(r in SUPPOSING for r, _ in self.sentence.facts)
        fact = replace(fact, is_remark=not (fact.defines or fact.quality))
        fact = fact.at_most(Grade.CLAIMED if is_safe else Grade.POSSIBLE)
        if role is Role.CLAIM:
            fact = replace(fact, steps=(None,))
            self.concluded.append(fact)
        else:
            self.own.append(fact)
        is_conditional = any(
            r in (Role.IF, Role.CHOOSE) or (r is Role.FOR and not f.quantifies)
            for r, f in self.sentence.facts
        )
        if role is Role.REASON and _is_value(fact) and not is_conditional:  # "since x_0 = 0"
            self.lingering.append(fact.at_most(Grade.POSSIBLE, 1))
            return
        if is_conditional or _is_value(fact):
            fact = fact.at_most(Grade.POSSIBLE, 1)
            self.own = [fact if f.origin is fact.origin else f for f in self.own]
        life = 6 if fact.nodes and not is_range else 12
        self.lingering.append(fact.faded(life) if fact.is_faded else fact.at_most(fact.grade, life))


def _may_be_a_case(fact: Fact, kept: Sequence[object]) -> bool:
    """As "suppose x > 1", unlike "let x > 1" or what is assumed for all t."""
    is_brought_in = fact.is_introduced or fact.general or fact.quality or fact.origin in kept
    return fact.is_supposed and fact.is_passing and not is_brought_in


def _is_value(fact: Fact) -> bool:
    """As t = 0, which is mostly a special case and not a definition."""
    return fact.defines and len(fact.symbols) == 1


def _is_special(fact: Fact) -> bool:
    """Whether it is a case, or a passing choice of a value."""
    is_value = _is_value(fact)
    return fact.life < MAX_FACTS or is_value or (not fact.defines and bool(fact.nodes) and (
        not fact.quality and not fact.steps
    ))  # fmt: skip
