"""Words in the sentences before a step that speak against a convention, whatever their grammar."""

import re

_MARK = "(by custom)"
# Words of the convention's own text, and those that speak against it.
_AGAINST = [
    (
        r"onto a convex set|over a convex set",
        r"non-?convex (set|constr|domain)|sparse|nonzero entries|hard[- ]threshold|low[- ]rank"
        r"|manifold|(onto|on) the (unit )?sphere|quantiz|generat(or|ive)",
    ),
    (
        r"letters under a gradient",
        r"depends? (implicitly )?on (\\theta|w|x)(?![\w^])|batch (mean|stat|norm)|bootstrap",
    ),
    (r"^\\nabla", r"(from|under|by) the (current )?policy|variational|on-policy"),
    (
        r"the recursion holds",
        r"(decay|decreas|diminish|adaptive|varying)\w* (step|learning)(?!.*\\(eta|alpha|gamma)_)",
    ),
    (
        r"are fair signs",
        r"(sequential|permutational|transductive) rademacher|(sees|seeing|observ\w+) the signs",
    ),
    (r"are independent, and", r"markov chain|without replacement|mixing|time series"),
    (r"^[fgh](hat|star) is in", r"improper|mis-?specified|boosting|(non-?|un|not )realizable"),
    (r": convex", r"\bpl (inequality|condition)|ojasiewicz|neural net|deep net"),
    (r"is at least 2 where", r"(tends?|goes|going) to (zero|0)|temperature"),
    (r"is taken to be symmetric", r"linear (dynamical )?system|stable matri|transition matri"),
    (
        r"over the whole space",
        r"\b(constrain|restrict)ed to|subject to|feasible set|over (the )?integers",
    ),
    (r"are numbered from 1", r"\b0,(1,)?(2,)?\\dots,[KN]\b|\b[KN]\+1\b|\b(arm|action|expert) 0"),
    (r"are numbered from 1", r"simplex.*\^\{[nd]\+1\}|\\delta[_^][nd]\b.*\^\{[nd]\+1\}"),
    (r"all of the arms", r"\bK\b.*\bN\b(?!\()|\bN\b(?!\().*\bK\b"),
    (r"and sum to 1", r"sub-?(stochastic|probabilit|markov|distribution)|signed (measure|kernel)"),
    (r"start out positive", r"(?<![-\w])(signed|negative) weights|weights (may|can) be (neg|zero)"),
]
_PATTERNS = [(re.compile(custom), re.compile(words)) for custom, words in _AGAINST]


def is_overruled(fact: str, prose: str) -> bool:
    own = (words for custom, words in _PATTERNS if custom.search(fact))
    return fact.endswith(_MARK) and any(words.search(prose) for words in own)
