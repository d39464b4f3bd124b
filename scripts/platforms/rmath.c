/* The little of R that the laws call, for programs that run without it. */
#include <math.h>

#include <R_ext/Arith.h>
#include <Rmath.h>

double R_NaN = NAN, R_NaReal = NAN;

int R_IsNA(double x) {
  (void)x;
  return 0;
}

/* The incomplete beta function's hypergeometric series (DLMF 8.17.8), whose
 * terms are positive. It serves the half-t, where x <= 1/2 and no tail is
 * small. A long double has digits to spare for the logarithms. */
double pbeta(double x, double a, double b, int lower_tail, int log_p) {
  const long double both = (long double)a + b;
  long double term = 1, sum = 1;
  for (int k = 0; term > 1e-20L * sum; k++) {
    term *= (both + k) / (a + 1.0L + k) * x;
    sum += term;
  }
  const long double large = fmax(a, b), small = fmin(a, b);
  /* log Gamma(a + b) - log Gamma(large), by Stirling where they would cancel.
   */
  const long double rise =
      large < 1e4 ? lgammal(both) - lgammal(large)
                  : (large - 0.5L) * log1pl(small / large) +
                        small * (logl(both) - 1) - small / (12 * large * both);
  const long double lower =
      sum / a * expl(a * logl(x) + b * log1pl(-x) + rise - lgammal(small));
  const long double tail = lower_tail ? lower : 1 - lower;
  return (double)(log_p ? logl(tail) : tail);
}
