"""Read the sentences of a draft: what each supposes, defines or asserts, and of which symbols."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum

from symbounds.drafts import hedging, qualities
from symbounds.drafts.densities import FORMS
from symbounds.drafts.facts import (
    Fact,
    Grade,
    defining,
    is_named,
    key,
    listed_symbols,
    sides_of,
    stating,
    subject_of,
    symbols_in,
)
from symbounds.drafts.given_laws import given_law
from symbounds.drafts.optima import facts_of_minimiser, facts_of_optimum
from symbounds.drafts.relations import facts_in, kinds_in, of_kind, with_law
from symbounds.drafts.scan import Prose
from symbounds.drafts.symbols import Kind
from symbounds.syntax.latex.read.layout import lay_out
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Node, Nodes, Unread, solid, tex
from symbounds.syntax.latex.read.source import tokens_of

_MAX_SENTENCE = 1500
_LEFTWARDS = (r"\Leftarrow", r"\Longleftarrow", r"\impliedby")
_FEW_WORDS = r"(?=(?: [-\w.$]+,?){0,4}? \$)"


class Role(Enum):
    """What a formula does in its sentence, by the last of these words before it."""

    LET = r"let|fix|consider|given(?! by| that| in)"
    DEFINE = r"defin(?:e[sd]?|ing)|denot\w+|writ(?:e|ing)|abbreviat\w+|given by|updat\w+"
    SET = r"(?<!the )(?<!a )(?<!any )set(?= \$)|put|choose|pick|take(?= \$)"
    CHOOSE = r"choosing|chosen|taking(?= \$)|setting|letting|picking|substituting|plugging"
    ASSUME = r"assum(?:e[sd]?|ing)|suppos(?:e|ing)|throughout"
    SOME = r"for some|there (?:exists?|is|are)"
    ALL = rf"for (?:all|any|every|each|arbitrary){_FEW_WORDS}"
    FOR = r"for(?= (?:(?:an?|fixed|integers?|real|positive|even|odd) )*\$)"
    IF = r"if|when(?:ever)?|provided|as long as|as soon as|once|given that"
    CASE = r"case"
    WHERE = r"where|here"
    AIM = r"show|prove|claim|goal|wants?|needs?|suffices|enough to|whether|ensure|so that"
    REASON = r"since|because|as(?= \$)|us(?:e[sd]?|ing)|by|from|recall\w*|not(?:e|ing)|observe"
    CLAIM = (
        r"then|we have|one has|gets?|obtains?|gives?|yields?|follows|hence|thus|therefore|so"
        r"|impl(?:y|ies)|conclude|see that|means|i\.e"
    )
    NONE = r"(?!)"


SUPPOSING = (Role.LET, Role.DEFINE, Role.SET, Role.ASSUME, Role.WHERE)
_PIECES = re.compile(
    "|".join(rf"\b(?P<{role.name}>{role.value})\b" for role in Role)
    + r"|(?P<group>\$\d+\$(?:(?:, and|,| and) \$\d+\$(?!-))*)"
)
_END = re.compile(r"(?<!\b[a-z])(?<!\b[Ee]q)(?<!\bcf)(?<!\bresp)(?<!et al)(?:[.!]|(?<=\?))(?: |$)")
_CITED_AUTHORS = re.compile(r"@cite@ +(?=(?:also )?(?:assum|suppos|requir|consider))")
_ON_AN_EVENT = re.compile(
    r"\b(?:with (?:high |positive )?probability|w\.h?\.?p\.?)(?! one\b) ?(\$\d+\$)?"
)
_ON_THE_DATA = re.compile(
    r"stopping time|data[- ]dependent|adaptively|after (seeing|observing)"
    r"|(depend\w* on|function of|computed from) (the (data|sample|past|history)|[SXYZ](\b|_))"
    r"|number of (heads|tails|successes|failures|times|mistakes|visits|pulls|arrivals)"
    r"|(empirical|sample) (mean|average|variance)|(possibly|may be|necessarily \w+) random"
)
_IS_ANEW = re.compile(r" (denotes|is|stands for) (an arbitrary|a generic|any|a new|another)\b")
_OTHER_NORM = re.compile(
    r"\b(respect to|w\.r\.t|in|under)\b(?!.*(euclid|ell_\{?2|\b2.?-)).*(\bnorm\b|\\ell_|\\\|_)"
)
_BY_CHANCE = re.compile(r"\b(probability|w\.h\.p)\b")
_CONDITION_THEN_CLAIM = re.compile(r"(\[[^]]*\])? ?(then,? )?(for|if|when(ever)?) .*, \$\d+\$")
_IS = re.compile(
    r",? ?(?:(?:to |must |will )?be|(?:that )?(?:is|are)|being|denotes?|has|have|(?=takes? values"
    r"|the imaginary|lies? |an? |between |with (?:mean|values|zero)|i\.i\.d|independent))"
    r"\b ?(?:lies? )?"
)
_PHRASE_END = re.compile(
    r"[;:(]|,? (?:and )?(?:let|then|we|so|where|such that|satisfying|suppose|assume|define|it"
    r"|for (?:all|any|every|each))\b| and the [a-z ]{1,30} (?:is|are) "
    r"|(?:,| and|, and) (?:that )?(?:the [a-z ]{0,20})?\$\d+\$(?![- ]*"
    r"(?:lip|smooth|strong|sub))"
)
_DOES = re.compile(
    r" (takes?|equals?|follows?|comes?|attains?|achieves?|m(?:in|ax)imi[sz]es?|solves?|counts?"
    r"|represents?|stands? for|ranges?|belongs?|obeys?|grows?|converges?|depends?|drawn|sampled)\b"
)
_MINIMISES = re.compile(
    r" (?:(?:be|is|denotes?) (?:an?|the|any) (?:global |unique )?(?:minimi|optimi)[sz]er of"
    r"|minimi[sz]es?) (\$\d+\$)(?: (?:over|on|in) (\$\d+\$))?(?! (?:over|on|in|among|subject))"
)
_BEFORE = re.compile(r"(?:(?:\$\d+\$-)?[-a-z.]+,? ){1,6}$")
_STARTS_PHRASE = re.compile(
    r".*\b(?:an?|the|any|all|every|each|some|for|let|fix|given|consider|have|that|of|if|with|on|to"
    r"|over|in|is|are|be|by|assume|suppose) "
)


@dataclass
class Sentence:
    """Its facts in order, each with its role, and what it says of the sorts of its symbols."""

    text: str
    facts: list[tuple[Role, Fact]] = field(default_factory=list)
    kinds: dict[str, Kind] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)
    changed: frozenset[str] = frozenset()  # the symbols that it rescales or replaces
    shrunk: frozenset[str] = frozenset()  # those that it takes to be small
    is_converse: bool = False  # it starts with an arrow to the left
    is_new: bool = True  # it starts with a capital, and so does not go on from a display


def sentences(prose: Prose) -> list[Sentence]:
    text = _CITED_AUTHORS.sub("they ", "".join(prose.pieces)).replace("@cite@", "")
    text = " ".join(text.replace("~", " ").replace("\0", " ").split())
    parts = _END.split(re.sub(r"\((possibly \w+)\)", r"\1", text))
    found = [
        _Reader(prose, part[-_MAX_SENTENCE:].lower(), k + 1 < len(parts)).run()
        for k, part in enumerate(parts)
    ]
    found[0].is_new = text.lstrip(" (")[:1].isupper()
    return found


def _entry(nodes: Nodes) -> Nodes:
    """The x_t of the sequence (x_t)."""
    parts = solid(nodes)
    inside = solid(parts[0].inside) if len(parts) == 1 and parts[0].is_bracket("(", r"\{") else ()
    return inside if len(inside) == 1 and inside[0].sub else nodes


class _Reader:
    def __init__(self, prose: Prose, text: str, has_ended: bool) -> None:
        self.prose, self.text = prose, text
        self.ends_in_a_claim = has_ended and bool(_CONDITION_THEN_CLAIM.fullmatch(text))
        self.sentence = Sentence(text)
        self.role = Role.NONE
        self.at = self.end = 0  # where the formulas stand that are being read
        self.is_aside = False  # they are in a footnote
        self.read_until = 0  # the formulas before this are parameters of a description

    def run(self) -> Sentence:
        text, sentence = self.text, self.sentence
        for k in re.findall(r"@(\d+)@", text):
            sentence.labels += [label.strip() for label in self.prose.labels[int(k)].split(",")]
        for piece in _PIECES.finditer(text) if "$" in text else ():
            if piece.lastgroup == "group":
                self.group(piece)
            elif piece.start() >= self.read_until:
                self.turn(Role[str(piece.lastgroup)])
        self.quantify()
        if first := re.match(r"\W*?(\$\d+\$)", text):
            tokens = {token.text for token in self.prose.formulas[int(first[1][1:-1])]}
            sentence.is_converse = len(tokens) < 5 and not tokens.isdisjoint(_LEFTWARDS)
        place = self.prose.start if re.search(r"\b(mod|base)", text) else None
        if place and (found := hedging.CONVENTION.search(self.spelled(text))):
            sentence.facts.append((Role.ASSUME, Fact(place, found[0], is_vague=True)))
        return sentence

    def turn(self, role: Role) -> None:
        is_weak = role in (Role.REASON, Role.FOR) and self.role is Role.AIM
        if not is_weak and not (role is Role.REASON and self.role is Role.DEFINE):  # "defined by"
            self.role = role

    def unsure(self, fact: Fact) -> Fact:
        """A formula in a clause with "not" or "or" is not said to hold."""
        text = self.text
        is_bound = fact.nodes and not (fact.defines or fact.quality or fact.quantifies)
        is_local = is_bound and self.role in SUPPOSING and hedging.is_local(text, self.end)
        if is_local or (self.is_aside and self.role is not Role.WHERE):
            return fact.at_most(Grade.POSSIBLE, 2)
        is_joint = fact.quality.startswith(qualities.INDEPENDENT)
        if hedging.withholds(text, self.at, self.end) or (is_joint and self.is_conditioned()):
            return fact.at_most(Grade.POSSIBLE, 2)
        is_supposed = self.role in (*SUPPOSING, Role.ALL, Role.FOR, Role.IF)
        if self.is_on_an_event() if is_supposed else _BY_CHANCE.search(text):
            return fact.at_most(Grade.POSSIBLE, 2)
        return fact.at_most(fact.grade, 1) if hedging.EXAMPLE.search(text) else fact

    def is_conditioned(self) -> bool:
        return bool(re.search(r"\bgiven ([SWXYZ]\b|\\mathcal\{[FG])", self.spelled(self.text)))

    def is_on_an_event(self) -> bool:
        """Whether the formulas at hand are supposed only "with probability" less than 1."""
        for found in _ON_AN_EVENT.finditer(self.text):
            if found[1] and tex(self.nodes(found[1])) == "1":
                continue
            if found.start() > self.at:
                gap, usual = self.text[self.at : found.start()], r"(\$\d+\$(,| and)? )+(holds? )?"
                if re.fullmatch(usual, gap) and not gap.endswith(", "):
                    return True
            elif re.search(r"(assume|suppose)( that)?,? $", self.text[: found.start()]):
                return not re.search(r"(at least|probability) $", self.text[: self.at])
        return False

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

    def nodes(self, mark: str) -> Nodes:
        if mark[0] == "$":
            tokens = self.prose.formulas[int(mark[1:-1])]
        else:
            tokens = tokens_of({"zero": "0", "one": "1"}.get(mark, mark), "", 1)
        try:
            nodes = nest(tokens)
        except (Unread, RecursionError):
            return ()
        while nodes and (nodes[-1].is_sign(",", ".", ";") or not solid(nodes[-1:])):
            nodes = nodes[:-1]
        return nodes

    def group(self, piece: re.Match[str]) -> None:
        marks, self.at = re.findall(r"\$\d+\$", piece[0]), piece.start()
        self.end, self.is_aside = piece.end(), int(marks[0][1:-1]) in self.prose.asides
        formulas = [nodes for nodes in map(self.nodes, marks) if nodes]
        for nodes in formulas:
            is_last = nodes is formulas[-1] and piece.end() == len(self.text)
            if is_last and self.ends_in_a_claim and self.role in (Role.FOR, Role.ALL, Role.IF):
                self.role = Role.CLAIM
            if any(part.kind == "relation" for part in nodes):
                self.relations(nodes)
        if piece.start() < self.read_until or self.text[piece.end() :].startswith("-"):
            return
        subjects = [subject for nodes in formulas if (subject := subject_of(_entry(nodes)))]
        if not subjects:
            return
        if self.text[: self.at].endswith("for small ") or self.text.startswith(" small", self.end):
            self.sentence.shrunk |= symbols_in(sum(subjects, ()))
        if hedging.CHANGES.search(self.text[: self.at][-40:]):
            self.sentence.changed |= symbols_in(sum(subjects, ()))
        if self.role in (Role.LET, Role.ALL) and not self.is_object(piece.start()):
            for subject in subjects:
                self.add(replace(self.about(subject, tex(subject)), quality="true"))
            if self.role is Role.ALL:
                self.restrict(subjects)
        elif self.role is Role.SOME and tex(subjects[0]) in tuple("ijkst"):  # not for each of them
            self.add(replace(self.about(subjects[0], tex(subjects[0])), quality="true"))
        elif _IS_ANEW.match(self.text, piece.end()) or self.text[: self.at].endswith("the new "):
            anew = replace(self.about(subjects[-1], tex(subjects[-1])), quality="true")
            self.sentence.facts += [(Role.LET, anew)] * (not self.is_object(self.at))
        rest = self.text[piece.end() :]
        said = self.about(subjects[-1], tex(subjects[-1]))
        if self.role in SUPPOSING and (law := given_law(said, rest, self.nodes)):
            self.add(replace(said, nodes=subjects[-1], quality=qualities.RANDOM))
            self.add(replace(law, text=f"{said.text} {self.spelled(rest)}", origin=object()))
            self.read_until = len(self.text)
            return
        before = _BEFORE.search(
            self.text[max(self.read_until, piece.start() - 100) : piece.start()]
        )
        phrase = _STARTS_PHRASE.sub("", " " + before[0], count=1).strip() if before else ""
        if found := qualities.MEASURES.search(phrase):
            for formula in ("x > 0", *["integer(x)"] * bool(found["count"])):
                said = self.about(subjects[0], f"{tex(subjects[0])}: {found[0]}")
                self.add(replace(said, nodes=subjects[0], quality=formula))
        elif qualities.NOUNS.search(phrase):
            self.described(subjects, phrase, is_named_so=True)
        least = _MINIMISES.match(self.text, piece.end())
        if least and len(subjects[-1]) == 1 and not self.is_object(piece.start()):
            function, members = (solid(self.nodes(mark)) if mark else () for mark in least.groups())
            for fact in facts_of_minimiser(subjects[-1][0], function, members):
                self.add(fact)
        if verb := _IS.match(self.text, piece.end()):
            end = _PHRASE_END.search(self.text, verb.end())
            self.read_until = end.start() if end else len(self.text)
            is_plural = not re.match(r",? ?((that )?is|has|an?|be an?)\b", self.text[piece.end() :])
            phrase = self.text[verb.end() : self.read_until]
            if re.search("ha(s|ve)", verb[0]):
                phrase = "with " + phrase
            is_idle = self.role not in SUPPOSING and re.match(r"(is )?not\b", phrase)
            if not (is_idle or self.is_object(piece.start())):
                self.described(subjects if is_plural else subjects[-1:], phrase)
        elif self.role in (Role.LET, Role.ASSUME) and not self.is_object(piece.start()):
            phrase = re.split(r"[;:]|, (?:and )?(?:let|then)\b", self.text[piece.end() :])[0]
            if _DOES.match(phrase):
                said = self.about(subjects[-1], f"{tex(subjects[-1])} {self.spelled(phrase)}")
                self.add(
                    replace(
                        said, is_vague=not qualities.Description(None, [], phrase, True).restricts
                    )
                )

    def restrict(self, subjects: list[Nodes]) -> None:
        """As in "for all x in S", "for all x near 0" and "for all feasible x"."""
        among, words = (
            hedging.AMONG.match(self.text, self.end),
            hedging.unread_kind(self.text[: self.at]),
        )
        if among and among[1]:
            self.described(subjects, among[1])
        elif among:
            words = self.spelled(re.split("[,;:]", self.text[self.end :])[0])
        for subject in subjects if words else ():
            self.add(self.about(subject, f"{tex(subject)} {words}"))

    def is_object(self, at: int) -> bool:
        """As the f of "the gradient of f is bounded"."""
        return bool(re.search(r"\b(of|on|over|in|to|at|from|between|than) $", self.text[:at][-12:]))

    def about(self, subject: Nodes, text: str) -> Fact:
        keys = frozenset(map(key, listed_symbols(subject)))
        return Fact(subject[0].token, text, (), Grade.GIVEN, keys, keys)

    def add(self, fact: Fact) -> None:
        role = self.role
        is_fixed = any(part.text == "eq" for part in fact.nodes) and r"\dots" not in fact.text
        quantifies = role is Role.ALL or (role is Role.FOR and not is_fixed)
        is_case = role in (Role.IF, Role.CASE, Role.FOR)
        is_event = not fact.quality and hedging.may_be_event(self.text, is_case)
        fact = replace(fact, quantifies=quantifies, may_be_event=is_event)
        self.sentence.facts.append((role, self.unsure(fact)))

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
            for fact in self.relation(part) or [replace(self.about(part, ""), quality="true")]:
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

    def described(self, subjects: list[Nodes], phrase: str, is_named_so: bool = False) -> None:
        """Independence is said of the subjects together, and all else of each."""
        description, words = qualities.describe(phrase), self.spelled(phrase)
        if description.kind == Kind.FUNCTION and _OTHER_NORM.search(words):
            description = description._replace(qualities=[], rest=phrase)
        if "function of $" in phrase and not description.rest:
            description = description._replace(rest="function of")
        if _ON_THE_DATA.search(words) and "constant" not in words:
            description.qualities.append(qualities.Quality(qualities.RANDOM, (), "random"))
        joint = [q for q in description.qualities if q.formula in qualities.OF_SEQUENCES]
        own = [quality for quality in description.qualities if quality not in joint]
        self.said_of(subjects, phrase, description._replace(qualities=joint, rest=""))
        is_idle = is_named_so and not description.restricts
        for subject in subjects:
            rest = "" if is_idle else description.rest
            self.said_of([subject], phrase, description._replace(qualities=own, rest=rest))

    def said_of(
        self, subjects: list[Nodes], phrase: str, description: qualities.Description
    ) -> None:
        comma = Node("sign", ",", subjects[0][0].token)
        subject = sum(((comma, *more) for more in subjects[1:]), subjects[0])
        self.sentence.kinds |= of_kind(listed_symbols(subject), description.kind)
        for quality in description.qualities:
            parameters = tuple(_entry(self.nodes(mark)) for mark in quality.parameters)
            fact = self.about(subject, f"{tex(subject)}: {self.spelled(quality.words)}")
            if quality.formula == "in" and parameters[0]:
                sign = Node("relation", "in", comma.token, spelling=r"\in")
                nodes = (*subject, sign, *parameters[0])
                self.sentence.kinds |= kinds_in(nodes)
                for part in facts_in(nodes, tex(nodes), comma.token):
                    self.add(part)
            elif quality.formula in FORMS:
                said = replace(fact, text=f"{tex(subject)}: {self.spelled(phrase)}")
                self.add(with_law(said, quality.formula, parameters))
            elif all(parameters):
                if description.kind == Kind.FUNCTION:  # the L of L-smooth is a number
                    self.sentence.kinds |= of_kind(listed_symbols(sum(parameters, ())), Kind.NUMBER)
                bounds = tuple(subject_of(nodes) or nodes for nodes in parameters)
                bounds = tuple(
                    b if len(sides_of(p)) > 1 else p
                    for b, p in zip(bounds, parameters, strict=True)
                )
                fact = replace(
                    fact, nodes=subject, quality=quality.formula, parameters=bounds,
                    symbols=symbols_in(sum(bounds, subject)),
                )  # fmt: skip
                is_local = description.is_partial and description.kind == Kind.FUNCTION
                self.add(fact.at_most(self.everywhere(phrase)) if is_local else fact)
        if description.rest:
            fact = self.about(subject, f"{tex(subject)}: {self.spelled(phrase)}")
            self.add(replace(fact, is_vague=not description.restricts))

    def everywhere(self, phrase: str) -> Grade:
        """How far a quality that a function has on some set is relied on at any point."""
        found = re.search(r"\b(?:on|over) (?:the interval )?(\$\d+\$)", phrase)
        domain = tex(self.nodes(found[1])) if found else ""
        if re.fullmatch(r"\\mathbb\{R\}(\^[^+]*)?", domain):
            return Grade.GIVEN
        return Grade.POSSIBLE if domain.startswith(("[", "(", r"\mathbb{R}")) else Grade.CLAIMED

    def spelled(self, words: str) -> str:
        words = re.sub(r"\$\d+\$", lambda mark: tex(self.nodes(mark[0])), words)
        return re.sub(r"@\d+@", "...", words).strip(" ,")
