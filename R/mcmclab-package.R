#' @section Building distributions:
#' Targets and priors are one kind of object, a [distribution].
#'
#' - Start from [std_normal()] or one of the [priors].
#' - Bend them with [transforms], [transform_unconstrain()] and
#'   [transform_custom()].
#' - Combine them with [mix()], [directional_weight()] and [independent()].
#' - Or take a ready-made one from [target_catalog()], or write your own with
#'   [target_custom()].
#' - Real posteriors with exact truth: [target_linear_model()],
#'   [target_logistic_model()], [target_tabulated()] and [posterior_catalog()].
#' - Name the variables: [variable_names()].
#'
#' @section Using distributions:
#' - Evaluate: [log_density()], and [log_density_fn()] for a sampler.
#' - Draw: [sample_random()], [sample_sobol()], [from_hypercube()],
#'   [sobol_points()].
#' - Know the truth: [exact_moments()], [marginal_cdf()], [expectation()],
#'   [hdr_levels()], [plot()][plot.mcmclab_distribution].
#' - Hand one to Stan: [as_stan()].
#'
#' @section Laws for Gibbs samplers:
#' Density, distribution, quantile and random functions in the manner of base R,
#' with a vector for every parameter: [dtruncnorm()], [dhnorm()], [dhcauchy()],
#' [dht()], [dinvgauss()], [dgig()], [dpg()], [dinv_gamma()] and
#' [ddirichlet()]. For the rest of a sweep: [rregression()], [rmvn_canonical()],
#' [rcat_log()] and [rinv_wishart()].
#'
#' @section Checking samplers:
#' - The wrong line of a sweep in R: [check_updates()]; of a gradient,
#'   [check_gradient()].
#' - A finished run: [check_draws()].
#' - A transition, however slowly it mixes: [check_kernel()].
#' - A posterior sampler: [check_joint()] and [check_calibration()].
#' - Their [result][mcmclab_check] in a unit test: [expect_passes()].
#' - Efficiency over many targets: [benchmark_sampler()].
#' - What a kernel may be: [new_kernel()]; and [run_chain()] to run one.
#' - Samplers to learn from: [kernel_rwm()] and its kin, and [wrong_kernel()].
#' - Teaching: [record_chain()], [animate_chain()] and [mystery_kernel()].
#'
#' @section Threads and seeds:
#' Large jobs use the cores that the process may use, as OpenMP sees them, so
#' `OMP_NUM_THREADS` and `OMP_THREAD_LIMIT` apply.
#' `options(mcmclab.threads = k)` sets the number. A forked child uses one.
#' [set.seed()] alone fixes every random result, whatever the number of threads
#' or workers. Results can differ between instruction sets.
#'
#' @section Errors:
#' Every error has the class `mcmclab_error`, and one that gives its kind, such
#' as `mcmclab_error_argument`, `mcmclab_error_limit` or
#' `mcmclab_error_no_closed_form`.
#'
#' @seealso `vignette("mcmclab")` to get started, and `vignette("from-c")` for
#'   the C interface.
#' @inherit distribution references
#' @useDynLib mcmclab, .registration = TRUE, .fixes = "C_"
"_PACKAGE"

utils::globalVariables(".data")

.onLoad <- function(libname, pkgname) {
  limited <- !tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false")
  .Call(C_claim_threads, if (limited) 2L else .Machine$integer.max)
}
