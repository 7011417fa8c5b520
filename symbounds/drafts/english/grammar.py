"""The sentences that are understood. Nothing else that a text says is a premise.

R is a relation, and E one that names its left side, as x = 2y and x ∈ S do; a display is both.
X is any other formula, K the L of "L-smooth", N a number, REF a reference, NAME a proper name,
and P the display that the words go on from. The other capitals are classes of the lexicon.
"""

from symbounds.drafts.english.patterns import compiled

RULES = compiled("""
<det>       = a | an | the | this | these | that | its | our | any | every | each | all the?
<and>       = , | and | , and
<tag>       = X | REF | N
<modifier>  = ADJ | NOUN s? | K | N | NAME s? | next
<noun>      = <det>? (<modifier> | X | ADJ (, | and))* (NOUN | NAME) <tag>? | <tag> | NOUN? CITE
<phrase>    = <noun> ((of | and | to | from | with | by | PLACE) <noun>)*
<aside>     = [ (see | cf | by | from | using | ie | known as | called)? ,? <phrase> ]
            | [ (we will? | to be | which we will?) (specify | specified | choose | chosen | define
              | defined | determined) (<det> | their | them | it)? NOUN? (later | below | shortly) ]
            | [ (see | cf) CALM+ ] | [ (this | which) follows (from | by) <phrase> ]
            | [ (wrt | with respect to | denoted by? | also (called | known as)) <phrase> ]
<digression> = [ (that is | ie | namely | since | because | due to)
            | [ (by | recall | note | using | where | which follows) PLAIN* END
            | [ otherwise (we | the | there | it | ,)
<synonym>   = NOUN [ or <modifier>* NOUN (,? or <modifier>* NOUN)* ]

# Words about the argument, with no relation in them. A preposition of place needs a word to
# lean on, as in "a bound on X": at the head of a clause it would say where the clause holds.
<ground>    = (by | from | using | use | uses | used | of | and | given) <det>? <modifier>* GROUND
<word>      = NOUN s? | ADJ | VERB | X | K | N | REF | a | an | the | this | these | its | our | it
            | we | us | is | are | be | been | wrt | has | have | can | will | of | to | and | by
            | from | as | into | via | with | which | then | thus | therefore | hence | DOES up
              | out
            | each | NAME (s | NAME)* NOUN | (by | from | of | using) NAME+ s?
            | (by | from | of | in) CITE | NOUN CITE | that (is | we | VERB)
            | (SAY | fact | clear) that | we (now | next) | their | they | them | itself | through
            | we may | ready to | in order to | according to | so called | about | how | what
              | (similar | same | following) (manner | way) that
              | to (us | be)
            | in (a | the) (similar | same | following | usual) (manner | way | form | sense)
            | (NOUN | DOES | NAME | X | REF | this | it) PLACE (all | every)? | <ground>
<talk>      = <word>+
<reason>    = (ING | by | from | via | after ING | upon ING | (according | due | thanks) to
              | as a | in (view | light | terms) of | because of | with (this | these) | based on
              | (in order)? to VERB | (similar | analogous)? to the proof | as in) <talk>?
            | <ground> <talk>?

# What is said of symbols. An unknown word may describe a symbol, since only that symbol suffers.
<sort>      = <det>? (<modifier> | ADJ (, | and))* THING (of <modifier>* THING)? | any | each
            | every | <det>? (ADJ | K)+
<counted>   = R <modifier>* PLURAL
<subject>   = <sort>? (R | X) s? (<and> (R | X) s?)*
<quality>   = (<modifier> | X | <det> | ADJ , | and | of | with | in | on | over | from | to
              | between | at (least | most) | (greater | less | larger | smaller) than (or equal
              to)? | almost surely | wrt | some (<modifier> | X) | taking | drawn | sampled
              | defined)+
<loose>     = ((s | <det> | ADJ , | and | of | with | from | to | by | PLACE | as | some | wrt
              | which | whose | (that | which) (is | are | we))* (OPEN | X | K | N | REF | CITE))+
<is>        = is | are | be | to be | being | denotes | denote | has | have | will be | represents
            | (is | are | be) (defined | chosen | given | denoted) (as | by | to be)
<head>      = <det>? (OPEN | K | ADJ (, | and))* THING | ADJ
<among>     = (drawn | sampled | taking values | with values)? (in | on | over | from)
              (X | (a | an | some | the) (OPEN | K)* THING X?)
<sure>      = almost surely | (with probability | wp) ONE | everywhere | pointwise
<idly>      = for the sake of (simplicity | brevity | clarity | notation)
            | without loss of generality | wlog | from now on | in the following
            | for (notational? (simplicity | convenience) | brevity | short | concreteness | clarity
              | conciseness | shorthand | ease of (notation | exposition | presentation)
              | completeness) | as (usual | before | above)
            | throughout (the | this)? (paper | section | proof | chapter | notes | lecture)?
            | in (addition | particular | fact | turn | what follows | the sequel | other words)
            | by (definition | assumption | induction | construction | convention | hypothesis)
<limit>     = such that | st | satisfying | with | where | for which
            | (that | which) (satisfies | satisfy)
<plain>     = <subject> (<and> <subject>)* (belong | belongs) to X
            | <sort>? R (holds | hold)? <sure>? | <subject> <is> <quality>
            | (<subject> | the <modifier>* THING (of OPEN)? | (each | every) THING of X)
              (satisfies | satisfy | obeys | obey) R
            | (X | the <modifier>* THING X?) is (small | large) enough (so | such)? that R
            | <subject> <is> (<head> X? <among>*)? ,? <limit> R (and R)*
            | <det> <modifier>* THING <is> (bounded | bounded as | such that) ,? :? R
<range>     = (<subject> | THING) (in (X | E))? (<and> <subject>)* (<limit> R (and R)*)?
<for>       = for all <modifier>* THING up to X
            | for (all | any | every | each) (OPEN? OPEN | (choice | THING) of <modifier>*)? <range>
            | for (a | an)? <modifier>* THING X
            | for <sort>? R (<and> R)*
            | (at | in | on) (each | every | any) (THING+ (R | X)? | OPEN (R | X))
            | after <counted>
<later>     = ,? ((that | which) we will? | to be) (choose | chosen | specify | specified | defined
              | determine | determined | tune | tuned | set | pick | optimize | optimized) (later
              | below)?
<depending> = ,? (that | which)? (depends | depend | depending) only? on X (<and> X)*
<some>      = for some <range> (<later> | <depending>)? (and (all | every) <range>)?
            | (for | with) (a | an | some)? sufficiently (large | small) <modifier>* constant
              (R | X)
            | for (a | an) <modifier>* (constant | parameter) (R | X)
<tested>    = <plain> (,? (<for> | <some>))*
<if>        = (if | when | whenever | provided that? | as long as | once) (,? <for> ,?)? <tested>
              (<and> <tested>)*
<named>     = <det> <modifier>* THING ((of | at | for | PLACE) <noun>)*
<item>      = <counted> (X (with <quality>)?)? | R (count | denote | be) the <loose>
            | (run | perform | draw) <counted>
            | <det> <loose> (as | by | to be) follows? :? E | <plain> | <subject>
            | <sort>? (X | E) (<and> (X | E))* <is> <det> <loose>
            | <sort>? X (<and> X)* <is> <loose> | <sort> X of <noun> | <subject> <det> <quality>
            | <subject> (that | which) (is | are) <quality>
            | <subject> (minimizes | minimize) <phrase>
            | <subject> (takes | take | depends | depend) <quality>
            | <subject> (<is> <head> X? <among>*)? ,? <limit> (<for> ,?)? (we have)? <plain>
            | <subject> <is> <head> (<among> | (of | that | which | whose) <loose>)*
            | <det> (OPEN | K)* THING E
            | E (,? (the | our) | DOES) <loose> | <det> <loose> (is | are | has | have) <loose>
            | <sort>? X (DOES | satisfies | satisfy) <loose>
            | (<subject> <is>)? <quality> with <modifier>* THING R
            | (<named> | X | E | <subject> <is> <quality>) ,? (<is> | as | by) :? <sort>? E
            | (<named> | X | E) ,? (<is> | as | by) follows? :? (X | E) | <named> :? E
            | E (as | for | to denote | to be) <det> <loose> | X (as | for | to denote) <loose>
            | X (as | by | to be) <phrase> :? E
<items>     = (<for> ,? (we have that?)?)? <item> (,? (<for> | <some> | <sure> | <idly> | <later>))*
<list>      = <items> ((<and> | ; and?) that? <items>)*
<we>        = we (will | shall | can | now | next | then | first | thus | therefore)*
            | let (us | s) (now | first | next)?
<command>   = let | fix | define | set | put | take | choose | pick | write | denote by? | consider
            | use | abbreviate | introduce | call | initialize | (begin | start) by (defining
              | fixing | letting)
            | (have | had)? defined | have (let | set) | compute
<suppose>   = (assume | suppose) (,? (<idly> | in this (section | proof) | first | now | next
              | for (now | the moment) | (for
              | towards | by) (the sake of)? a? contradiction) ,?)* that? ,?
<follows>   = the following (conditions | assumptions | properties)? (hold | holds)?
<putting>   = (given | recalling that? | letting | setting | taking | choosing | defining
              | denoting by? | writing
              | fixing | picking | assuming that? | given that | putting | by (setting | taking
              | choosing | letting) | substituting | plugging in?) <list>
<supposing> = (<we> | if we)? ((<command> | (fix | pick | choose | take | consider) some) (now
              | next | first)?
              (, | :)? <list>
              | <suppose> (we have that? | we are given | there (exists | exist | is | are)
              | <follows>)? :? <list>)
            | <putting>
            | (<we>? consider | <suppose> we are in) <det> <modifier>* (case | setting)
              (where | in which) <list>
            | <we> work in the OPEN* regime (where | in which)? <list> (, in which)?
            | case (N | REF)? :? [? <plain> (and <plain>)* ]?
<listing>   = <we>? <suppose> <follows>? :?

# What is asserted.
<lead>      = (combining | together with) (<phrase> (with | and))? <tested> (and <tested>)* ,?
              (we)? SAY us? that?
            | the (choice | value) E then? (SAY | leads to) us? that?
            | (one | we) (checks | verifies | can (check | verify)) that
            | (a | an) (routine | tedious | lengthy | quick | ADJ) (calculation | computation)
              SAY that?
            | (gives | yields | note | notice | observe | recall | remember | ING) us? that?
            | <talk> (SAY | ensures) us? that? | <det> <modifier>* (assumption
              | assumptions) SAY us? that?
            | (the | this) choice of? E (<and> E)* (SAY | leads to) us? that?
            | <supposing> and SAY that? | <putting> (and <reason>)? this? (SAY | leads to) us? that?
            | <supposing> (and <reason>)? we (can | then)? (SAY | have | arrive at) that?
            | <talk>? ( we (then | thus | therefore | now | must)? have | (can | will) have | one
              has | has | it holds | fact | clear | (leads | lead | leading | reduces | simplifies)
              to | (arrive | arrives) at | (results | resulting) in | use | uses | used | using) us?
              that?
<run>       = <det>? (<modifier>* NOUN | NAME) (run | applied to X | on X)?
              with <sort>? E (<and> <sort>? E)*
<bounded>   = (at (most | least) | no (more | larger | less) than
              | bounded (above | below)? by) :? D
<claim>     = <run> (SAY | achieves | has) (,? <for> ,?)? :? <tested>
            | (<run> (has | achieves | incurs | suffers) <det>? <modifier>* NOUN of?
              | <talk> (is | are) (then | thus | therefore)?) <bounded>
            | <talk> (obeys | obey | costs) :? D
            | <talk> (consists of | has | have | contains | uses) <counted> (X (with <quality>)?)?
            | <lead> (,? (<for> | <idly> | <reason>) ,? that?)? (<det> <modifier>* (NOUN
              | following) ((of | on | for) <noun>)*)? :? ,? <tested>
            | <lead>? the following <modifier>* (holds | hold) (,? <for>)? (, | :)* D
            | there (exists | exist | is | are) <range> <depending>? ,? such that
              (the following holds | (<for> ,?)* (we have that?)? (, | :)* D)
            | <talk> (according to | via) :? D
            | <talk> (is | are | as follows? | by | equals | to | be | <is> then) ,? :? (E | D)
            | <talk>? (THING E? | ,) E | <talk> : (E | D) | <tested>
            | <det> <loose> ,? (is | are) defined (as | by | to be) follows? ,? :? E
            | E <is> <det> <loose> | <talk> THING E <talk>
            | there (exists | exist | is | are) some? <range>
            | (<subject> | <named> | <det> <loose> E) (is | are) defined (by | via) <phrase> :? D
<agent>     = algorithm | learner | method | player | strategy | adversary | environment | oracle
            | procedure | program | code | solver | optimizer | agent | mechanism | network
<acting>    = (the | our) <modifier>* <agent>
              ((,? and then? | , then?)? (chooses | selects | picks | sets | computes
              | receives | plays | observes | updates | predicts
              | outputs) :? (<sort>? E (,? <for>)?
              | <noun>))+
<handling>  = <agent> (then | now | next)? (computes | calculates | reads | recalls | remembers
              | says | states | argues | finds | sees | recovers) R
<aiming>    = (we (need | want | wish | would like) | it (suffices | is (enough | sufficient))
              | our goal is) to (show | prove | verify | check) that? ,? (<for> ,?)? :? <tested>
<claims>    = <claim> (<and> that? <claim>)*
<since>     = (since | because | as) (<claims> | <talk>)
<remark>    = [ ((ie | that is | namely) ,? <claims> | where <list> | <since> | <reason>) ]
<under>     = (under | <suppose>) (assumption | assumptions) <tag> (<and> <tag>)* (hold | holds)?
<opener>    = then | so | hence | thus | therefore | consequently | now | next | first | second
            | and | again | here | ie | that is | namely | <idly>
            | on (the one | one | the other) hand | in (summary | conclusion | total)
            | (proceeding | arguing)? by (strong | complete)? induction (on X)? | inductively
            | for the (inductive | induction) step | for (example | instance) | (note | recall) that
            | <reason> | <since> | <for> | <if>
            | <some> | more | CITE <for>
            | solving for X | with (the | this) choice of? E (<and> E)*
            | (<reason> ,?)? with <sort>? E (<and> <sort>? E)*
            | with the (shorthand | notation | abbreviation) E (for <phrase>)?
            | <supposing> (, | :) | for (a | an) (fixed | given | arbitrary) <sort>? X | <under>
            | (in | for) the ADJ (inequality | equality | line)
<where>     = (where here? | here | in which) :? ((in | for) the ADJ (step | line | inequality
              | equality) ,?)? (<list> | <supposing> | <claims> | <talk> (holds | hold)? <since>?)
              (<and> the ADJ (step | line | one | inequality | equality)? (holds | follows)
              <since>)*
              (<and> (in the ADJ (step | line | one | inequality | equality)?)? <talk> <since>?)*
<after>     = ,? (<where> | <for> | <some> | <sure> | <idly> | <since> | <reason> | with <list>
            | as is? (usual | standard | customary) (for | in) <noun> | as
              (desired | claimed | required | needed) | which (<claims> | <talk>) | valid <for>)
            | ,? (ie | that is | namely | so that) ,? <claims> | [ (ie ,? <claims> | <since>) ]
<clause>    = (<opener> (, | :)?)* (<supposing> | <claims> | <talk> | <listing> | <under> | here ,?
              <list> | <aiming> | <acting>
              | which (is | are) defined <for>? (by | as) E) <after>*
<joined>    = ,? and we? will? (show | prove) (it | the claim | that it holds) for (X | E)
            | (, | ; | :)? (and | then | so | hence | thus | therefore) ,? <clause>
            | (, | ;) <clause>
<resumed>   = P ,? while <talk> SAY us? that? D
            | P ,? where :? | P (holds | hold | is true | ,? and for X | <is> <phrase>
              | <talk>? (SAY | <lead>) D)?
              (<after> | ,? <if> | ,? <limit> <list> | <and> <list>)*
<sentence>  = (P ,?)? <clause> <joined>* | <resumed> <joined>*
<opening>   = (<sentence> ,? (and | then) | P)? ,? (<opener> ,?)* (<if> | <for> | <since> | <under>)
<opened>    = (, | then | we) CALM* END
<frame>     = (<opener> ,?)* ((in | for) <det> (<modifier> (, | and)?)* (case | setting | problem
              | example)
              | for the <modifier>* NOUN of <phrase> | to (show | prove | see) (this | why | <tag>))
              ,?
<referring> = (<opener> ,?)* (TURN | OPEN ,)? (TURN | this | that | these | such | the (above
              | latter)) (ANY | END)

# Among words that are not understood, these clauses still are, if a <shore> follows.
<citing>    = since | because | (due | thanks) to | (fact | facts) that
            | (follows | follow | is | are | comes | holds) (from | by) that?
            | (we have? | one) (use | used | uses | apply | applied) that?
            | (step | line | inequality | equality | second | third | last) uses that?
            | (note | notice | recall | observe | noting | noticing | recalling | observing) that
            | (, | ; | and) by? using that?
<cited>     = <citing> (the <modifier>* (NOUN | GROUND) that?)? <tested> (and <tested>)*
<granted>   = <supposing> | <for> | <some> | where <list>
<stated>    = (((and | define) <det>? <modifier>* | with <det>? <modifier>+
              | SAY that? | satisfying | by
              | abbreviate) R
              | ((and | suppose | assume | <idly>) that? | (such | sense | section) that | where | ,
              | :) <plain>) (,? (<for> | and (all | every) X | <sure> | <idly>))*
<commanding> = (<opener> ,?)* (<we> | we may | to this end ,? we may?)? (assume | suppose | fix
              | let (<det> | X | R) | define | abbreviate | denote)
<naming>    = ((a | an | with) OPEN* THING | is | are | as | by | that is ,?
              | (we | , | and | then | <agent>) DOES) E
<link>      = (the | this | each | both) (ADJ | N | , | and)* (step | line | inequality | equality
              | steps | lines | inequalities | equalities | equation | transition | identity)
            | (step | inequality | equality) REF
<bank>      = , | is that | ; | : | and | then | now | next | first | the following (holds | hold)
<shore>     = END | , | ; | : | D | and (the | our | we | in | then | let | that | R | assume
              | define)
            | where | so that | (results | resulting) in | in <link> | then | we | the following
            | in order to | to SAY | SAY | ensures | leading to | together with | by | such that

# A sentence that goes on with the argument in hand, unless one of its words is <straying>.
<justifying> = see (figure | table | section | appendix | chapter | CITE) CALM* END
            | (P ,?)? (where | here | and)? ,? (((in | for) <link> ,?)? we (have | first)? (use
              | used
              | apply | applied | invoke | invoked | rely | relied | substituted | DOES the fact)
              | (<link> | REF | this | which) above? (follows | follow | uses | use | comes | is due
              | is <talk> ,? and the ADJ (step | line | one | inequality)? (holds | follows | uses)
              | are due | is (an application | a consequence) | (is | are | holds | hold
              | is true) (by | from | because | since | due)))
<affirming> = (this | these | which) <modifier>* (SAY | allows | enables | lets | leads)
<arguing>   = (<opener> ,?)* ((we | let us) (can | may | will | now | then | next | first | are now?
              ready to)* (have | bound | SAY | INSPECTS | combine | rearrange | cancel)
              | (note | notice | observe | recall) that | since | because
              | (by | from | using | ING) (<det> | NOUN | NAME | REF | X | R) | <affirming>
              | (lemma | theorem | equation | eq | inequality)? REF)
<straying>  = TURN | GROUND | POINTING | DENIAL | MANNER | other | another | outside | beyond | rest
            | event | some | one NOUN
            | and (is | are | STRANGE) | sometimes | usually | often | for (<det> | OPEN)
<adding>    = TURN | POINTING | DENIAL | and (is | are | STRANGE) | for <det>? ADJ* STRANGE
            | (, | ;) (a | an | which we) | STRANGE GROUND | now
<roughly>   = to <det>? OPEN+ (order | accuracy | precision | approximation) | up to (a | an | OPEN)
            | (as | in | under) <det> OPEN* approximation | in the limit | modulo | ignoring
              | neglecting
            | linearizing | approximately | roughly | heuristically | informally | intuitively
            | asymptotically | loosely | morally
<retelling> = STRANGE (<det> | <modifier> | GROUND | up | out)* (of | for | about | from | PLACE)?
              (X | R) (<and> X)*
<retold>    = (X | R) (<and> X)* (is | are | be | been | has | have | will | can | may | gets | then
              | not | no | to | as | a | an | the | ADJ | SAY | DOES)* STRANGE

# What a sentence does to the facts before it: it turns to other values, or draws a consequence.
<signpost>  = <idly> | with (this | these) | in (order to | view | light | terms | summary | total)
            | in (this | the (next | following | previous | last)?) (section | chapter | lemma
              | theorem | proof | paper | lecture | appendix | notation | way) | PLACE (each
              | every)
<linking>   = (then | so | hence | thus | therefore | now | next | first | second | and | ,)*
<placed>    = <linking> (PLACE | with)
<signposted> = <linking> <signpost>
<ranging>   = RANGE (ADJ | K)* (value | values | number | numbers | reals | integers | inputs
              | input | argument | arguments | points | side | line | axis | ones | range | X)
            | (on | over) <det> OPEN* (interval | axis | (half | real | whole) line)
            | (for | at | on) RANGE | other hand | (below | above) (<det> | X | N | one | zero)
<pointing>  = TURN | GROUND | POINTING | OTHER | CITE | (this | that | it) (is | was | END | ,)
            | (this | such) OPEN
<explained> = ,? where (X | E) (<and> X)* <is> (<det> <modifier>* THING | ADJ+ THING) ANY* END
<beside>    = P ,? (DOES | a | an | so | which) CALM* END | P <explained>
<label>     = <modifier>* (NOUN | GROUND) <tag>? :? END | (second | third) ,
            | by (scaling | symmetry | continuity | homogeneity)
<promising> = (will | shall) (now | next | then)? SAY | (desired | target) NOUN (is | reads | SAY)
            | (proof | theorem | lemma | claim) (reduces | becomes | amounts)
            | we (now | next) (derive | establish)
<altering>  = (we | it | algorithm | learner | method | player | adversary | environment | and)
              (then | now | next | can)* ALTERS <det>? ADJ* X ((to | from | into) X)?
            | (computation | calculation | argument | proof | analysis | this) with X
<doubting>  = POINTING | probability | (this | that | it) is (a | an)? STRANGE END
<drawing>   = P | (now | next)? ,? (so | hence | thus | therefore | consequently | then | and
              | ING (<det> | NOUN | ADJ | X | R | REF | NAME | over | up | out | and | ,)
              | by | from | since | as a | in (particular | other words) | that is | ie
              | it follows
              | (this | which) (then | in turn)? (SAY | leads) | we (SAY that | can? DOES this))

# The end of a sentence that asserts or defines its display, whatever came before.
<able>      = (we | can | may | us to | ready to | let us) (now | then | next | first)? be?
<deriving>  = <able> (upper | lower)? (bound | bounded | decompose | decomposed | expand | expanded
              | rewrite | rewritten | simplify | simplified | split | compute | computed) CALM* D
            | <able> DOES CALM* as follows (, | :)* D
<asserting> = (, | ; | : | and | so | then | hence | thus | therefore) (<opener> ,?)* (we | one | it
              | this | which) <talk>? (have | has | SAY | holds | at | to | as) us? that?
              (,? (<for> | <idly> | <reason>) ,? that?)? (<det> <modifier>* NOUN)? :? ,? D END
            | (NOUN | GROUND | REF | X | R | this | it) ,? (to | and) SAY that?
              (<det> <modifier>* NOUN)? (, | :)* D END
<giving>    = (defined | define | defining) (recursively | it)? (as | by | via | through | to be)?
              follows?
            | (<we> define | (begin | start) by defining) (<loose> | R)+ ((as | by) follows?)?
            | (consider | given | introduce | construct) <det> following? (OPEN | K)* (function
              | objective | loss | polynomial | potential | sequence | iteration | recursion
              | update | estimator | quantity | lagrangian) X?
            | the following (notation | notations | update rule? | definition | definitions)
            | update rule (is | is as follows | proceeds as follows)? | with step size
<defining>  = <giving> (, | :)* D END

# After one of these, words that are not understood no longer qualify what came before.
<rest>      = ,? :? END
            | (,? (then | where) | , (so | hence | thus | and (then | let | we | define)) | ; | ,?
              which (completes | proves | gives | implies | yields | means | shows)) CALM* END
            | ,? and (the ADJ (step | line | inequality | equality) | we (use | used)) CALM* END
            | <explained> | ,? (since | because) ANY* END | ,? (ING | ie) PLAIN* END
""")
