// Gibbs sweeps for y ~ Bernoulli(pnorm(beta x)) with beta ~ N(0, 1).
// [[Rcpp::depends(mcmclab)]]
#include <mcmclab.h>

#include <Rcpp.h>

// [[Rcpp::export]]
Rcpp::NumericVector probit_chain(double beta, Rcpp::NumericVector x,
                                 Rcpp::NumericVector y, int sweeps) {
  if (x.size() != y.size())
    Rcpp::stop("`x` and `y` must have one length.");
  Rcpp::NumericVector draws(sweeps);
  for (double &draw : draws) {
    mcmclab_rng rng;
    mcmclab_seed(&rng);
    double precision = 1, score = 0;
    for (R_xlen_t i = 0; i < x.size(); i++) {
      const double lower = y[i] == 1 ? 0 : R_NegInf;
      const double upper = y[i] == 1 ? R_PosInf : 0;
      score += x[i] * mcmclab_rtruncnorm(&rng, lower, upper, beta * x[i], 1);
      precision += x[i] * x[i];
    }
    draw = beta = R::rnorm(score / precision, 1 / std::sqrt(precision));
  }
  return draws;
}
