"""The words that are known to be harmless, by where they may stand.

They are the frequent ones of real papers. A word belongs here only if no sentence can use it to
deny, hedge, localise or take back what stands beside it. Leaving one out costs only a proof.
"""

from functools import lru_cache

# What a symbol can be: "the function f(x) = x" names f, as "the event X > 0" does not name X.
_THINGS = """
action advantage algorithm amount amplitude angle arm ball bandwidth barrier baseline basis batch
bias bin block bonus budget candidate capacity cardinality cell center centre chain class classifier
codeword coefficient collection column complexity component conductance confidence constant
coordinate correlation cost count counter coupling covariance covariate cover curvature cut
datapoint dataset decomposition degree delay density depth derivative deviation diameter difference
dimension discount discrepancy distance distortion distribution divergence domain draw drift edge
eigenvalue eigenvector element embedding encoder endpoint energy entropy entry episode epoch error
estimate estimator example excess expectation expert exponent expression factor family feature
filtration form formula fraction frequency function functional gain gap generator gradient graph
height hessian horizon hyperparameter hyperplane hypotheses hypothesis increment index indicator
indices initialization input instance integer integral intercept interval inverse iterate iteration
jacobian kernel label lagrangian laplacian layer length level likelihood logarithm logit loss map
mapping margin martingale mass matching matrices matrix maximizer maximum mean measure measurement
mechanism median method metric midpoint minibatch minima minimizer minimum mixture model modulus
moment momentum multiplier network node noise norm notation number objective observation odds offset
operator optimizer optimum oracle outcome output pair parameter partition payoff penalty permutation
perturbation point policy polynomial population position posterior potential power precision
prediction predictor price prior process product projection proportion proxy pull quadratic quantile
quantity query radius rank rate ratio real recurrence recursion regressor regret regularizer
remainder representation residual response reward risk root round row rule sample scalar scale
schedule scheme score sensitivity sequence series set shorthand signal simplex size slack slackness
slope solution space speed spread stake state statistic step stepsize strategy strength subgradient
submartingale subset subspace sum summand supermartingale support surrogate tail target temperature
tensor term threshold time tolerance trace trajectory transformation transition trial tuple unit
update utility value variable variance vector velocity vertex vertices visit volume walk wealth
weight width
"""
_NOUNS = """
abbreviation absorption acceleration access accumulation accumulator accuracy activation adagrad
adam adaptation adaptivity addition additivity adjacency adjoint adversary affinity agent aggregate
aggregation agreement algebra algebraic allocation alphabet amplification analysis ancestor annulus
antiderivative appendix application approach architecture area argmax argmin argument arithmetic
armijo array ascent aspect asset assignment associativity asymptotics atom attention auction
autocorrelation autoencoder average averaging axis azuma backpropagation balance band bandit
bandwidth bank baseline bayes behavior behaviour bellman benefit bennett bernoulli bernstein bet
betting bettor bid bijection binomial bit bookkeeping boosting bootstrap bound boundary boundedness
box bracket branch bregman bretagnolle bucket buyer byte calculation calculus cancellation capacity
capital cardinality category catoni cauchy cdf cell chain chaining channel chapter characterization
chebyshev chernoff chi child chord circle circuit classification clock closure cluster clustering
cocoercivity code coefficient coercivity coin combination combinatorics communication commutativity
commutator comparison competitor complement completion composition compression computation
concatenation concavity concentration concept conclusion conditioning cone confidence conjugacy
conjugate connection consequence consistency construction content continuity contour contraction
contribution convergence conversion convexity convolution coordinate copy corollary correctness
cosine cost count coupling covariate coverage covering cramer credit criterion cross crossover cube
cumulant currency curvature curve customer cutoff cycle data database datum decay decision decoder
decomposition decrease decrement deficit definition delta denominator dependence dependency depth
derivation descent description design detail determinant deviation diagonal diagram difference
differentiability differentiation diffusion digamma dilation dimensionality disagreement
discretization discussion disk dispersion display distinction divisor donsker dot drift dual duality
dudley dynamics edge effect efficiency effort eigenbasis eigendecomposition eigenfunction eigenspace
ellipsoid encoding endowment energy ensemble entropy entry enumeration envelope environment epigraph
eq eqn equality equation equilibrium equivalence ergodicity erm estimation euler evaluation
evolution example excess execution expansion expectation exploitation exploration exponential
exponentiation expression fact factorial factorization failure fano feasibility feedback fenchel
fiber field figure filter fisher fit flip flow fluctuation forecaster formulae formulation fortune
fourier framework frank freedman frequency frobenius front ftrl fubini gain gambler game gamma
generalization geodesic geometry gibbs gram grid gronwall ground group growth guarantee halfspace
hand harmonic head heads heart hedge height hellinger hilbert hindsight hinge hint histogram
hoeffding holder homogeneity huber hull hypercube hyperplane idea idempotence identifiability
identifier identity image impact implementation implication importance improvement incentive
inclusion increments independence indicator individual induction inequality inference infimum
influence information ingredient initialisation injection insight integer integrability integral
integrand integration interaction interest interior interplay interpolation interpretation
intersection intuition invariance invariant inverse inversion investment isometry jensen kelly
khintchine kl knowledge kolmogorov krichevsky kullback lagrange landscape laplace lasso lattice law
layout leader leaf learner learning lebesgue lecture legendre leibler lemma level leverage lhs limit
line linearisation linearity linearization lipschitzness list locality log logarithm logdet
lookahead loop lyapunov machine machinery maclaurin magnitude manifold manipulation manner
marginalization market markov martingale mass massart matching material max maximisation maximiser
maximum mcdiarmid measurability mechanism median membership memory message method mgf midpoint min
minimax minimisation minimiser minimization minimum minkowski mirror mistake mixing mode modulus
momentum money monomial monotonicity morrison multiplication multiplicity multiplier nash nature
negativity neighbor neighbour nesterov net neuron newton node nonexpansiveness nonnegativity
normaliser normalization normalizer notion nullity nullspace numerator object observation occupancy
occurrence ones operation opt optimality optimization oracle orbit order origin orthant
orthogonality output overhead overlap overview pac packing parabola parameterization parent parity
parseval participant particle partition path pattern payoff pdf peak pearson perceptron performance
period permutation perspective perturbation picture piece pinsker plane player pmf pointwise poisson
polyak polygamma polyhedron polytope population portfolio positivity postcondition power precision
precondition preconditioner preconditioning predecessor prefix preimage preprocessing primal
primitive principle privacy procedure process profile profit program programming progress proof prop
propagation property proposition protocol proximity pseudocode pseudoinverse purpose pythagoras
quadrature quality quantization quartile quotient rademacher radon randomness range ratio rayleigh
realization rearrangement reason reasoning reciprocal record rectangle recurrence reduction
reflection regression regressor regularisation regulariser regularity regularization relation
relationship relu remainder remark renyi reparameterization representation residue resolvent
resource respect restart result return rhs ridge riemann robbins robustness rollout root rotation
rounding runtime saddle sampler sampling sauer scaling scheduler schur schwarz search secant section
segment selection semigroup seminorm sense sensitivity separation sgd shannon shape shattering
sherman shift shrinkage side sigmoid sign signal similarity simplicity simplification sine singleton
site sketch slice smoothing smoothness softmax solver source span sparsity specification spectrum
speedup sphere splitting square stability stationarity statistic stein stirling stochasticity stock
strategy stream string structure study subadditivity subdifferential subgaussianity sublevel
submartingale suboptimality subproblem subroutine subscript subsequence substitution success
successor summand summary summation sup supermartingale superscript supremum surface svd symbol
symmetrization symmetry system table tail tails talagrand tangent task taylor technique telescope
telescoping tensorization test theorem theory thing thm thompson threshold timestep token tool topic
topology total tower trace tradeoff training trajectory transport transpose transposition tree trial
triangle trick triple trofimov truth type ucb unbiasedness uncertainty understanding union unitary
upper use user utility validation vanilla varadhan variate variation vc volume vote walk wasserstein
wavelet way weyl window winnings witness wolfe woodbury word worker young zeros
"""
# They name a supposition or a part of a proof, and so are harmless only as a reason.
_GROUNDS = """
assumption case choice claim condition constraint direction hypothesis item part premise probability
problem proviso regime requirement restriction scenario situation statement supposition
"""
_ADJECTIVES = """
above absolute abstract accelerated accurate active adaptive additional additive adjacent
adversarial affine aforementioned aggregate algebraic algebraically ambient analogous analytic
analytical anisotropic antisymmetric approximation arbitrary armed associated augmented auxiliary
available average averaged backward balanced basic bayesian below bernoulli best bijective bilinear
binary binomial bivariate block both bounded canonical categorical causal centered central centred
chain classic classical clean clear clipped closed coercive column combinatorial commutative compact
compatible complete componentwise composite computational concave concise concrete conic conjugate
consecutive consistent constant constructive continuous continuously contrastive convenient
convergent convex correlated corresponding countable crucial cubic cumulative current cyclic data
decaying decreasing deep definite dense desired detailed deterministic diagonal diagonalizable
diagonally differentiable differential dimensional direct discounted discrete discretized disjoint
distinct distributed divergent dominant doubly dual dynamic easy effective efficient eigen elegant
elementary elementwise elliptic empirical entire entropic entrywise epsilon equal equivalent ergodic
essential euclidean even exact excellent expected explicit exponential exponentially extra extremal
familiar fast faster feasible fifth final finer finite first fixed flat following formal forward
four fourth fractional fresh full fundamental gaussian generalized generating geometric
geometrically given global gradient greedy harmonic helpful hermitian hidden highest hinge
homogeneous honest horizontal hyperbolic identical identically iid immediate implicit important
increasing incremental independent individual induced inductive inherent initial injective inner
instantaneous instructive integrable integral interesting intermediate internal invariant invertible
irreducible isotropic iterative joint jointly key known kth largest last latent latter leading left
lexicographic linear linearly lipschitz logarithmic logarithmically logical logistic lower lowest
main marginal markovian mathematical matrix maximal maximum measurable metric mini minimal minimax
minimum mixed monotone monotonic monotonically multi multidimensional multilinear multiple
multiplicative multivariate mutual mutually natural nearest necessary negative nested neural nice
noisy nondecreasing nonempty nonexpansive nonincreasing nonnegative nonpositive nonsingular
nontrivial nonzero normal normalized notational nuclear numerical numerically obvious odd one online
operator optimal ordered orthogonal orthonormal outer overall overparametrized pairwise parallel
parametric partial perpendicular piecewise plain pointwise polynomial polynomially popular positive
powerful preceding precise predictable previous primal principal private probabilistic projected
proper proportional proximal psd public pure quadratic quadratically quartic quick rademacher random
randomized rapid rational real reciprocal recursive refined regular regularized relative relevant
remarkable reparametrized rescaled respective resulting reversible rich riemannian right rigorous
robust routine same scalar scaled second self semi semidefinite separable separate sequential sharp
shifted short signed significant similar simple single singular slow slower smallest smooth smoothed
sparse spectral spectrally spherical squared stable standard static stationary statistical steepest
stochastic straightforward strict strictly strong strongly sub subgaussian sublinear submodular
subsampled subsequent successive suitable summable supervised surjective symmetric symplectic
technical telescoping temporal th theoretical third three tight tighter top topological total
tractable triangular tridiagonal trigonometric trivial tuned tuning twice two unbiased underlying
unified uniform uniformly unique unit unitary univariate universal unnormalized unweighted upper
useful usual valid valued vanishing variational vertical weak weighted well wise zero
"""
# What follows one of these is asserted.
_SAYING = """
argue become calculate compute conclude deduce derive establish find follow gain get give guarantee
imply indicate know mean note notice observe obtain prove read recall recover remember reveal
satisfy say see show state tell yield
"""
_DOING = """
absorb accelerate accomplish account accumulate achieve adapt add adopt affect aggregate align
allocate allow amount analyze appear append apply approach arise arrive assemble assign attain
average balance base begin behave belong bet boost bound bring build calculate call cancel capture
carry cause center characterize classify coincide collapse collect combine come commute compare
complete compose compound compute concatenate concentrate concern conjugate connect consist
construct contain continue contract contribute control converge convert correspond cost count couple
create cross decay decide decompose decouple decrease deduct define demonstrate denote depend depict
describe design determine develop differentiate disappear discount discretize discuss dispatch
distribute divide dominate draw drive earn eliminate emphasize employ enable encode enjoy enter
enumerate equal estimate evaluate evolve examine exchange execute exhibit exist expand explain
exploit explore exponentiate express extract factor factorize fall feed fill finalize finish fit
floor form formalize formulate gather generate give group grow help highlight identify illustrate
implement include increase incur index induce induct initialize insert inspect instantiate integrate
interact interchange interpolate interpret introduce invert invest invoke involve isolate iterate
join keep label lead learn let leverage lie link list locate look lower maintain make map match
maximize measure mention mimic minimize mix motivate move multiply name normalize note obey occur
offer operate optimize organize outline output pack pair parallel parameterize parametrize partition
pay peel perform pick place play plot plug point predict prepare present preserve proceed process
produce project propagate provide pull push put quantify raise re reach read rearrange receive
recognize record recurse reduce refer regroup regularize relate rely render reorder reorganize
reparameterize repeat represent resolve respond restate result retrieve return review rewrite run
sample satisfy score search select send separate serve share shrink simplify simulate sketch smooth
sort specify spend split square stack start state stay stem store study subsample substitute
subtract suffer sum summarize supply symmetrize take telescope tell test trace track train translate
transpose tune understand unfold unify unpack unroll update upper use utilize vanish verify view
visit weigh weight win write yield
"""
# These leave their object as it is. Any other verb may give it a new value, as "halve x" does.
_INSPECTING = """
analyze apply bound calculate call characterize compare compute contain control count decompose
define denote describe determine differentiate dominate equal estimate evaluate examine expand
express factor give have include insert integrate interpret introduce invoke involve is let maximize
measure minimize optimize plug recall relate represent rewrite separate simplify split study
substitute sum use view write
"""
# After one of these, its object is no longer what the text said that it was.
_REPLACING = """
corrupt decrement destroy exchange flip halve increment negate overload overwrite recycle redefine
reset swap truncate whiten
"""
# Its subject or object may leave the range that it had.
_DRIFTING = "anneal decay disable disappear switch vanish"
_IRREGULAR = """
became chosen do does doing done drawn ensures found given got gotten known led made proven
rewritten said saw seen shown taken told written
"""
# They change nothing wherever they stand.
_IDLE = """
accordingly actually additionally already also altogether always analogously automatically back
carefully clearly concretely conveniently crucially directly easily efficiently equivalently evenly
evidently exactly explicitly finally firstly formally fortunately further furthermore immediately
importantly indeed inductively inherently interestingly iteratively just lastly likewise
mathematically merely moreover naturally necessarily notably obviously precisely quickly readily
recursively repeatedly respectively secondly significantly similarly simply simultaneously
specifically straightforwardly subsequently successively together trivially ultimately very
"""
# The function words that deny, contrast, suppose or single out. English has few, and gains none.
_TURNS = """
although but cannot could despite either else except had however if iff instead longer might neither
never no non none nor not nothing once only or otherwise provided rather should still though unless
unlike until versus were when whenever whereas whether while without would yet
"""
_DISOWNING = """
absurd alleged bogus conjectured erroneous fail fails false flawed hypothetical incorrect
invalid misleading mistaken spurious supposed untrue wrong
"""
_SMALL = """
a about above an and are as be because been being by can down each from has have having hence here
how ie into is it its itself of our out s since so such than that the their them then therefore
these they this those through thus to upon us via we what which will with
"""
# They may pick out other values than those in hand, as in "we now bound it for negative inputs".
_RANGES = """
all any arbitrary even every large larger negative nonzero odd positive real small smaller zero
"""
# Adjectives that work as "other" or "not" do: they point to a thing, and are not part of its name.
_POINTING = """
actual alternative approximate asymptotic broader complementary contrary converse correct different
earlier former general generic heuristic ideal informal later leftover naive new old opposite
original real relaxed remaining reverse reversed special true typical wider
"""
# Before an inequality, one of these names it and does not assert it: "the rule x > 1".
_STATEMENTS = """
class domain example family form formula hypothesis instance interval policy query rule set subset
support
"""
_PLACES = "in on at for over under onto between across along within inside"
_OTHERS = """
after against all almost another any around assume before beyond consider during every few fix he
henceforth hereafter less many may more most near now often other outside several she some sometimes
suppose there up usually where who whose whp why
"""


