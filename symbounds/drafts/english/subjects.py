"""What the words around a symbol say of it: they bring it in, describe it, or may alter it."""

import re
from dataclasses import replace

from symbounds.drafts.context.facts import (
    Grade,
    key,
    listed_symbols,
    sides_of,
    stating,
    subject_of,
)
from symbounds.drafts.english import qualities
from symbounds.drafts.english.describing import about, described, entry_of
from symbounds.drafts.english.given_laws import given_law
from symbounds.drafts.english.grading import Grading
from symbounds.drafts.english.lexicon import classes
from symbounds.drafts.english.optima import confines, facts_of_minimiser
from symbounds.drafts.english.parsing import is_plain
from symbounds.drafts.english.sentences import SUPPOSING, Role, Sentence
from symbounds.drafts.linear.curvature import has_a_slot, in_its_slot
from symbounds.syntax.latex.read.nodes import Nodes, solid, tex

_CONSTRAINED = re.compile(r"\b(feasible|admissible) (\w+ )?$")
_IS_CONSTRAINED = re.compile(r" (is|are|be) (\w+ ){0,2}(feasible|admissible)\b")
_BY_CHANCE = re.compile(r"\b((?<!-)random \w+|(stopping|hitting) time|noise( term)?|estimator)$")
_OWNED = re.compile(r"(\$\d+\$) (?:with|having) (?:(?!and |that |where )[-a-z]+ ){1,3}$")
_HAS_NO_VERB = re.compile(r"(\bdenote by|^\W*let \$\d+\$ (be|denote) [^;]*(,| and)) $")
_STANDS_FOR = re.compile(" (for|to denote) (?=the )")  # after "write"
_ONE_EACH = re.compile(r"[-a-z, ]*(mean|variance)s \$\d+\$ and \$\d+\$")
_A_COUNT = re.compile("[dkmnKMNT]")
_COUNTED = re.compile(
    r" (?:(?:independent|i\.i\.d\.|distinct|training|labell?ed) )?(?P<noun>samples|examples|arms"
    r"|actions|experts|classifiers|hypotheses|classes|trials|observations|records|queries|restarts"
    r"|coordinates|machines|clients|workers|vertices|nodes|layers|data points)\b"
)
_MOVES = re.compile(r" (is|are) (\w+ )?((non-?)?(in|de)creasing|monoton\w+)")
_ONE_OF_MANY = re.compile(r"\ban? ([-a-z]+ ){1,2}$")
_SUCH = re.compile(r" ((in|at|on|for) which|where|with|such that) ")
_DRAWS = re.compile(r"\b(draw|sample)s? $")
_TAKES_IN = re.compile(r"\b((receive|observe)s?|(we|and|,) (draw|sample)s?) an? ([-a-z]+ ){1,3}$")
_AMONG = re.compile(r" (in \$\d+\$)")
_SOME_KIND = re.compile(r"\bfor (?:all|any|every|each) ((?:[-a-z]+ ){1,4})$")
_NO_RESTRICTION = re.compile(
    r"\b(round|time|step|ind(ex|ices)|iteration|iterate|pair|value|choice|input|example|sample"
    r"|coordinate|arm|action|state|hypothes[ie]s|element|epoch|possible|such|other)s?\b"
)
_IS_ANEW = re.compile(r" (denotes|stands for|is (?=an arbitrary|a generic|any|a new|another))\b")
_IS = re.compile(
    r",? ?(?:(?:to |must |will )?be|(?:that )?(?:is|are)|being|denotes?|has|have|(?=takes? values"
    r"|the imaginary|belongs? to \$|lies? |an? |between "
    r"|with (?:(?:finite )?mean|values|zero)|i\.i\.d|independent"
    r"|unit vectors))"
    r"\b ?(?:lies? )?"
)
_COUNTS_THEM = re.compile(r" (i\.i\.d\.?|independent) [a-z ]*(variables|samples|draws) \$")
_COMPARES = re.compile(
    r"\b(exceeds?|exceeding|(larger|smaller|greater|less|more) than|within) $|\bas many [a-z]+ $"
)
_TWO_SUBJECTS = re.compile(
    r"(?:^|\b(?:both|that|where|assume|suppose) )the (?P<words>[-a-z ]{1,30}) (?P<mark>\$\d+\$)"
    r" and the [-a-z ]{1,30} $"
)
_PHRASE_END = re.compile(
    r"[;:(]|,? (?:and )?(?:let|then|we|so|where|such that|satisfying|suppose|assume|define|it"
    r"|write|denote|set(?= \$)|put|fix|consider|recall|say"
    r"|for (?:all|any|every|each))\b| and the [a-z ]{1,30} (?:is|are|may|can) "
    r"|, and (?:(?:on|at|by|since) the|with \$\d+\$ the|take|choose|pick|note|observe) "
    r"|(?:,| and|, and) (?:that )?(?:the [a-z ]{0,20})?\$\d+\$(?![- ]*"
    r"(?:lip|smooth|strong|sub))"
)
_DOES = re.compile(
    r" (takes?|equals?|follows?|comes?|attains?|achieves?|m(?:in|ax)imi[sz]es?|solves?|counts?"
    r"|represents?|stands? for|ranges?|belongs?|obeys?|grows?|converges?|depends?|drawn|sampled"
    r"|records?|indicates?|encodes?|measures?|collects?|consists?|contains?|gives?|holds? the)\b"
)
# It sets a condition in any sentence, and has no formula.
_TIES = re.compile(
    r" (?:(?:always|all|only|also) )?(?:forms? an? |sums? to|adds? up|agree|differs? |coincide"
    r"|(?:stands? for|denotes?) [-a-z ]*(?:may|can) (?:change|differ|vary))[^,;$]*"
)
# Other words may restrict a minimum or change its objective: "within the ball", "plus a penalty".
_NO_MORE = r"(?! (?!(?:and|then|so|we|where|which|such that|satisfying|for all) |with \$)[a-z])"
_MINIMISES = re.compile(
    r" (?:(?:be|is|denotes?) (?:an?|the|any) (?:global |unique )?(?:minimi|optimi)[sz]er of"
    r"|minimi[sz]es?) (?:the (?:(?:population|empirical|expected|regulari[sz]ed|training) )*"
    r"(?:risk|loss|objective|function)(?: function)? )?(\$\d+\$)(?: (?:over|on|in) (\$\d+\$))?"
    + _NO_MORE
)
_ATTAINS = re.compile(
    r"(?: (?:is|be) [-\w$, ]{1,60} function (?:that|which))? (?:attains|achieves) its (?:global )?"
    r"minimum(?: (?:over|on) (\$\d+\$))? at (?:a point |the point )?(\$\d+\$)" + _NO_MORE
)
_WITH_A_MINIMISER = re.compile(
    r" (?:is|be) (?:an? )?"
    r"(?:(?:\$\d+\$-)?(?:(?:strongly )?convex|smooth|differentiable|Lipschitz)"
    r",? (?:and )?){1,4}(?:function,? )?with (?:an? |the )?(?:global |unique )?minimi[sz]er"
    r"() (\$\d+\$)" + _NO_MORE
)
_BEFORE = re.compile(r"(?:(?:\$\d+\$-)?[-a-z.]+,? ){1,6}$")
_STARTS_PHRASE = re.compile(
    r".*\b(?:an?|the|any|all|every|each|some|for|let|fix|given|consider|have|that|of|if|with|on|to"
    r"|over|in|is|are|be|by|assume|suppose) "
)


