"""Cut the prose into sentences, and find how far each is understood."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from functools import partial

from symbounds.drafts.context.facts import Fact, is_named, key, listed_symbols, sides_of
from symbounds.drafts.english.outright import Saying
from symbounds.drafts.english.parsing import Parse, parse
from symbounds.drafts.reading.scan import Prose
from symbounds.drafts.reading.symbols import Kind
from symbounds.syntax.latex.read.nesting import nest
from symbounds.syntax.latex.read.nodes import Nodes, Unread, solid, split, tex
from symbounds.syntax.latex.read.source import tokens_of

_MAX_SENTENCE = 1500
_FEW_WORDS = r"(?=(?: [-\w.$]+,?){0,4}? \$)"
_END = re.compile(
    r"(?<!\b[a-z])(?<!\b[Ee]q)(?<!\bcf)(?<!\bresp)(?<!et al)(?:[.!]|(?<=\?))(?: |$)"
    r"|(?<=a\.s\.|i\.d\.) (?=[A-Z][a-z]* )(?!Rade|Gauss|Bern|Poiss)|(?<=\$)\.(?=[A-Z])"
    r"|(?<=\.\)) "
)
_DISOWNS = re.compile(
    r"\b(not?|never|neither|without|if|when(ever)?|unless|either|only|[cw]ould|might|should|were"
    r"|instead|rather|unlike|often|usually|sometimes|typically|prior|previous|others?|cases?|naive\w*"
    r"|wrong\w*|false\w*|incorrect\w*|mistak\w+|tempt\w+|avoid\w*|fail\w*|probability|event)\b"
    r"|n['’]t\b|@cite@|et al|\bor \$"
)
_REDEFINES = re.compile(
    r"\b(now|new|longer|instead|henceforth|hereafter|other|another|different|arbitrary|general\w*"
    r"|re(defin|plac|scal|nam|us|set|norm|param|weight|cent)\w*|(chang|modif|perturb|shift|scal|alter"
    r"|adjust|normali[sz]|truncat|clip|overload|abus|doubl|halv|drop|discard)(e|e?s|ed|ing|y|ied)?)\b"
    r"|^(if, |project )"  # a line of an algorithm
)
_OF_A_SUBJECT = re.compile(
    r"\W*(?![-a-z, ]*\b(we|it|they|this|these|which|inequality|lemma|theorem|bound)\b)"
    r"(\w+,? (on|in) |[-a-z, ]+ (\$\d+\$ )?(satisf|obey|ha[sv]|give|incur|contribute|pay))"
)
_NAME, _ACRONYM = re.compile(r"(?<=\W)[A-Z]\w*|^\w+(?=['’]s)"), re.compile(r"\b[A-Z]{2,4}\b")
_ANCHOR, _LINK = re.compile(r":(eq)?label:"), re.compile(r":(eq|num)?ref:")  # of Markdown books


class Role(Enum):
    """What a formula does in its sentence, by the last of these words before it."""

    LET = r"let|fix(?:ing)?|consider|given(?! by| that| in)"
    DEFINE = (
        r"defin(?:e[sd]?|ing)|denot\w+|writ(?:e|ing)|abbreviat\w+|shorthand|given by|updat\w+|call"
    )
    SET = r"(?<!the )(?<!a )(?<!any )set(?= \$)|put|choose|pick|take(?= \$)|initiali[sz]e"
    CHOOSE = (
        r"choice(?= (?:of )?\$)|choosing|chosen|taking(?= \$)|setting|letting|picking"
        r"|substituting|plugging"
    )
    ASSUME = r"assum(?:e[sd]?|ing)|suppos(?:e|ing)|throughout"
    SOME = r"for some|there (?:exists?|is|are)"
    ALL = rf"for (?:all|any|every|each|arbitrary){_FEW_WORDS}|at (?:any|every) [a-z]+(?= \$)"
    FOR = (
        r"for(?= (?:(?:an?|fixed|integers?|real|positive|even|odd) )*\$)"
        r"|(?<![a-z] )after(?= \$\d+\$ (?:iterations|steps|rounds|epochs|samples))"
    )
    IF = r"if|when(?:ever)?|provided|as long as|as soon as|once|given that"
    CASE = r"case|work in(?= the [-a-z ]*regime)|(?<=we )work in"
    WHERE = r"where|here"
    AIM = r"show|prove|claim|goal|wants?|needs?|suffices|enough to|whether|ensure|is to establish"
    REASON = (
        r"since|because|as(?= \$)|us(?:e[sd]?|ing)|by|from|recall\w*|not(?:e|ing)|observe"
        r"|due to|the facts? that|noticing|observing"
    )
    CLAIM = (
        r"then|we have|one has|gets?|obtains?|gives?|yields?|follows|hence|thus|therefore"
        r"|so(?! far)|impl(?:y|ies)|conclude|see that|means|i\.e|know|find|deduce|notice|that is,"
        r"|namely|(?<=; )the [a-z ]{1,30} (?:guarantees|ensures)"
    )
    NONE = r"(?!)"


SUPPOSING = (Role.LET, Role.DEFINE, Role.SET, Role.ASSUME, Role.WHERE)


@dataclass
class Sentence:
    """Its facts in order, each with its role, and what it says of the sorts of its symbols.

    A display cuts a sentence in two, and each part is one of these.
    """

    prose: Prose
    text: str  # in lower case
    parse: Parse
    has_ended: bool
    is_new: bool = True  # it does not go on from a display
    has_no_display: bool = False  # it neither goes on from one nor leads to one
    facts: list[tuple[Role, Fact]] = field(default_factory=list)
    kinds: dict[str, Kind] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)
    mentioned: frozenset[str] = frozenset()  # the symbols that it speaks of in unknown words
    retold: frozenset[str] = frozenset()  # those of them that such a word may be said of
    replaces: bool = False  # it gives a symbol another value, and calls it only by its name
    outright: dict[object, Saying] = field(default_factory=dict)  # the facts with no qualifier
    is_converse: bool = False  # it starts with an arrow to the left

    @property
    def is_example(self) -> bool:
        return bool(
            re.search(r"\b(for|as an?) (\w+ )?(example|instance|illustration)\b", self.text)
        )

    @property
    def is_in_words(self) -> bool:
        """Whether it is a whole sentence, and states no fact."""
        return self.has_ended and self.is_new and not self.facts

    @property
    def has_its_own_subject(self) -> bool:
        """As "thus the loser satisfies" and "hence on the other rounds" have."""
        return self.is_new and bool(_OF_A_SUBJECT.match(self.text))

    @property
    def disowns(self) -> bool:
        """Whether what it states may be denied, conditional, rough, or the way of others."""
        return self.parse.is_rough or bool(_DISOWNS.search(self.text.replace("if and only if", "")))

    @property
    def may_redefine(self) -> bool:
        return bool(_REDEFINES.search(self.text) or self.parse.altered or self.replaces)

    def nodes(self, mark: str) -> Nodes:
        return _nodes(self.prose, mark)

    def letters_at(self, marks: Iterable[str]) -> set[str]:
        """The symbols of those formulas that are a lone letter."""
        lone = (nodes[0] for nodes in map(self.nodes, marks) if len(nodes) == 1)
        return {key(part) for part in lone if part.kind == "letter"}

    def spelled(self, words: str) -> str:
        words = re.sub(r"\$\d+\$", lambda mark: tex(self.nodes(mark[0])), words)
        return re.sub(r"@\w+@", "...", words).strip(" ,")


def _nodes(prose: Prose, mark: str) -> Nodes:
    """Of $k$, or of a number in the text."""
    if mark not in prose.nested:
        if mark[0] == "$":
            tokens = prose.formulas[int(mark[1:-1])]
        else:
            tokens = tokens_of({"zero": "0", "one": "1"}.get(mark, mark), "", 1)
        try:
            nodes = nest(tokens)
        except (Unread, RecursionError):
            nodes = ()
        while nodes and (nodes[-1].is_sign(",", ".", ";") or not solid(nodes[-1:])):
            nodes = nodes[:-1]
        prose.nested[mark] = nodes
    return prose.nested[mark]


def _has_tokens(prose: Prose, mark: str) -> bool:
    """A formula that only defines macros, as at the top of a notebook, is no word."""
    return any(token.text.strip() for token in prose.formulas[int(mark[1:-1])])


def _labels(prose: Prose, mark: str) -> list[str]:
    """What a formula is to the grammar."""
    nodes = _nodes(prose, mark)
    signs = [part.text for part in nodes if part.kind == "relation"]
    if not signs:
        is_logic = any(part.kind == "logic" for part in nodes)
        return [] if is_logic else ["X", "PLAIN", *["ONE"] * (tex(nodes) == "1")]
    left = sides_of(split(nodes, lambda part: part.is_sign(":"))[0])[0]
    names = signs[0] not in ("le", "lt", "ge", "gt", "ne") and (
        is_named(left) or bool(listed_symbols(left)) or signs[0] in ("defines", "defined")
    )
    return ["R", "PLAIN", *["E"] * names]


def cut(prose: Prose, follows_display: bool, leads_to_display: bool) -> list[Sentence]:
    text = _LINK.sub(" (1) ", _ANCHOR.sub("", "".join(prose.pieces)))
    text = re.sub(r"\$\d+\$", lambda mark: mark[0] * _has_tokens(prose, mark[0]), text)
    text = " ".join(text.replace("~", " ").replace("\0", " ").split())
    parts = _END.split(re.sub(r"\((possibly \w+)\)", r"\1", text))
    found = []
    for k, part in enumerate(parts):
        is_last = k + 1 == len(parts)
        is_new = bool(k) or text.lstrip(" (")[:1].isupper()
        words = ("... " * (len(part) > _MAX_SENTENCE) + part[-_MAX_SENTENCE:]).replace("...", "…")
        parsed = parse(
            words.lower(),
            {*map(str.lower, _NAME.findall(words)), *_ACRONYM.findall(words)},
            partial(_labels, prose),
            follows_display and not is_new,
            leads_to_display and is_last,
        )
        is_apart = (is_new or not follows_display) and not (leads_to_display and is_last)
        found.append(Sentence(prose, words.lower(), parsed, not is_last, is_new, is_apart))
    return found
