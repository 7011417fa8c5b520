"""Letters with their accents, primes and subscripts, as names or as entries of sequences."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import pairwise
from typing import TYPE_CHECKING

from symbounds.kernel.linear.shapes import is_curvature
from symbounds.kernel.sorts import MATRIX, REAL, VECTOR, function_of
from symbounds.kernel.terms import PI, E, Term, num, var
from symbounds.syntax.inputs.indices import scoped
from symbounds.syntax.latex.read.context import is_opaque
from symbounds.syntax.latex.read.homonyms import told_apart
from symbounds.syntax.latex.read.marks import entry, has_marks
from symbounds.syntax.latex.read.nodes import (
    Node,
    Nodes,
    Unread,
    by_commas,
    letters,
    solid,
    split,
    tex,
    walk,
)

if TYPE_CHECKING:
    from symbounds.syntax.latex.read.grammar import Reader

_MARKS = {r"\prime": "prime", "*": "star", r"\star": "star", r"\dagger": "dagger", r"\circ": "circ"}
_WORDS = {r"\infty": "infty", "*": "star", r"\star": "star", "+": "plus", "-": "minus", ",": "_"}
_WORDS |= {r"\bullet": "bullet"}
_COUNTERS = frozenset("ijklmnst")
_CHOSEN = re.compile(
    r"[ijkstn](\^(\*|\{\\(star|prime)\}))?|\\(hat|bar)\{[ijk]\}|[ijktn]_[0-9ijkt]|[IAa]_[st]|a\^\*"
)
_INDEX = re.compile("[A-Za-z]|tau|ell")


def marks(letter: Node) -> tuple[str, Nodes]:
    """The part of a superscript that belongs to the name, and the exponent that is left."""
    script, suffix = solid(letter.sup or ()), ""
    while script and script[0].kind == "sign" and script[0].text in _MARKS:
        if script[0].sub is not None or (script[0].sup and len(script) > 1):
            break
        suffix += _MARKS[script[0].text]
        script = script[0].sup or script[1:] if len(script) == 1 else script[1:]
    if len(script) == 1 and script[0].kind == "word" and not script[0].has_scripts:
        return suffix + _plain(script[0].text).capitalize(), ()
    return suffix, script


def _plain(word: str) -> str:
    return word.replace("-", "_").replace(".", "").replace("\\", "")


def as_word(script: Nodes) -> str | None:
    """A subscript such as VC, \\min or \\mathcal{F}_n as part of a name."""
    if tex(script) in ("0-1", "0/1"):
        return "zero_one"
    word = ""
    for part in script:
        if part.kind in ("letter", "digit", "word", "op", "text"):
            word += _plain(part.text).replace(" ", "_")
        elif part.kind == "sign" and part.text in _WORDS and (len(script) == 1 or part.text == ","):
            word += _WORDS[part.text]
        else:
            return None
        suffix, exponent = marks(part)
        below = as_word(solid(part.sub)) if part.sub else ""
        if exponent or below is None:
            return None
        word += suffix + ("_" + below if below else "")
    return word if re.fullmatch(r"\w+", word, re.ASCII) else None


def _shape(script: Nodes) -> list[str]:
    """What ``as_word`` loses of a subscript: its commas and its own subscripts."""
    return [
        "," if part.is_sign(",") else f"_{as_word(solid(part.sub or ()))}"
        for part in script
        if part.sub or part.is_sign(",")
    ]


def named(reader: "Reader", letter: Node, suffix: str) -> Term:
    """What a letter with its subscript stands for. Entries are settled by ``settle_entries``."""
    stem, script = _plain(letter.text) + suffix, solid(letter.sub or ())
    marked = tuple(part for part in letter.sup or () if suffix and part.kind in ("sign", "word"))
    whole = Node(letter.kind, letter.text, letter.token, (), letter.sub, None, letter.spelling)
    unnamed = (Node("group", suffix, letter.token, ((whole,),)),)
    spelling = tex([letter.bare]) + (f"^{{{tex(marked)}}}" if marked else "")
    word = as_word(script)
    # x_{i_1} and x_{i,1}, or \alpha and \mathrm{alpha}, would share a name; the first keeps it.
    symbol = (letter.kind, _plain(letter.text), *_shape(script))
    name = f"{stem}_{word}" if script else stem
    if (word or not script) and reader.findings.owners.setdefault(name, symbol) != symbol:
        return reader.opaque(unnamed)
    reader.findings.spellings[stem] = spelling
    reader.letters[stem] = letter.text, False
    if not reader.varying.keys().isdisjoint(letters(script) - set(reader.bound)):
        return reader.opaque(unnamed)
    if letter.text in reader.varying and letter.text not in reader.bound:
        return _varying(reader, letter, spelling, unnamed)
    if not script:
        if stem in reader.bound:
            return reader.bound[stem]
        constant = {"e": E, "erm": E, "pi": PI}.get(stem)
        return var(stem) if constant is None or stem in reader.setting.variables else constant
    is_captured = (
        reader.bound.get(letter.text) is var(stem) and letter.text + "_" not in reader.loose
    )
    if letter.text in reader.bound and (is_captured or not is_iterate(letter, reader.loose)):
        return _entry_of_member(reader, letter, suffix) or reader.opaque(unnamed)
    used = (part for part in walk(script) if not is_iterate(part, reader.loose))
    indices = {part.text for part in used if part.kind == "letter"} & set(reader.bound)
    try:
        positions = _positions(reader, script, word, bool(indices))
    except Unread:
        return _ranked(reader, letter, spelling) or reader.opaque(unnamed)
    if positions is None:
        reader.findings.spellings[f"{stem}_{word}"] = f"{spelling}_{{{tex(script)}}}"
        reader.letters[f"{stem}_{word}"] = letter.text, False
        return var(f"{stem}_{word}")
    if indices & _members(reader):
        return Term("call", (reader.symbol(f"{spelling}_#", [letter.text]), *positions))
    term = var(stem)
    for position in positions:
        term = term[position]
    return term


def _ranked(reader: "Reader", letter: Node, spelling: str) -> Term | None:
    """The run g_{1:t} and the order statistic x_{(i)} are functions of their indices."""
    script = solid(letter.sub or ())
    ends, shape = split(script, lambda part: part.is_sign(":")), "#:#"
    if len(script) == 1 and script[0].is_bracket("(") and not script[0].has_scripts:
        ends, shape = [script[0].inside], "(#)"
    if not reader.setting.opaque or len(ends) != shape.count("#"):
        return None
    try:
        places = [reader.expression(end) for end in ends]
    except Unread:
        return None
    if any(map(has_marks, places)) or letters(script) - _COUNTERS - {*"dKNT", "tau", "ell"}:
        return None
    return Term("call", (reader.symbol(f"{spelling}_{{{shape}}}", [letter.text]), *places))


def _entry_of_member(reader: "Reader", letter: Node, suffix: str) -> Term | None:
    """Where w runs over a set, w_i is a function of w and of i."""
    script = solid(letter.sub or ())
    if not reader.setting.opaque or suffix or letter.text in letters(script):
        return None
    try:
        positions = _positions(
            reader, script, as_word(script), bool(letters(script) & {*reader.bound})
        )
    except Unread:
        return None
    head = reader.symbol("#1_#2")
    return Term("call", (head, reader.bound[letter.text], *positions)) if positions else None


def _varying(reader: "Reader", letter: Node, spelling: str, unnamed: Nodes) -> Term:
    """A letter with a value of its own at each member of a set, as an entry of a sequence."""
    script, counter = solid(letter.sub or ()), reader.bound[reader.varying[letter.text]]
    is_counted = len(script) == 1 and reader.bound.get(script[0].text) is var(script[0].text)
    if script and not (is_counted and not script[0].has_scripts):
        return reader.opaque(unnamed)
    name = f"{spelling}{'_#' * is_counted} for {counter.value[1:-1]}"
    sequence = reader.symbol(name, [letter.text])
    reader.letters[sequence.value] = letter.text, False
    return sequence[counter][var(script[0].text)] if script else sequence[counter]


def is_iterate(letter: Node, loose: Collection[str]) -> bool:
    """Whether x_t is a point of its own under a binder of x. An x_1 or x_i may be an entry of x."""
    rounds = letters(letter.sub or ())
    if letter.sub and tex([replace(letter, sup=None)]) in loose:
        return True
    return bool(rounds) and rounds <= set("stT") and letter.text + "_" in loose


def numbered(reader: "Reader", letter: Node, suffix: str, label: Nodes) -> Term:
    """x^{(t)} as an entry of a sequence; a subscript is a further index."""
    try:
        if letter.text in reader.bound or not letters(label).isdisjoint(_members(reader)):
            raise Unread(f"{tex([letter])} is not an entry of a sequence of numbers")
        position = reader.expression(label)
        head, positions = entry(named(reader, replace(letter, sup=None), suffix))
        if head.op != "var" or is_opaque(head.value) or has_marks(position):
            raise Unread(f"{tex([letter])} is not an entry of a sequence of numbers")
    except Unread:
        return reader.opaque((letter,))
    return reduce(Term.__getitem__, positions, head[position])


def _members(reader: "Reader") -> set[str]:
    """The letters that run over a set, and may be no whole numbers."""
    bound = reader.bound.items()
    return {letter for letter, value in bound if value.op != "var" and value not in reader.labels}


def _positions(
    reader: "Reader", script: Nodes, word: str | None, is_bound: bool
) -> list[Term] | None:
    """The indices that a subscript gives, or None if it is a word."""
    if word == "zero_one":
        return None
    plain = all(part.kind == "letter" and not part.has_scripts for part in script)
    texts = [part.text for part in script]
    if plain and is_bound and (len(script) < 3 or set(texts) <= set(reader.bound)):
        return [reader.bound.get(text) or var(text) for text in texts]
    if plain and len(script) == 2 and set(texts) <= _COUNTERS:
        return [var(text) for text in texts]
    if plain and len(script) == 1 and _INDEX.fullmatch(texts[0]):
        return [var(texts[0])]
    if word and word.isdigit() and len(word) < 10 and str(int(word)) == word:
        return [num(int(word))]
    if len(script) == 2 and _is_a_corner(script):
        return [reader.expression((part,)) for part in script]
    if plain and is_bound:
        raise Unread("a word that may depend on an index")
    pieces = by_commas(script)
    counts = all(part.kind != "letter" or part.text in _COUNTERS for part in script) and all(
        part.kind in ("letter", "digit", "sign") and not part.has_scripts for part in script
    )
    multiple = script[0].kind == "digit" and script[-1].kind == "letter"
    if word and not is_bound and all(map(_is_a_chosen_index, pieces)):
        return [reader.expression(piece) for piece in pieces]
    if word and not is_bound and not (counts and (len(pieces) > 1 or multiple)):
        return None
    if any(map(_is_no_position, pieces)):
        raise Unread("a subscript that is not one number")
    positions = [reader.expression(piece) for piece in pieces]
    if any(map(has_marks, positions)):
        raise Unread("a subscript that is not one number")
    return positions


def _is_a_corner(pair: Nodes) -> bool:
    """As the subscripts of A_{1j} and A_{i2}. That of a_{2j} is a product."""
    return bool(re.fullmatch("[01][ij]|[ij][012]", tex(pair)))


def _is_a_chosen_index(script: Nodes) -> bool:
    """As i^*, j', \\hat k, t_0 or I_t, or a plain index beside one of them."""
    return len(script) == 1 and bool(_CHOSEN.fullmatch(tex(script)))


