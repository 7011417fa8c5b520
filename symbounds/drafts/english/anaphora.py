"""A sentence may change a symbol without writing it: "the noise vanishes", "we negate it"."""

import re
from collections import defaultdict

from symbounds.drafts.context.facts import is_symbol, key, left_side, subject_of
from symbounds.drafts.english.lexicon import classes
from symbounds.drafts.english.sentences import Sentence

_WORDS = r"(?:[-a-z]+ ){1,4}"
_NAMED_BEFORE = re.compile(rf"\b(?:an?|the|our) ({_WORDS})(?=(\$\d+\$))")
_NAMED_AFTER = re.compile(rf"(\$\d+\$) (?:be|is|denotes?) (?:an?|the|our) ({_WORDS}?[a-z]+)")
_NAME_ENDS = re.compile(r"\b(of|in|for|at|on|to|that|which|and|so|such)\b.*")
_OF_ANY_SYMBOL = frozenset({"constant", "parameter", "value", "number", "level", "term", "sum"})
_PRONOUNS = frozenset({"it", "its", "them", "this"})
_OBJECTS = _PRONOUNS | {"the", "our", "each", "every"}
_REACH = 3  # words, between a verb and the name of what it changes
_OPPOSITE = re.compile(r"\b(?:negative |anti-?)([a-z]+)")
_STEM = 7  # letters, so that "correlated" recalls "correlation"


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM]


class Names:
    """The words by which the text has called its symbols."""

    def __init__(self) -> None:
        self.symbols = defaultdict[str, set[str]](set)  # by the stem of a word
        self.latest: frozenset[str] = frozenset()  # what a pronoun may stand for

    def hear(self, sentence: Sentence) -> None:
        """Note the symbols that it changes as ones that it speaks of."""
        own = frozenset().union(*(fact.subjects for _, fact in sentence.facts))
        words = re.findall("[a-z]+", sentence.text)
        for k, word in enumerate(words):
            after, near = words[k + 1 : k + 2], words[max(k - _REACH, 0) : k + _REACH + 1]
            if "REPLACES" in classes(word) and _OBJECTS.intersection(after):  # so no "coin flips"
                changed = self.named(words[k + 1 : k + _REACH + 1])
                changed |= self.latest if _PRONOUNS.intersection(after) else set()
                sentence.mentioned |= changed - own
                sentence.retold |= changed - own
                sentence.replaces |= bool(changed - own)
            elif "DRIFTS" in classes(word):  # a sequence has its index for that
                sentence.mentioned |= {s for s in self.named(near) - own if "_" not in s}
        for word in _OPPOSITE.findall(sentence.text):
            sentence.mentioned |= self.symbols.get(_stem(word), set()) - own
        self.latest = own if sentence.has_no_display else frozenset()
        self.learn(sentence)

    def named(self, words: list[str]) -> set[str]:
        return set[str]().union(*(self.symbols.get(_stem(word), ()) for word in words))

    def learn(self, sentence: Sentence) -> None:
        before = ((mark, name) for name, mark in _NAMED_BEFORE.findall(sentence.text))
        after = ((m, _NAME_ENDS.sub("", name)) for m, name in _NAMED_AFTER.findall(sentence.text))
        for mark, name in (*before, *after):
            nodes = sentence.nodes(mark)
            subject = (subject_of(nodes) or left_side(nodes)) if nodes else ()
            nouns = {word for word in re.findall("[a-z]+", name) if "NOUN" in classes(word)}
            for noun in nouns - _OF_ANY_SYMBOL if is_symbol(subject) else ():
                self.symbols[_stem(noun)].add(key(subject[0]))