def _inflected(verbs: str) -> set[str]:
    found = set()
    for verb in verbs.split():
        stems = {verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i"}
        found |= {verb, verb + "s", *(s + end for s in stems for end in ("es", "ed", "ing"))}
    return found


def _plural(nouns: str) -> set[str]:
    return {
        form for n in nouns.split() for form in (n, n + "s", n + "es", n.removesuffix("y") + "ies")
    }


_CLASSES = {
    "THING": _plural(_THINGS),
    "PLURAL": _plural(_THINGS + _NOUNS) - {*_THINGS.split(), *_NOUNS.split()},
    "NOUN": _plural(_THINGS + _NOUNS),
    "GROUND": _plural(_GROUNDS),
    "ADJ": set(_ADJECTIVES.split()),
    "SAY": _inflected(_SAYING) | {"shown", "seen", "known", "found", "got", "proven", "saw"},
    "VERB": _inflected(_SAYING + _DOING) | set(_IRREGULAR.split()),
    "DOES": _inflected(_DOING) | set(_IRREGULAR.split()) - {"shown", "seen", "known", "found"},
    "ALTERS": {
        verb
        for verb in _inflected(_DOING) - _inflected(_INSPECTING + _SAYING)
        if not verb.endswith(("ing", "ed"))
    },
    "INSPECTS": set(_INSPECTING.split()) - {"let", "write", "call", "introduce", "interpret"},
    "REPLACES": _inflected(_REPLACING) | {"overwritten"},
    "DRIFTS": _inflected(_DRIFTING),
    "IDLE": set(_IDLE.split()),
    "TURN": set((_TURNS + _DISOWNING).split()),
    "SMALL": set(_SMALL.split()),
    "PLACE": set(_PLACES.split()),
    "RANGE": set(_RANGES.split()),
    "POINTING": set(_POINTING.split()),
    "STATEMENT": _plural(_STATEMENTS),
    "OTHER": set(_OTHERS.split()),
}
_PLAIN = frozenset({"NOUN", "ADJ", "VERB", "SMALL", "PLACE", "RANGE"})


@lru_cache(maxsize=10_000)
def classes(word: str) -> frozenset[str]:
    """PLAIN is any harmless word, OPEN any word of content, and CALM any that is no TURN."""
    spellings = {word, word.replace("is", "iz") if len(word) > 7 else word}
    found = {name for name, words in _CLASSES.items() if not spellings.isdisjoint(words)}
    found |= {"PLAIN"} if found & _PLAIN else set()
    found |= set() if found & {"TURN", "SMALL", "PLACE", "OTHER"} else {"OPEN"}
    found |= {"ING"} if "VERB" in found and word.endswith("ing") else set()
    return frozenset(found if "TURN" in found else found | {"CALM"})