def _is_no_position(script: Nodes) -> bool:
    """x_{(i)} is an order statistic, and x_{i1} and x_{1i} are entries of a matrix."""
    if len(script) == 1:
        return script[0].is_bracket("(", "[", r"\{")
    if len(script) == 2 and all(letters([part.bare]) & set("ij") for part in script):
        is_value = script[1].is_bracket("(") and len(solid(script[1].inside)) == 1
        return not is_value  # the (n-i)j of an entry, but not j(i)
    is_pair = any(
        first.kind == "letter" and second.kind in ("letter", "digit")
        for first, second in pairwise(script)
    )
    return is_pair or (bool(script) and script[0].text == "1" and script[1].kind == "letter")


Family = tuple[str, int]  # a letter and its number of subscripts


def _entries(terms: Iterable[Term]) -> Iterable[tuple[Term, frozenset[Term]]]:
    """Each variable with all of its subscripts, and the variables that are bound around it."""
    for whole in terms:
        for term, bound in scoped(Term("tuple", (whole,))):
            is_named = term.op == "index" or (term.op == "call" and term.args[0].op != "index")
            operands = term.args[is_named:]
            if term.op == "fact" and term.reads_law:  # the X of independent(X) may be a sequence
                operands = tuple(a for a in operands if a.args)
            yield from ((a, bound.union(term.bound)) for a in operands if a.op in ("var", "index"))