class Subjects(Grading):
    def __init__(self, sentence: Sentence, is_hypothesis: bool) -> None:
        super().__init__(sentence, is_hypothesis)
        self.read_until = 0  # the formulas before this are parameters of a description

    def read_subjects(self, formulas: list[Nodes], piece: re.Match[str]) -> None:
        if any(self.at in clause for clause in self.sentence.parse.strange):
            symbols = {key(s) for f in formulas for s in listed_symbols(f)}
            self.sentence.mentioned |= symbols
            if symbols and _COMPARES.search(self.text[: self.at][-30:]):
                said = about(formulas[0], self.spelled(self.text[: self.end])[-60:])
                self.sentence.facts.append((Role.NONE, said.at_most(Grade.POSSIBLE)))
            if not self.sentence.parse.retold.isdisjoint(range(self.at, self.end)):
                self.sentence.retold |= symbols
        self.note_changes(formulas)
        self.note_constraints(formulas)
        subjects = [subject for nodes in formulas if (subject := subject_of(entry_of(nodes)))]
        if piece.start() < self.read_until:
            if subjects and (noun := qualities.MEASURES.search(self.text[: self.at].rstrip())):
                self.measure(subjects[0], noun)
            return
        call = solid(formulas[-1]) if formulas else ()
        if call and has_a_slot(call) and (verb := _IS.match(self.text, piece.end())):
            end = _PHRASE_END.search(self.text, verb.end())
            self.read_until = end.start() if end else len(self.text)
            phrase = self.text[verb.end() : self.read_until]
            for said in (
                () if self.is_object(self.at) else described(self.sentence, [call[:1]], phrase)
            ):
                for fact in in_its_slot(said, call):
                    self.add(fact)
            return
        if not subjects:
            self.describe_members(formulas)
            if formulas and (moves := _MOVES.match(self.text, self.end)):
                said = stating(formulas[-1], tex(formulas[-1]) + moves[0], formulas[-1][0].token)
                is_of_rounds = any(symbol.endswith("_") for symbol in said.symbols)
                said = replace(said, nodes=()).at_most(Grade.POSSIBLE)
                self.sentence.facts += [(Role.NONE, said)] * is_of_rounds
            return
        if self.role in (Role.LET, Role.ALL) and not self.is_object(piece.start()):
            for subject in subjects:
                self.add(replace(about(subject, tex(subject)), quality="true"))
            if self.role is Role.ALL:
                self.restrict(subjects)
        elif self.is_singled_out(formulas[0]) and tex(subjects[0]) in tuple("ijkstxyz"):
            self.add(replace(about(subjects[0], tex(subjects[0])), quality="true"))
        elif _IS_ANEW.match(self.text, piece.end()) and subjects[-1] == solid(formulas[-1]):
            anew = replace(about(subjects[-1], tex(subjects[-1])), quality="true")
            self.sentence.facts += [(Role.LET, anew)] * (not self.is_object(self.at))
        rest = self.text[piece.end() :]
        said = about(subjects[-1], tex(subjects[-1]))
        if self.role in SUPPOSING and (law := given_law(said, rest, self.nodes)):
            self.add(replace(said, nodes=subjects[-1], quality=qualities.RANDOM))
            self.add(replace(law, text=f"{said.text} {self.spelled(rest)}", origin=object()))
            self.read_until = len(self.text)
            return
        if _DRAWS.search(self.text[: self.at][-9:]) and not re.search(
            r"\b(an?|the|each|every|any|of) \w+ $", self.text[: self.at][-20:]
        ):
            self.described(subjects, "random")
        if said.subjects == said.letters and _TAKES_IN.search(self.text[: self.at][-50:]):
            self.add(replace(said, text=f"{said.text}: received", is_vague=True))
        before = _BEFORE.search(
            self.text[max(self.read_until, piece.start() - 100) : piece.start()]
        )
        phrase = _STARTS_PHRASE.sub("", " " + before[0], count=1).strip() if before else ""
        if _BY_CHANCE.search(phrase) and not qualities.NOUNS.search(phrase):
            self.described(subjects, "random")
        if found := qualities.MEASURES.search(phrase):
            self.measure(subjects[0], found)
        elif qualities.NOUNS.search(phrase):
            ends = [s for s in sides_of(formulas[0]) if s != subjects[0] and listed_symbols(s)]
            is_chain = phrase.endswith("s") and len(sides_of(formulas[0])) > 2  # integers 1 < k < n
            self.described([*subjects, *ends * is_chain], phrase, is_named_so=True)
        self.read_a_minimum(subjects[-1], piece)
        if self.read_a_count(formulas[-1], subjects[-1]) or _COUNTS_THEM.match(self.text, self.end):
            return
        verb = _IS.match(self.text, piece.end()) or self.implied_verb()
        if verb and verb[0].startswith((" is", " has")) and (owner := self.owner()):
            subjects = [owner]
        if verb:
            listed = _ONE_EACH.match(self.text, verb.end()) if subjects[1:] else None
            end = _PHRASE_END.search(self.text, (listed or verb).end())
            self.read_until = end.start() if end else len(self.text)
            is_plural = not re.match(
                r",? ?((that )?is|has|belongs|an?|be an?)\b", self.text[piece.end() :]
            )
            phrase = re.sub("^belongs? to", "in", self.text[verb.end() : self.read_until])
            if _WITH_A_MINIMISER.match(self.text, piece.end()):  # that part has been read
                phrase = re.sub(r",? with .*?minimi[sz]er \$\d+\$", "", phrase)
            subjects = [*self.first_of_two(), *subjects] if is_plural else subjects
            if re.search("ha(s|ve)", verb[0]):
                phrase = "with " + phrase
            is_idle = self.role not in SUPPOSING and re.match(r"(is )?not\b", phrase)
            if not (is_idle or self.is_object(piece.start())):
                is_whole = not phrase.startswith("with ")  # or as "with mean m is bounded"
                for part in [phrase] if is_whole else re.split(" is (?!not )", phrase, maxsplit=1):
                    self.described(subjects if is_plural else subjects[-1:], part)
        elif self.role in (Role.LET, Role.ASSUME) and not self.is_object(piece.start()):
            phrase = re.split(r"[;:]|, (?:and )?(?:let|then)\b", self.text[piece.end() :])[0]
            if _DOES.match(phrase):
                said = about(subjects[-1], f"{tex(subjects[-1])} {self.spelled(phrase)}")
                is_vague = not qualities.Description(None, [], phrase, True).restricts
                self.add(replace(said, is_vague=is_vague, is_strange=not is_plain(phrase)))
        if not (verb or self.is_object(piece.start())) and (tie := _TIES.match(rest)):
            for subject in subjects:
                said = about(subject, f"{tex(subject)} {self.spelled(tie[0]).strip()}")
                self.sentence.facts.append((Role.NONE, said.at_most(Grade.POSSIBLE)))

    def describe_members(self, formulas: list[Nodes]) -> None:
        """As "(x, y) is the example": its words tell what x and y may change with."""
        whole = solid(formulas[-1]) if formulas else ()
        is_tuple = len(whole) == 1 and whole[0].is_bracket("(") and self.role is Role.WHERE
        if (
            is_tuple
            and listed_symbols(whole[0].inside)[1:]
            and (verb := _IS.match(self.text, self.end))
        ):
            words = self.spelled(_PHRASE_END.split(self.text[verb.end() :])[0])
            said = about(solid(whole[0].inside), f"{tex(whole)}: {words}")
            self.add(replace(said, is_vague=True))

    def read_a_count(self, formula: Nodes, subject: Nodes) -> bool:
        """As in "over the K arms", which are at least one. "It has n samples" may mean none."""
        found = _COUNTED.match(self.text, self.end)
        if not (found and _A_COUNT.fullmatch(tex(subject))):
            return False
        is_definite = self.text[: self.at].endswith(" the ") and len(sides_of(formula)) == 1
        for quality in ("integer(x)", "x >= 1") if is_definite else ():
            said = about(subject, f"{tex(subject)}: the number of {found['noun']}")
            said = replace(said, nodes=subject, quality=quality, grade=Grade.CLAIMED)
            self.sentence.facts.append((Role.NONE, said))
        return True

    def implied_verb(self) -> re.Match[str] | None:
        """As in "denote by T the first round", and "let A be a matrix and B the inverse"."""
        if self.role is Role.DEFINE and (found := _STANDS_FOR.match(self.text, self.end)):
            return found
        is_implied = _HAS_NO_VERB.search(self.text[: self.at])
        return re.compile(" (?=the )").match(self.text, self.end) if is_implied else None

    def owner(self) -> Nodes:
        """The X of "X with rate r is bounded", which says nothing of r."""
        found = _OWNED.search(self.text[: self.at][-60:])
        return subject_of(self.nodes(found[1])) if found else ()

    def read_a_minimum(self, subject: Nodes, piece: re.Match[str]) -> None:
        """As "x minimises f over K", and "f attains its minimum over K at x"."""
        patterns = (_MINIMISES, _ATTAINS, _WITH_A_MINIMISER)
        least, *others = (each.match(self.text, piece.end()) for each in patterns)
        if not (found := least or others[0] or others[1]) or self.is_object(piece.start()):
            return
        first, second = (solid(self.nodes(mark)) if mark else () for mark in found.groups())
        point, function, members = (
            (subject, first, second) if least else (subject_of(second), subject, first)
        )
        if len(point) == 1:
            near = (self.nodes(f"${k}$") for k in range(len(self.prose.formulas)))
            is_confined = any(confines(formula, function) for formula in near)
            for fact in facts_of_minimiser(point[0], function, members, is_confined):
                self.add(fact)

    def first_of_two(self) -> list[Nodes]:
        """The y of "the label y and the prediction h are signs"."""
        found = _TWO_SUBJECTS.search(self.text[: self.at])
        words = found["words"].split() if found else []
        is_a_name = all("OPEN" in classes(word) and not word.endswith("s") for word in words[:-1])
        if not (found and is_a_name and classes(words[-1]) & {"NOUN", "ADJ"}):
            return []
        return [subject] if (subject := subject_of(self.nodes(found["mark"]))) else []

    def measure(self, subject: Nodes, noun: re.Match[str]) -> None:
        """A step size is positive in any sentence, and for as long as it keeps its letter."""
        is_doubted = self.sentence.parse.turns or "negative" in self.text
        for formula in ("x > 0", *["integer(x)"] * bool(noun["count"])):
            said = about(subject, f"{tex(subject)}: {noun[0]}")
            self.add(replace(said, nodes=subject, quality=formula))
            role, fact = self.sentence.facts[-1]
            if not is_doubted:
                grade = min(fact.grade, Grade.CLAIMED)
                fact = replace(fact, grade=grade, is_passing=False, is_tentative=False)
                self.sentence.facts[-1] = role, fact

    def note_constraints(self, formulas: list[Nodes]) -> None:
        """As in "for feasible (x, s)": the symbols meet conditions that are written elsewhere."""
        if _CONSTRAINED.search(self.text[: self.at]) or _IS_CONSTRAINED.match(self.text, self.end):
            for nodes in map(solid, formulas):
                inside = nodes[0].inside if len(nodes) == 1 and nodes[0].is_bracket("(") else nodes
                if listed_symbols(inside):
                    self.add(about(solid(inside), f"{tex(nodes)}: meets constraints"))

    def note_changes(self, formulas: list[Nodes]) -> None:
        """The symbols that may get a new value or range, though no formula says which."""
        sentence = self.sentence
        for nodes in formulas:
            arrow = "".join(part.spelling for part in nodes[1:2])
            is_bare = len(sides_of(nodes)) == 1 and not self.is_object(self.at)
            is_altered = self.at in sentence.parse.altered or arrow in (r"\leftarrow", r"\gets")
            is_picked = self.role in (Role.SET, Role.DEFINE) and self.at >= self.read_until
            ranges = self.text.startswith((" ranges ", " varies "), self.end)
            symbols = set(map(key, listed_symbols(sides_of(nodes)[0])))
            if is_altered or arrow in (r"\to", r"\mapsto"):
                sentence.mentioned |= symbols
            elif is_bare and (is_picked or ranges):
                sentence.mentioned |= symbols - {s for _, f in sentence.facts for s in f.symbols}
            sentence.retold |= symbols if is_altered else set()

    def is_singled_out(self, nodes: Nodes) -> bool:
        """As the j of "for some j" and of "pick j such that": nothing is said for each j."""
        is_picked = self.role in (Role.SET, Role.CHOOSE) and len(sides_of(nodes)) == 1
        is_described = _ONE_OF_MANY.search(self.text[: self.at]) and _SUCH.match(
            self.text, self.end
        )
        return self.role is Role.SOME or is_picked or bool(is_described)

    def restrict(self, subjects: list[Nodes]) -> None:
        """As in "for all x in S" and "for all feasible x"."""
        if among := _AMONG.match(self.text, self.end):
            self.described(subjects, among[1])
        kind = _SOME_KIND.search(self.text[: self.at])
        words = qualities.describe(_NO_RESTRICTION.sub("", kind[1]).strip()).rest if kind else ""
        for subject in subjects if words else ():
            self.add(about(subject, f"{tex(subject)} {words}"))

    def is_object(self, at: int) -> bool:
        """As the f of "the gradient of f is bounded"."""
        return bool(re.search(r"\b(of|on|over|in|to|at|from|between|than) $", self.text[:at][-12:]))

    def described(self, subjects: list[Nodes], phrase: str, is_named_so: bool = False) -> None:
        for fact in described(self.sentence, subjects, phrase, is_named_so):
            self.add(fact)
