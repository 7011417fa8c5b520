"""Read the sentences of a draft: what each supposes, defines or asserts, and of which symbols."""

import re
from contextlib import suppress
from dataclasses import replace
from math import inf

from symbounds.drafts.context.facts import (
    Fact,
    Grade,
    Reach,
    defining,
    is_named,
    key,
    listed_symbols,
    sides_of,
    stating,
    subject_of,
    symbols_in,
)
from symbounds.drafts.english import cues, qualities
from symbounds.drafts.english.describing import about, described, entry_of
from symbounds.drafts.english.given_laws import given_law
from symbounds.drafts.english.lexicon import classes
from symbounds.drafts.english.naming import namings
from symbounds.drafts.english.optima import confines, facts_of_minimiser, facts_of_optimum
from symbounds.drafts.english.parsing import is_plain
from symbounds.drafts.english.relations import facts_in, kinds_in
from symbounds.drafts.english.sentences import SUPPOSING, Role, Sentence, cut
from symbounds.drafts.linear.curvature import has_a_slot, in_its_slot
from symbounds.drafts.reading.scan import Prose
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.nodes import Nodes, Unread, solid, tex

_LEFTWARDS = (r"\Leftarrow", r"\Longleftarrow", r"\impliedby")
_CONDITIONS = (Role.IF, Role.CASE, Role.FOR)
_PIECES = re.compile(
    "|".join(rf"\b(?P<{role.name}>{role.value})\b" for role in Role)
    + r"|(?P<group>\$\d+\$(?:(?:, and|,| and) \$\d+\$(?!-))*)"
)
_FOR_ITS_DISPLAY = (Role.ALL, Role.FOR, Role.IF, Role.REASON)
_GRANTING = (*SUPPOSING, Role.CHOOSE, Role.ALL, Role.FOR, Role.SOME)
_RESTATES = ("i.e", "that is,", "namely")
_COSTS_NOTHING = re.compile(r"without loss of generality|\bw\.?l\.?o\.?g\b")
_CONVENTION = re.compile(
    r"\b(arithmetic|operations|additions?|computations)\b"
    r".* (mod(ulo)?|finite field|field (with|of) \S+ elements)\b"
    r"|\blog\w* .*\bbase[- ](10|ten)\b|\bbase[- ](10|ten) log"
)
_THROUGHOUT = re.compile(r"\bthroughout(?: (?:the|this) (section|proof|chapter|lecture))?")
_FIXES = re.compile(r"\b(given|fix|fixing) $")
_SURELY = re.compile(r"almost surely|\ba\.s\b|probability (one|\$)|random variable|always")
_GIVEN = re.compile(r"\bgiven (\$\d+\$)")
_WITH = re.compile(r"\bwith (?:(?:[-a-z]+ ){1,3}\$\d+\$,? and )?(?:[-a-z]+ ){0,4}$")
_DESCRIBED = re.compile(
    r"(\$\d+\$) (?:be |is |denotes? |counts? |as |for |to denote )?(?:the|an?) "
    r"(?:(?!let |and )[^,;])*\b(?:where|that|with|which|satisfying) (?:\$\d+\$ and )*$"
)
_NARROWS = re.compile(r"[a-z](?<!case)(?<!setting) (where|with) $")  # with no comma
_DEFINED_FOR = re.compile(r"\bdefined,? for (\w+ ){0,2}\$\d+\$,? $")
# It is true of one method or one choice, and not said of ours.
_OF_OTHERS = re.compile(r"\buses $|(^(an?|one) |\b(optimal|best|baseline)\b)[a-z '’]* is $")
_SINGLES_OUT = re.compile(r"\$,? (and )?(in particular|especially|notably|even|also),? [a-z ]*$")
_CONSTRAINED = re.compile(r"\b(feasible|admissible) (\w+ )?$")
_IS_CONSTRAINED = re.compile(r" (is|are|be) (\w+ ){0,2}(feasible|admissible)\b")
_LETS = re.compile(r"^\W*(now,? )?let (.* and )?$")
_IS_A_THING = re.compile(
    r" (be )?(the|an?) (?!([-a-z]+ )?(event|condition|case|set|region|assumption))"
)
_IS_A_STATEMENT = re.compile(
    r" be (the|an?) ([-a-z]+ )?(constraint|condition|criterion|requirement|stopping rule"
    r"|null hypothesis)(?! (?!that |which |of |and )[a-z])"
)
_A_MEASURE_OF = re.compile(r"\ban? [-a-z]+ (of|with) [a-z]+ $")
_GOES_ON_TO = re.compile(r",? ?((up )?to|through|until) \$|,? ?(…|%)")
_DRAWS = re.compile(r"\b(draw|sample)s? $")
_AMONG = re.compile(r" (in \$\d+\$)")
_SOME_KIND = re.compile(r"\bfor (?:all|any|every|each) ((?:[-a-z]+ ){1,4})$")
_NO_RESTRICTION = re.compile(
    r"\b(round|time|step|ind(ex|ices)|iteration|iterate|pair|value|choice|input|example|sample"
    r"|coordinate|arm|action|state|hypothes[ie]s|element|epoch|possible|such|other)s?\b"
)
_IS_NAMED = re.compile(r" (is|are|denotes?) (the|an?|our) ")
_IS_SUCH = re.compile(
    r" (is (sub-?gaussian|sub-?exponential|convex|concave|bounded|unbiased|\$\d+\$-)"
    r"|has (mean|variance))"
)
_NAMES = re.compile(r"\bthe [-a-z ]{1,50}(?:\$\d+\$ (?:[a-z]+ )?)?(?<= )(is|as|by):? $")
_IS_ANEW = re.compile(r" (denotes|stands for|is (?=an arbitrary|a generic|any|a new|another))\b")
_CONDITION_THEN_CLAIM = re.compile(r"(\[[^]]*\])? ?(then,? )?(for|if|when(ever)?) .*, \$\d+\$")
_IS = re.compile(
    r",? ?(?:(?:to |must |will )?be|(?:that )?(?:is|are)|being|denotes?|has|have|(?=takes? values"
    r"|the imaginary|belongs? to \$|lies? |an? |between "
    r"|with (?:mean|values|zero)|i\.i\.d|independent"
    r"|unit vectors))"
    r"\b ?(?:lies? )?"
)
_COUNTS_THEM = re.compile(r" (i\.i\.d\.?|independent) [a-z ]*(variables|samples|draws) \$")
_COMPARES = re.compile(r"\b(exceeds?|exceeding|(larger|smaller|greater|less|more) than|within) $")
_TWO_SUBJECTS = re.compile(
    r"(?:^|\b(?:both|that|where|assume|suppose) )the (?P<words>[-a-z ]{1,30}) (?P<mark>\$\d+\$)"
    r" and the [-a-z ]{1,30} $"
)
_PHRASE_END = re.compile(
    r"[;:(]|,? (?:and )?(?:let|then|we|so|where|such that|satisfying|suppose|assume|define|it"
    r"|for (?:all|any|every|each))\b| and the [a-z ]{1,30} (?:is|are) "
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
_BEFORE = re.compile(r"(?:(?:\$\d+\$-)?[-a-z.]+,? ){1,6}$")
_STARTS_PHRASE = re.compile(
    r".*\b(?:an?|the|any|all|every|each|some|for|let|fix|given|consider|have|that|of|if|with|on|to"
    r"|over|in|is|are|be|by|assume|suppose) "
)


def sentences(
    prose: Prose, follows_display: bool, leads_to_display: bool, are_hypotheses: bool
) -> list[Sentence]:
    found = cut(prose, follows_display, leads_to_display)
    return [_Reader(sentence, are_hypotheses).run() for sentence in found]


class _Reader:
    def __init__(self, sentence: Sentence, is_hypothesis: bool) -> None:
        self.is_hypothesis = is_hypothesis  # it stands in a theorem, before any claim
        self.sentence, self.prose, self.text = sentence, sentence.prose, sentence.text
        self.nodes, self.spelled = sentence.nodes, sentence.spelled
        self.ends_in_a_claim = sentence.has_ended and _CONDITION_THEN_CLAIM.fullmatch(self.text)
        self.named = dict(namings(sentence))
        self.role = Role.NONE
        self.at = self.end = 0  # where the formulas stand that are being read
        self.is_aside = False  # they are in a footnote
        self.read_until = 0  # the formulas before this are parameters of a description

    def run(self) -> Sentence:
        text, sentence = self.text, self.sentence
        for k in re.findall(r"@(\d+)@", text):
            sentence.labels += [label.strip() for label in self.prose.labels[int(k)].split(",")]
        brackets, outer = (*sentence.parse.remarks, *sentence.parse.digressions), None
        for piece in _PIECES.finditer(text) if "$" in text else ():
            if any(piece.start() in bracket for bracket in brackets):
                outer = outer or self.role
            elif outer:
                self.role, outer = outer, None
            if piece.lastgroup == "group":
                self.group(piece)
            elif piece[0] == "by" and _DEFINED_FOR.search(text, 0, piece.start()):
                self.role = Role.DEFINE
            elif piece[0] in _RESTATES and self.role in (Role.LET, Role.ASSUME):
                self.role = Role.ASSUME
            elif piece.start() >= self.read_until:
                self.turn(Role[str(piece.lastgroup)])
        self.quantify()
        if first := re.match(r"\W*?(\$\d+\$)", text):
            tokens = {token.text for token in self.prose.formulas[int(first[1][1:-1])]}
            sentence.is_converse = len(tokens) < 5 and not tokens.isdisjoint(_LEFTWARDS)
        place = self.prose.start if re.search(r"\b(mod|base|field)", text) else None
        if place and (found := _CONVENTION.search(self.spelled(text))):
            sentence.facts.append((Role.ASSUME, Fact(place, found[0], is_vague=True)))
        return sentence

    def turn(self, role: Role) -> None:
        is_weak = role in (Role.REASON, Role.FOR) and self.role is Role.AIM
        is_weak |= role is Role.WHERE and self.role is Role.CASE
        if not is_weak and not (role is Role.REASON and self.role is Role.DEFINE):  # "defined by"
            self.role = role

    @property
    def is_understood(self) -> bool:
        return self.sentence.parse.start <= self.at < self.sentence.parse.end

    def graded(self, fact: Fact) -> Fact:
        """No proof uses what the grammar has not understood."""
        is_paired = "respectively" in self.text and not (fact.defines or fact.quality)
        parse = self.sentence.parse
        is_conditioned = fact.quality.startswith(qualities.INDEPENDENT) and any(
            listed_symbols(self.nodes(mark)) for mark in _GIVEN.findall(self.text)
        )
        is_promised = parse.promises and self.role in (Role.CLAIM, Role.NONE, Role.REASON)
        is_aside = self.is_aside and self.role is not Role.WHERE
        is_initial = self.role is Role.SET and "initiali" in self.text and not fact.is_notation
        is_aside |= self.role in _CONDITIONS and bool(_SINGLES_OUT.search(self.text[: self.at]))
        if is_paired or is_conditioned or is_promised or is_aside or is_initial:
            return fact.at_most(Grade.POSSIBLE)
        is_rough = parse.is_rough and self.role in (Role.CLAIM, Role.NONE)
        is_handled = self.at in parse.handled and not (fact.defines or fact.member_of)
        if is_rough or is_handled or self.is_in(parse.digressions) or self.describes_another(fact):
            return fact.at_most(Grade.POSSIBLE)
        if not (self.is_understood and parse.is_plain) and self.is_a_range_of_a_name(fact):
            return fact.at_most(Grade.CLAIMED, inf if self.role is Role.LET else 1)
        if not self.is_understood:
            return self.graded_in_part(fact)
        if self.is_in(parse.remarks):
            fact = fact.at_most(Grade.CLAIMED)
        if fact.nodes and self.is_of_others:
            return fact.tentative()
        if parse.is_local and self.role not in _FOR_ITS_DISPLAY:
            return fact.local()
        if found := _THROUGHOUT.search(self.text) if self.role in SUPPOSING else None:
            return replace(fact, reach=Reach.SECTION if found[1] else Reach.DRAFT, is_passing=False)
        return fact.at_most(fact.grade, 1) if self.sentence.is_example else fact

    @property
    def is_of_others(self) -> bool:
        is_alone = self.sentence.has_ended and self.sentence.is_new
        return is_alone and bool(_OF_OTHERS.search(self.text[: self.at]))

    def is_in(self, clauses: tuple[range, ...]) -> bool:
        return any(self.at in clause for clause in clauses)

    def graded_in_part(self, fact: Fact) -> Fact:
        """A clause may be understood though its sentence is not."""
        sentence, parse, role = self.sentence, self.sentence.parse, self.role
        is_supposed = self.is_in(parse.suppositions) and role in _GRANTING
        is_name = role in (Role.LET, Role.DEFINE, Role.WHERE) and fact.defines
        is_name = is_name and not fact.is_restriction
        if role is Role.WHERE and is_supposed and self.restricts_its_formulas(fact):
            return fact.at_most(Grade.CLAIMED)
        if role is Role.WHERE and sentence.is_new and not (is_name or parse.commands):
            is_supposed = False  # it may say where something else holds
        is_stated = self.is_in(parse.stated) and role in _GRANTING
        is_stated &= parse.commands or role is Role.CHOOSE
        is_new = any(f.quality == "true" and f.subjects & fact.symbols for _, f in sentence.facts)
        is_stated &= is_new or fact.defines or role not in (Role.LET, Role.DEFINE, Role.WHERE)
        if (is_supposed or is_stated) and self.is_hypothesis and sentence.is_new:
            return fact.at_most(Grade.CLAIMED)
        if self.is_in(parse.namings) and fact.is_notation and fact.general and not parse.is_rough:
            if role in (Role.LET, Role.DEFINE, Role.WHERE):
                return fact.at_most(Grade.CLAIMED)
            if role in (Role.NONE, Role.SET, Role.CHOOSE) and not self.is_of_others:
                return fact.local()
        if is_stated and parse.commands and not (parse.is_rough or self.is_in(parse.strange)):
            return fact.at_most(Grade.CLAIMED)
        if self.at in parse.again:
            if role not in _FOR_ITS_DISPLAY:
                return fact.local() if parse.is_joined or is_name else fact.tentative()
            if parse.again.stop == len(self.text) and not sentence.has_ended:
                return fact.at_most(Grade.CLAIMED, 1)
        if is_supposed and (is_name or (fact.quality and parse.suppositions[0].start == 0)):
            return fact.local()
        has_display = not (sentence.has_ended and sentence.is_new)
        is_ours = parse.justifies or parse.argues or (has_display and parse.names_a_step)
        is_reason = self.is_in(parse.reasons) and is_ours
        if is_reason and role in (Role.REASON, Role.CLAIM, Role.ALL, Role.FOR):
            return fact.tentative()
        if is_supposed and has_display:
            return fact.tentative().at_most(Grade.CLAIMED, 1)
        is_open = role in (*_CONDITIONS, Role.SOME, Role.ASSUME) or self.is_of_others
        is_open |= sentence.disowns or cues.is_aim(self.text[: self.at])
        return fact.at_most(Grade.POSSIBLE) if is_open else fact.faded()

    def is_a_range_of_a_name(self, fact: Fact) -> bool:
        """As in "let s > 0 be the sum so far", and "a coin of bias p < 1" before a display."""
        sentence, parse, before = self.sentence, self.sentence.parse, self.text[: self.at]
        is_range = fact.nodes and fact.symbols == fact.subjects and not fact.defines
        if not is_range or parse.turns or not sentence.is_new:
            return False
        if self.role is Role.LET:
            return bool(_LETS.search(before) and _IS_A_THING.match(self.text, self.end))
        is_apart = sentence.has_ended or parse.has_range or parse.points
        is_its_display = self.role is Role.NONE and not is_apart
        return is_its_display and bool(_A_MEASURE_OF.search(before))

    def restricts_its_formulas(self, fact: Fact) -> bool:
        """As in "the net has (3/r)^d points, where r < 1": the letters of a formula before it."""
        before, _, _ = self.text[: self.at].rpartition(", where ")
        formulas = [self.nodes(mark) for mark in re.findall(r"\$\d+\$", before)]
        terms = [nodes for nodes in formulas if len(sides_of(nodes)) == 1 and not is_named(nodes)]
        is_calm = not self.sentence.parse.turns and fact.symbols == fact.subjects
        return is_calm and bool(fact.symbols) and fact.symbols <= symbols_in(sum(terms, ()))

    def describes_another(self, fact: Fact) -> bool:
        """As the X > 0 of "let A be the event where X > 0", which is not said to hold."""
        is_said = self.role in (Role.WHERE, Role.NONE, Role.CLAIM) and not fact.defines
        if is_said and fact.nodes and _NARROWS.search(self.text[: self.at][-30:]):
            return True
        if fact.nodes and not fact.defines and _IS_A_STATEMENT.match(self.text, self.end):
            return True
        found = _DESCRIBED.search(self.text[: self.at]) if fact.nodes else None
        named = {symbol.text for symbol in listed_symbols(self.nodes(found[1]))} if found else None
        return named is not None and named.isdisjoint(fact.letters)

    def quantify(self) -> None:
        """What is supposed or defined "for all t" is so at each t that the sentence allows."""
        facts = self.sentence.facts
        ranges = [fact for role, fact in facts if role in (Role.ALL, Role.FOR)]
        for k, (role, fact) in enumerate(facts):
            own = [r for r in ranges if not r.subjects.isdisjoint(fact.symbols - fact.subjects)]
            if own and role not in (Role.ALL, Role.FOR):
                general = fact.general.union(*(r.subjects for r in own if r.quantifies))
                guards = tuple(r for r in ranges if not r.symbols.isdisjoint(fact.symbols))
                facts[k] = role, replace(fact, general=general, guards=guards)
        particular = {s for role, fact in facts if role is Role.SOME for s in fact.subjects}
        facts[:] = [
            (role, replace(f, general=f.general - particular) if f.general & particular else f)
            for role, f in facts
        ]

    def group(self, piece: re.Match[str]) -> None:
        marks, self.at = re.findall(r"\$\d+\$", piece[0]), piece.start()
        self.end, self.is_aside = piece.end(), int(marks[0][1:-1]) in self.prose.asides
        formulas = [nodes for nodes in map(self.nodes, marks) if nodes]
        for mark in filter(self.named.__contains__, marks):
            self.name(self.named[mark])
        is_first_of_many = _GOES_ON_TO.match(self.text, self.end) or any(
            tex(nodes) == r"\dots" or tex(nodes).isdigit() for nodes in formulas[1:]
        )
        for nodes in formulas:
            if is_first_of_many and re.fullmatch(r"[a-z]=\d+", tex(nodes)):  # as in "t = 1 to T"
                self.add(replace(about(nodes[:1], tex(nodes[:1])), quality="true"))
                continue
            is_last = nodes is formulas[-1] and piece.end() == len(self.text)
            if is_last and self.ends_in_a_claim and self.role in (Role.FOR, Role.ALL, Role.IF):
                self.role = Role.CLAIM
            if self.is_put_in(nodes):
                self.role = Role.CHOOSE
            if any(part.kind == "relation" for part in nodes):
                self.relations(nodes)
        if self.text.startswith("-", self.end) or not self.named.keys().isdisjoint(marks):
            return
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
        before = _BEFORE.search(
            self.text[max(self.read_until, piece.start() - 100) : piece.start()]
        )
        phrase = _STARTS_PHRASE.sub("", " " + before[0], count=1).strip() if before else ""
        if found := qualities.MEASURES.search(phrase):
            self.measure(subjects[0], found)
        elif qualities.NOUNS.search(phrase):
            ends = [s for s in sides_of(formulas[0]) if s != subjects[0] and listed_symbols(s)]
            is_chain = phrase.endswith("s") and len(sides_of(formulas[0])) > 2  # integers 1 < k < n
            self.described([*subjects, *ends * is_chain], phrase, is_named_so=True)
        self.read_a_minimum(subjects[-1], piece)
        if _COUNTS_THEM.match(self.text, piece.end()):
            return
        if verb := _IS.match(self.text, piece.end()):
            end = _PHRASE_END.search(self.text, verb.end())
            self.read_until = end.start() if end else len(self.text)
            is_plural = not re.match(
                r",? ?((that )?is|has|belongs|an?|be an?)\b", self.text[piece.end() :]
            )
            phrase = re.sub("^belongs? to", "in", self.text[verb.end() : self.read_until])
            subjects = [*self.first_of_two(), *subjects] if is_plural else subjects
            if re.search("ha(s|ve)", verb[0]):
                phrase = "with " + phrase
            is_idle = self.role not in SUPPOSING and re.match(r"(is )?not\b", phrase)
            if not (is_idle or self.is_object(piece.start())):
                self.described(subjects if is_plural else subjects[-1:], phrase)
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

    def read_a_minimum(self, subject: Nodes, piece: re.Match[str]) -> None:
        """As "x minimises f over K", and "f attains its minimum over K at x"."""
        least, attained = (each.match(self.text, piece.end()) for each in (_MINIMISES, _ATTAINS))
        if not (found := least or attained) or self.is_object(piece.start()):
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
        if not found or not all(classes(word) & {"NOUN", "ADJ"} for word in words):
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
        return self.role is Role.SOME or is_picked

    def is_put_in(self, nodes: Nodes) -> bool:
        """As the value in "by Lemma 2 with a = 1/x", or in "descent with step size 1/L"."""
        return (
            self.role in (Role.NONE, Role.REASON, Role.CLAIM)
            and self.sentence.is_new
            and [part.text for part in nodes if part.kind == "relation"] == ["eq"]
            and bool(_WITH.search(self.text[: self.at][-60:]))
        )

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

    def name(self, equation: Nodes) -> None:
        outer, self.role = self.role, self.role if self.role is Role.WHERE else Role.DEFINE
        self.relations(equation)
        self.role = outer

    def add(self, fact: Fact) -> None:
        role = self.role
        is_fixed = any(part.text == "eq" for part in fact.nodes) and r"\dots" not in fact.text
        quantifies = role is Role.ALL or (role is Role.FOR and not is_fixed)
        is_condition = role in _CONDITIONS or _FIXES.search(self.text[: self.at][-8:])
        is_event = bool(is_condition) and not (fact.quality or _SURELY.search(self.text))
        is_passing = role in (*SUPPOSING, *_CONDITIONS, Role.CHOOSE) and fact.is_restriction
        is_passing |= role in (Role.ASSUME, *_CONDITIONS) and fact.defines
        is_supposed = role in (*SUPPOSING, *_CONDITIONS, Role.CHOOSE) or (
            role is Role.NONE and not self.is_understood
        )
        fact = replace(
            fact, quantifies=quantifies, may_be_event=is_event,
            is_supposed=is_supposed and not fact.is_notation,
            is_passing=is_passing and not quantifies,
            is_unused=role is Role.LET and self.is_understood,
            is_introduced=role in (Role.LET, Role.WHERE) or bool(_COSTS_NOTHING.search(self.text)),
            is_choice=fact.may_be_chosen, is_particular=self.is_particular(fact),
        )  # fmt: skip
        if fact.is_strange and role in (Role.NONE, Role.CLAIM):  # as "x is now unrestricted"
            self.sentence.mentioned |= fact.subjects
            self.sentence.retold |= fact.subjects
        self.sentence.facts.append((role, self.graded(fact)))

    def is_particular(self, fact: Fact) -> bool:
        if self.role is Role.SOME:  # but "assume f is L-smooth for some L" is for each L
            return not any(role in (*SUPPOSING, Role.IF) for role, _ in self.sentence.facts)
        return not fact.nodes and fact.text.partition(": ")[2].startswith("the ")

    def relations(self, nodes: Nodes) -> None:
        self.sentence.kinds |= kinds_in(nodes)
        whole, outer = [nodes], self.role
        conditions: list[Nodes] = []
        is_plain = any(part.is_sign(":") for part in nodes) or len(sides_of(nodes)) < 3
        if not is_plain or any(part.kind in ("logic", "text") for part in nodes):
            with suppress(Unread, RecursionError):
                layout = lay_out(nodes)
                if layout.hedges or any(s.link or s.any_fault for s in layout.statements):
                    return self.add(replace(stating(nodes, tex(nodes), nodes[0].token), nodes=()))
                parts = [(s.role, solid(s.nodes)) for s in layout.statements if s.nodes]
                is_quantified = any(part.text == "forall" for part in nodes)
                whole = [part for role, part in parts if role == "claim" or not is_quantified]
                conditions = [part for role, part in parts if role != "claim" and is_quantified]
        for part in whole:
            for fact in self.relation(part):
                self.add(fact)
        self.role = Role.ALL
        for part in conditions:
            for fact in self.relation(part) or [replace(about(part, ""), quality="true")]:
                self.add(fact)
        self.role = outer

    def relation(self, nodes: Nodes) -> list[Fact]:
        signs = [part for part in nodes if part.kind == "relation"]
        if not signs:
            return []
        self.sentence.kinds |= kinds_in(nodes)
        sides, place = sides_of(nodes), signs[0].token
        if signs[0].text == "defined" and len(signs) == 1:
            sides.reverse()
        for fact in facts_of_optimum(nodes, place):
            self.add(fact)
        is_marked = signs[0].text in ("defines", "defined")
        is_set = self.role in (*SUPPOSING, Role.CHOOSE, Role.NONE, Role.FOR, Role.REASON)
        is_set |= self.role is Role.CLAIM and self.is_subject()
        is_listed = len(sides) > 1 and any(part.is_sign(",") for part in sides[1])
        if (
            (is_marked or (signs[0].text == "eq" and is_set))
            and is_named(sides[0])
            and not is_listed
        ):
            equation = (*sides[0], replace(signs[0], text="eq"), *sides[1])
            is_rule = is_marked or (self.role is not Role.ASSUME and "such that" not in self.text)
            definition = defining(stating(equation, tex(equation), place), is_rule)
            if is_marked and self.role in (Role.NONE, Role.CLAIM, Role.REASON):
                self.role = Role.DEFINE
            elif (
                self.role in (Role.NONE, Role.CLAIM)
                and self.is_naming()
                and len(definition.symbols) > 1
            ):
                self.role, definition = Role.DEFINE, definition.at_most(Grade.CLAIMED)
            if len(signs) == 1 or signs[1].text == "in":
                rest = (*sides[0], signs[1], *sides[2]) if signs[1:] else ()
                self.sentence.kinds |= kinds_in(rest)
                return [definition]
            rest = nodes[nodes.index(signs[0]) + 1 :]
            return [
                definition,
                *(f.at_most(Grade.CLAIMED) for f in facts_in(rest, tex(rest), place)),
            ]
        return facts_in(nodes, tex(nodes), place)

    def is_subject(self) -> bool:
        """As the sum in "then S = a + b is convex": the claim is about what the equation names."""
        return bool(_IS_SUCH.match(self.text, self.end))

    def is_naming(self) -> bool:
        """As "S = a + b is the total", and "the total is S = a + b"."""
        if self.role is Role.CLAIM:
            return self.is_subject()
        is_named_so = _IS_NAMED.match(self.text, self.end) or _NAMES.search(self.text[: self.at])
        return (self.is_understood or self.is_in(self.sentence.parse.namings)) and bool(is_named_so)

    def described(self, subjects: list[Nodes], phrase: str, is_named_so: bool = False) -> None:
        for fact in described(self.sentence, subjects, phrase, is_named_so):
            self.add(fact)