def families(terms: Iterable[Term]) -> set[Family]:
    return {family for term in terms for family in _families(term)}


@lru_cache(maxsize=10_000)
def _families(whole: Term) -> frozenset[Family]:
    return frozenset(
        (head.value, len(positions))
        for term, bound in _entries([whole])
        for head, positions in [entry(term)]
        if head not in bound
    )


def sequences(terms: Iterable[Term]) -> set[Family]:
    """The letters whose subscripts count: one is a bound index, or is worked out, as t + 1 is."""
    return {
        (head.value, len(positions))
        for term, bound in _entries(term for term in terms if not term.is_real)
        for head, positions in [entry(term)]
        if any(_counts(position, bound) for position in positions)
    }


def _counts(position: Term, bound: frozenset[Term]) -> bool:
    """The t_0 of x_{t_0} is one more name."""
    head, places = entry(position)
    if places and not is_opaque(str(head.value)):
        return any(_counts(place, bound) for place in places)
    return bool(position.args) or position in bound


def flat_name(term: Term) -> str:
    head, positions = entry(term)
    parts = [flat_name(p) if p.op == "index" else str(p) for p in positions]
    joiner = "" if all(part.isalpha() and len(part) == 1 for part in parts) else "_"
    return f"{head.value}_{joiner.join(parts)}" if parts else str(head.value)


