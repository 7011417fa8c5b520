"""The words that are known to be harmless, by where they may stand.

They are the frequent ones of real papers. A word belongs here only if no sentence can use it to
deny, hedge, localise or take back what stands beside it. Leaving one out costs only a proof.
"""

from functools import lru_cache

# What a symbol can be: "the function f(x) = x" names f, as "the event X > 0" does not name X.
_THINGS = """
action advantage algorithm amount angle arm ball barrier basis batch bias block budget candidate
center centre chain class classifier codeword coefficient collection column complexity component
conductance constant coordinate correlation cost coupling covariance cover cut dataset decomposition
degree density depth derivative deviation diameter difference dimension discrepancy distance
distortion distribution divergence domain eigenvalue eigenvector element embedding encoder energy
entropy entry error estimate estimator example expectation expert exponent expression factor family
feature filtration form formula fraction function functional gap generator gradient graph hessian
horizon hyperparameter hyperplane hypotheses hypothesis increment index indicator indices
initialization input instance integer integral interval inverse iterate iteration jacobian kernel
label lagrangian laplacian layer length level likelihood logarithm logit loss map mapping margin
martingale matching matrices matrix maximizer maximum mean measure mechanism median method metric
minibatch minima minimizer minimum mixture model moment momentum multiplier network node noise norm
notation number objective observation offset operator optimizer optimum oracle outcome output pair
parameter partition payoff penalty permutation perturbation point policy polynomial posterior
potential power precision prediction predictor price prior process product projection proxy
quadratic quantile quantity query radius rank rate ratio real recurrence recursion regret
regularizer remainder representation residual response reward risk root round row rule sample scalar
scale schedule scheme score sensitivity sequence series set shorthand signal simplex size slack
slope solution space state statistic step stepsize strategy subgradient submartingale subset
subspace sum supermartingale support surrogate target temperature tensor term threshold time
tolerance trace trajectory transformation transition tuple update utility value variable variance
vector velocity vertex vertices volume walk wealth weight width
"""
_NOUNS = """
abbreviation absorption access accuracy activation addition additivity adjacency adjoint adversary
affinity agent algebra algebraic alphabet analysis annulus antiderivative appendix application
approach architecture area argmax argmin argument arithmetic ascent assignment associativity
autocorrelation average axis azuma backpropagation bandit bandwidth baseline bayes behavior
behaviour bernstein bet betting bijection binomial bit bound boundary boundedness bracket branch
bregman calculation calculus cancellation capacity cardinality cauchy cdf cell chain chaining
channel chapter characterization chebyshev chernoff chord circle circuit classification closure
cluster clustering cocoercivity code coefficient coercivity coin combination combinatorics
commutativity commutator comparison competitor complement completion composition compression
computation concatenation concavity concentration conclusion cone confidence conjugacy conjugate
connection consequence consistency construction content continuity contour contraction contribution
convergence convexity convolution coordinate copy corollary cosine count coupling covariate covering
criterion cross cube cumulant curvature curve cutoff cycle data decay decoder decomposition decrease
decrement definition denominator dependence dependency depth derivation descent design detail
determinant deviation diagonal diagram difference differentiability diffusion digamma dilation
dimensionality discretization discussion disk dispersion display divisor dot drift dual duality
dynamics edge effect eigenbasis eigendecomposition eigenfunction eigenspace ellipsoid encoding
endowment energy ensemble entropy entry envelope environment epigraph eq eqn equality equation
equilibrium equivalence ergodicity erm evaluation evolution example excess expansion expectation
exponential expression fact factorial factorization feasibility fenchel fiber field figure filter
flip flow fluctuation formulae formulation fourier framework frequency frobenius ftrl fubini gain
gambler game gamma generalization geodesic geometry gibbs gram grid ground growth guarantee
halfspace hand harmonic head heads height hilbert hindsight hinge hint histogram hoeffding holder
homogeneity hull hypercube hyperplane idea idempotence identity image impact implementation
importance improvement inclusion increments independence indicator induction inequality infimum
influence information initialisation injection integer integrability integral integrand integration
interaction interior interpolation interpretation intersection intuition invariance invariant
inverse inversion isometry jensen kl lagrange laplace lasso lattice law leader leaf learner learning
lebesgue lecture legendre lemma level lhs limit line linearisation linearity linearization
lipschitzness list locality log logarithm logdet lyapunov maclaurin magnitude manifold manipulation
manner marginalization markov martingale mass matching maximisation maximiser maximum mcdiarmid
measurability mechanism median membership memory message method mgf midpoint minimax minimisation
minimiser minimization minimum minkowski mirror mixing mode modulus momentum monomial monotonicity
multiplication multiplicity multiplier negativity neighbor neighbour nesterov net neuron newton node
nonexpansiveness nonnegativity normaliser normalization normalizer notion nullity nullspace
numerator observation occupancy occurrence ones opt optimality optimization oracle orbit order
origin orthant orthogonality output overlap overview packing parabola parameterization parity
parseval particle partition path pattern payoff pdf peak perceptron performance period permutation
perspective perturbation picture pinsker plane player pmf pointwise poisson polygamma polyhedron
polytope population portfolio positivity postcondition power precision precondition preconditioner
preconditioning predecessor prefix preimage preprocessing primal primitive principle privacy
procedure process profile program progress proof prop propagation property proposition proximity
pseudocode pseudoinverse purpose pythagoras quadrature quality quantization quotient rademacher
radon randomness range ratio rayleigh realization rearrangement reasoning reciprocal rectangle
recurrence reduction reflection regression regressor regulariser regularity regularization relation
relationship relu remainder remark reparameterization representation residue resolvent respect
restart result return rhs ridge riemann rollout root rotation rounding saddle sampler sampling sauer
scaling schur schwarz search secant section segment selection semigroup seminorm sense sensitivity
separation sgd shape shattering shift shrinkage side sigmoid sign signal similarity simplification
sine singleton site sketch slice smoothing smoothness softmax solver source span sparsity
specification spectrum sphere splitting square stability stationarity statistic stein stirling
stochasticity strategy string structure study subadditivity sublevel submartingale suboptimality
subproblem subroutine subsequence substitution successor summand summary summation supermartingale
supremum svd symbol symmetrization symmetry system table tail tails talagrand tangent task taylor
technique telescope telescoping tensorization test theorem theory thing thm threshold token tool
topology total tower trace tradeoff training trajectory transport transpose transposition tree trial
triangle trick truth type unbiasedness understanding union unitary upper use user utility validation
vanilla variate variation vc volume walk wasserstein wavelet way weyl window witness word young
zeros
"""
# They name a supposition or a part of a proof, and so are harmless only as a reason.
_GROUNDS = """
assumption case choice claim condition constraint direction hypothesis item part premise probability
problem proviso regime requirement restriction scenario situation statement supposition
"""
_ADJECTIVES = """
above absolute accelerated adaptive additional additive adjacent adversarial affine aforementioned
algebraic algebraically ambient analogous analytic analytical anisotropic antisymmetric
approximation arbitrary associated augmented auxiliary backward basic bayesian below bernoulli best
bijective bilinear binary binomial bivariate block both bounded canonical causal centered central
centred chain classical clear closed coercive column combinatorial commutative compact componentwise
composite computational concave concrete conic conjugate consecutive constant continuous
continuously contrastive convenient convergent convex corresponding countable crucial cubic
cumulative current cyclic data decaying decreasing deep definite dense desired deterministic
diagonal diagonalizable diagonally differentiable differential dimensional direct discounted
discrete disjoint distinct distributed divergent doubly dual dynamic easy effective efficient eigen
elementary elementwise elliptic empirical entire entrywise epsilon equal equivalent ergodic
essential euclidean even exact excellent expected explicit exponentially extra extremal familiar
fast feasible fifth final finer finite first fixed following forward four fourth fractional fresh
full fundamental gaussian generating geometric geometrically given global gradient harmonic helpful
hermitian hidden hinge homogeneous horizontal hyperbolic identical identically iid immediate
implicit important increasing incremental independent individual induced inductive initial injective
inner instantaneous integrable integral interesting intermediate internal invariant invertible
irreducible isotropic iterative joint jointly key known kth largest last latent latter left
lexicographic linear linearly lipschitz logarithmic logarithmically logical logistic lower main
marginal markovian mathematical matrix maximal maximum measurable metric mini minimal minimax
minimum monotone monotonic monotonically multi multilinear multiplicative multivariate mutual
mutually natural necessary negative nested neural nice noisy nondecreasing nonempty nonexpansive
nonincreasing nonnegative nonpositive nonsingular nontrivial nonzero normal normalized nuclear
numerical numerically obvious odd one online operator optimal ordered orthogonal orthonormal outer
overall parallel parametric partial perpendicular piecewise pointwise polynomial polynomially
popular positive powerful preceding predictable previous primal private probabilistic projected
proper proximal psd pure quadratic quadratically quartic rademacher random randomized real
reciprocal recursive regular regularized relative relevant remarkable respective resulting
reversible rich riemannian right robust same scalar scaled second self semi semidefinite separable
sequential sharp shifted short significant similar simple single singular smallest smooth smoothed
sparse spectral spectrally spherical squared stable standard static stationary statistical
stochastic straightforward strict strictly strong strongly sub subgaussian sublinear submodular
subsequent successive suitable summable supervised surjective symmetric symplectic technical
telescoping temporal th theoretical third three tight top topological total tractable triangular
tridiagonal trigonometric trivial tuning twice two unbiased underlying uniform uniformly unique unit
unitary univariate universal unnormalized upper useful usual valid valued vanishing variational
vertical weak weighted well wise zero
"""
# What follows one of these is asserted.
_SAYING = """
argue become calculate compute conclude deduce derive establish find follow gain get give guarantee
imply indicate know mean note notice observe obtain prove read recall recover remember reveal
satisfy say see show state tell yield
"""
_DOING = """
absorb accomplish accumulate achieve adapt add aggregate allow analyze appear append apply approach
arrive assign attain average balance base begin behave belong bet bound bring build calculate call
cancel capture carry center characterize classify collapse collect combine come commute compare
complete compose compute concatenate concentrate conjugate connect consist construct contain
continue contract contribute control converge convert correspond couple cross decay decompose
decouple decrease deduct define demonstrate denote depend describe design determine develop
differentiate disappear discretize discuss distribute divide dominate draw drive eliminate emphasize
employ enable encode enter enumerate equal estimate evaluate evolve examine exchange exhibit exist
expand explain exploit explore exponentiate express extract factor factorize fall feed finalize
finish fit form formalize formulate gather generate give group grow help identify illustrate
implement include increase incur induce induct initialize insert inspect instantiate
integrate interchange interpolate interpret introduce invert invoke involve isolate iterate join
label lead learn let leverage lie link list locate look lower maintain make map match maximize
measure mention mimic minimize motivate move multiply name normalize note obey offer operate
optimize organize outline output pair parallel parameterize parametrize partition pay peel perform
pick place play plot plug point predict present preserve proceed process produce project propagate
provide pull put quantify raise re reach read rearrange receive recognize record recurse reduce
refer regroup regularize relate rely render reorder reorganize reparameterize repeat represent
resolve respond restate result return review rewrite run sample satisfy search select send serve
share shrink simplify simulate sketch smooth sort specify split square stack start state stem store
study substitute subtract suffer sum summarize symmetrize take telescope tell test trace track train
translate transpose understand unfold unify unpack unroll update upper use utilize vanish verify
view weight write yield
"""
# These leave their object as it is. Any other verb may give it a new value, as "halve x" does.
_INSPECTING = """
analyze apply bound calculate call characterize compare compute contain control decompose define
denote describe determine differentiate dominate equal estimate evaluate examine expand express
factor give have include insert integrate interpret introduce invoke involve is let maximize measure
minimize optimize plug recall relate represent rewrite simplify split study substitute sum use view
write
"""
_IRREGULAR = """
became chosen do does doing done drawn found given got gotten known led made proven rewritten said
saw seen shown taken told written
"""
# They change nothing wherever they stand.
_IDLE = """
actually additionally already also altogether always analogously back clearly concretely
conveniently crucially directly easily efficiently equivalently evidently exactly explicitly finally
firstly formally fortunately further furthermore immediately importantly indeed interestingly
iteratively just lastly likewise merely moreover naturally necessarily notably obviously precisely
quickly readily recursively repeatedly respectively secondly significantly similarly simply
simultaneously specifically successively together trivially ultimately very
"""
# The function words that deny, contrast, suppose or single out. English has few, and gains none.
_TURNS = """
although but cannot could despite either else except had however if iff instead longer might neither
never no non none nor not nothing once only or otherwise provided rather should still though unless
unlike until versus were when whenever whereas whether while without would yet
"""
_DISOWNING = """
alleged bogus conjectured erroneous fail fails false flawed hypothetical incorrect invalid
misleading mistaken spurious supposed untrue wrong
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
