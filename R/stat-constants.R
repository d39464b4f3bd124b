# The checks' tuning constants, each with its reason. Those that only share out
# power or effort cannot change a false-alarm rate; the others say so.

## Scores and features

# Exact draws from which normal scores are learned. Their error is about 2% of a
# standard deviation, which costs next to no power.
pilot_size <- 2048L

# Scores are clamped here. That touches 0.3% of a normal, and keeps the fourth
# power small enough to bet on.
score_limit <- 3

# How the false-alarm rate is divided. Common faults get most of it, and the
# many features that look for rare faults dilute only each other.
aspect_weights <- c(
  "overall spread" = 4, location = 3, spread = 3, share = 2, correlation = 2,
  skew = 1, tails = 1, region = 1, dependence = 1
)

# Up to these many coordinates every pair is tested for correlation, and for
# finer dependence. Beyond, cost stays linear in the dimension.
all_pairs_limit <- 32
fine_detail_limit <- 10

# A discrete variable with more values than this is scored like a continuous
# one, and only this many of its values are followed.
few_values <- 20

# An exact draw strays with at most this probability: 9.3 standard deviations.
# No budget can make it matter beside `alpha`.
stray_chance <- 1e-20

# A stray's log density is at least this far below a typical one. Searching only
# there saves time, and spares the mode of a funnel, which is far from its bulk.
stray_depth <- 20

## Verdicts

# A pass must rule out an error of scale this large.
widest_pass <- 0.5

## A finished run

# Fewer draws than this cannot even show their autocorrelation.
least_draws <- 20

# With fewer, a slow mode can go unseen and the level is not assured.
least_effective_draws <- 200

# With fewer degrees of freedom, a run says nothing of its own error.
least_df <- 5

# Student's t with this many degrees of freedom is as good as normal.
most_cosines <- 128L

# The cosines used may hold this share of any one series' variance, which for an
# AR(1) series keeps the bias near 5%. It bears on the level.
window_share <- 1 / 4

# Series of less variance than this are constant, to rounding.
least_variance <- 1e-11

# Shares of the false-alarm rate: for the chains taken one at a time, for
# strays, and of the rest, for each of three searches among products of scores.
chain_share <- 0.08
stray_share <- 0.02
search_share <- 0.04

# The products that each search puts to the test.
most_suspects <- 8

# A chain this many standard errors from the target is also tested by itself.
odd_chain_z <- 4

# One chain is taken for several, stacked, if its steps agree at some lag by
# this many standard errors. A million lags do so by chance once in a million.
stacked_z <- 7

# An error that a pass rules out lies at least this many standard errors past
# the threshold. Two would catch it 98% of the time; the rest is for a larger
# scale, which widens its own standard error.
power_margin <- 2.5

# So many far visits bar a pass; a right run makes them once in a million. Only
# draws whose log density is this far below the median are examined.
least_far_visits <- 3
far_depth <- 7

# Draws in permuted order are accused only of what so few would show. It bears
# on the level.
permuted_ess <- 50

# An atom is one of at most `most_atoms` values, with at least `least_atom`
# visits from different places, that the target's own draws explain with less
# than this chance. Resampling repeats many values. They bear on the level.
least_atom <- 6
most_atoms <- 4
atom_chance <- 1e-6

# A continuous variable that ties as often as fewer values would is on a lattice
# (100 is a step of 0.035 standard deviations). The second number is for values
# of five digits or more, which were only saved so.
least_values <- c(100, 3.5)

## A run against a density

# Limits on the draws probed, the steps of each, and evaluations in all.
most_probed <- 10000
most_probe_steps <- 200
probe_budget <- 1e6

# One less the correlation of a variable with its start: where the probe stops,
# and what a pass needs. Within two equal modes far apart it reaches only 0.4.
enough_forgotten <- 0.75
least_forgotten <- 0.5

# If rounding leaves the log density of more draws than this in doubt by 1, even
# right draws drift. It bears on the level.
most_blurred <- 0.01

## Sequential tests

# Shares of the starting wealth, for the learned sum of features and for the
# chain lengths taken apart. Each costs the rest under a quarter of a nat.
combination_weight <- 0.15
single_length_weight <- 0.2

# Transitions in the first round: enough to catch a gross bug at once.
first_round <- 400

# The least share of the transitions that each chain length keeps, shortest
# first. The second suits most bugs in cached state, and the last gives enough
# long chains to see a gross bug that begins late. A user who asks for chains
# longer than the default suspects them, so the longest then get far more.
least_shares <- c(0.02, 0.1, 0.04, 0.1)
long_share <- 0.6
usual_steps <- 64

# The values of a discrete variable for whose shares a pass speaks.
common_share <- 0.05

# A check in doubt may run on to this many times its default size.
most_extension <- 10

# It does so while its wealth is above where it began, which right kernels
# seldom end at. Out of budget, wealth above this bars a pass: at a fixed time
# that befalls a right kernel about once in thousands.
suspicious_wealth <- 100

# Chains that must stand behind any word on long ones, for a normal
# approximation to their mean to hold.
least_long_chains <- 32

# If a larger share of long chains stand still for half their length, they are
# too short to show whether an error lasts. It bears on the level.
most_stuck <- 0.1

# Of a model's scalars and of its arrays, this many are searched for links, and
# those found get this share of the wealth.
most_linked <- 16
link_weight <- 0.25