def settle_entries(
    terms: Sequence[Term], counted: Collection[Family] = (), labels: Collection[str] = ()
) -> tuple[list[Term], dict[str, Term]]:
    """Make x_1 a plain name, unless x is a sequence. Also gives the term behind each new name.

    ``counted`` adds sequences; a subscript among ``labels`` is never an index.
    """
    if all(term.is_real for term in terms):
        return list(terms), {}
    counted = {*sequences(terms), *counted}
    stems = {stem for stem, depth in families(terms) if not depth}
    origins: dict[str, Term] = {}
    done: dict[Term, Term] = {}
    curved = _curved(terms)

    def settle(term: Term) -> Term:
        if term.is_real:
            return term
        if term not in done:
            done[term] = settle_entry(term) if term.op == "index" else settle_parts(term)
        return done[term]

    def settle_parts(term: Term) -> Term:
        parts = list(map(settle, term.args))
        if term.op == "fact" and term.reads_law and len(parts) == 1:  # it is of a whole sequence
            name = parts[0].value
            if parts[0].op == "var" and name in stems and (name, 1) in counted:
                parts = [var(name + "_", parts[0].declared)]
        if term.op in ("call", "grad") and parts[0].op == "index":
            if entry(term.args[0])[0] in curved and len(parts) == 2:
                return term.with_args(parts)
            return _indexed_function(term.op, parts[0], parts[1:])
        return term.with_args(parts)

    def settle_entry(term: Term) -> Term:
        head, positions = entry(term)
        depth = len(positions)
        is_label = all(not p.args for p in positions) and any(p.value in labels for p in positions)
        if (head.value, depth) not in counted or (is_label and term not in under_binders):
            origins[flat_name(term)] = term
            return var(flat_name(term), term.sort if head.declared else None)
        shared = head.value in stems or any((head.value, k) in counted for k in range(1, depth))
        result = (
            var(head.value + "_" * depth, head.declared) if shared else head
        )  # apart from the bare letter
        origins[result.value] = term
        for position in positions:
            result = result[settle(position)]
        return result

    under_binders = {term for term, bound in _entries(terms) if not bound.isdisjoint(term.free)}
    settled, renamed = told_apart([settle(term) for term in terms])
    origins |= {new: origins.get(old.value, old) for new, old in renamed.items()}
    return settled, origins


def _curved(terms: Sequence[Term]) -> set[Term]:
    """The f of each f_t with a gradient or a curvature, if its points are all of one sort."""
    parts = [p for p in Term("tuple", terms).walk() if p.args and p.args[0].op == "index"]
    takes: dict[Term, set[tuple[bool, ...]]] = {}
    for part in (part for part in parts if part.op in ("call", "grad")):
        shape = tuple(a.sort is VECTOR for a in part.args[1:] if a.sort is not MATRIX)
        takes.setdefault(entry(part.args[0])[0], set()).add(shape)
    heads = {entry(p.args[0])[0] for p in parts if p.op == "grad" or is_curvature(p)}
    operands = (
        a
        for p in Term("tuple", terms).walk()
        if p.op != "index"
        for a in p.args[p.op in ("call", "grad", "fact") :]
    )
    heads -= {entry(operand)[0] for operand in operands if operand.op == "index"}  # a value too
    return {f for f in heads if not f.declared and takes.get(f) in ({(True,)}, {(False,)})}


def _indexed_function(op: str, function: Term, arguments: list[Term]) -> Term:
    """f_t(x) as f(t, x), which is how the rules know a sequence of functions."""
    head, positions = entry(function)
    value = Term(op, (function, *arguments)).sort
    name = head.value if op == "call" else rf'"\nabla {head.value}"'
    operands = [*positions, *arguments]
    sorts = [part.sort if part.sort in (VECTOR, MATRIX) else REAL for part in operands]
    declared = function_of(*sorts, value) if value in (VECTOR, MATRIX) else None
    return Term("call", (var(name, declared), *operands))