# The scout watches the pairs of at most this many coordinates, for at most this
# many multiplications (a quarter of a second). It may name this many pairs,
# which share this much of the wealth.
most_scouted <- 2000
scouting_work <- 5e8
scouted_pairs <- 24
scouted_weight <- 0.05

# Points are scored no nearer than this share of an interval to its ends. Code
# that forms `1 - x` keeps only four digits there, and none beyond.
edge_resolution <- 1e-12

# The joint check follows at most this many elements of theta one by one, which
# keeps its regressions to a second. Longer arrays are also followed as a whole.
most_followed <- 192

# Its pilot is cut down to hold no more numbers than this, but not below a
# quarter of `pilot_size`.
most_pilot_values <- 2^22

# A limit on time may cut it further, down to this.
least_pilot <- 60

## Summaries of simulated data

# Past these limits, parts are pooled, and variables and pairs left out, so that
# a pilot has several rows for each regressor.
most_parts <- 32
most_variables <- 64
most_paired <- 8

# The joint check follows at most this many discrete values besides the
# variables themselves, since each costs as much as a variable.
most_joint_values <- 64

## Calibration

# Fewer simulations rule out only gross errors.
least_simulations <- 50

# A rank among fewer draws hides most of an error.
least_ranked_draws <- 20

# More draws than this sharpen a rank by nothing that matters.
most_ranked_draws <- 1000

# An estimate of fewer effective draws than this is itself unreliable.
least_reliable_ess <- 20

# The false-alarm rate is divided among kinds of test in these proportions.
calibration_weights <- c(
  location = 3, spread = 3, share = 3, `overall spread` = 2, correlation = 2,
  prediction = 2, own = 1, data = 1, skew = 0.5, tails = 0.5
)

# The simulations so far at each test, as multiples of `n_sims`. The first test
# has half of `alpha`, and the others share the rest.
calibration_looks <- c(1, 3, 10)

# Below the first p-value more is simulated, which costs a right fit a tenth
# more on average. Below the second there is no pass.
promising_calibration <- 0.05
suspicious_calibration <- 0.01

# The pilot has ten cases a simulation, within these limits, so that it has six
# or more for each of its regressors, and costs less than quick fits do.
calibration_pilot_sizes <- c(256, 4096)
most_calibration_elements <- 256
most_predicted <- 128

# The truth's squared error has mean 1 in posterior variances. Only tails like a
# Cauchy's leave it under this, and seldom after ten times the simulations.
least_squared_error <- 0.1

# A quantity whose draws tie more often than this has no scale to speak of.
most_ties <- 0.1

# Rounding to steps of this many posterior standard deviations hides a twelfth
# of an error in the variance. Coarser draws cannot pass.
coarsest_step <- 1

# Draws that look independent may be worth only this many, as after shuffling.
# The correlation that this alone could cause is allowed for. It bears on the
# level.
least_hidden_ess <- 50

# If more fits throw than this share, they are no longer a few hard cases.
most_thrown <- 0.1

## Second moments, in benchmark_sampler()

# The error that sampler papers count gradients to: that of 100 independent
# draws, on one coordinate.
second_moment_goal <- 0.01

# So many exact draws put their own error under a 600th of that.
second_moment_draws <- 2^16

# If one of them holds more of a square's variance, it may well be infinite.
second_moment_largest_share <- 0.2

## Exact checks of updates

# An identity holds if it is true to this, in units of log density. Rounding
# leaves about 1e-9, and an error of 1 in 10,000 in a parameter about 1e-4.
exact_tolerance <- 1e-6

# Where known errors of computation pass this, an identity confirms nothing.
most_slack <- 2e-5

# A failure counts only if it is this many times what rounding can explain. It
# bears on false accusations.
rounding_margin <- 30

# Central differences over this share of a value's scale err by about 1e-9.
difference_step <- 1e-4

# The least mass outside a draw's range that is a fault, and no guard against
# overflow.
least_missed_mass <- 1e-5

# A draw must have this share of an ordinary density where it leaves the
# support. For a normal that is a chance of about 1 in 10,000.
least_wall_density <- 1e-3

# A clamp this near to a law's own bound is a guard against underflow.
least_wall_room <- 1e-6

# A move that changes the log density by more is no test of the acceptance rule:
# right code may round so small a chance to zero.
steepest_move <- 100

# Beyond this change a log density such as log(1 - p) may have hardly a digit,
# and a small error in so rare a move changes no result.
coarse_move <- 25

# Proposals walked both ways to the edge, for each Metropolis step and state.
edge_walks <- 2

# Sweeps run before the check, to leave the initial state and meet every branch.
pilot_sweeps <- 12

# Limits on searches, which end in "not checked".
most_replays <- 6000
most_tries <- 60
most_states <- 24
most_thresholds <- 60
most_routes <- 400
most_edges <- 12

# Sweeps of fewer calls are judged at more states and values, and of more at
# fewer.
few_calls <- 40
many_calls <- 2000

# Effort, in recorded calls: for each run of a Jacobian's columns, for a draw's
# edges, and for the calls of a loop that are judged singly at one state.
most_dense_work <- 6e4
edge_work <- 600
loop_work <- 8000

# Gradients are compared at these distances from `init`, relative to its values,
# and one element at a time up to this many.
gradient_distances <- c(0, 0.1, 0.3, 1, 1, 2)
most_single_slopes <- 200
