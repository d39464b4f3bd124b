/* The Polya-Gamma log density in bulk, where its series cancels: polynomials in
 * log x through values from pg_at(), in pieces one standard deviation wide. */
#include "priors/pg/pg.h"

void pg_table_build(const double *theta, double centre, double spread,
                    pg_table *table) {
  const double h = theta[0], z = fabs(theta[1]);
  table->centre = centre;
  table->rate = 1 / spread;
  for (int piece = 0; piece < PG_PIECES; piece++) {
    double value[CHEBYSHEV_NODES], slope[CHEBYSHEV_NODES];
    for (int i = 0; i < CHEBYSHEV_NODES; i++) {
      const double score = piece + 0.5 * (1 + chebyshev_node(i) - PG_PIECES);
      const pg_point point = pg_at(centre * exp(spread * score), h, z);
      value[i] = point.value.log_density;
      slope[i] = point.slope;
    }
    /* Rounding x alone moves a value by 1e-16 / spread: allow some of that. */
    const double allowed = 1e-14 * (2 + fabs(value[0]) + fmin(1 / spread, 1e3));
    const double error = chebyshev_fit(value, table->value[piece]);
    const double slope_error = chebyshev_fit(slope, table->slope[piece]);
    table->accurate[piece] =
        error < allowed && slope_error * centre * spread < 10 * allowed;
  }
}

SIMD_LOOPS(void, pg_table_log_densities,
           (const pg_table *table, int n, const double *x, double h, double z,
            double *out, double *slope),
           (table, n, x, h, z, out, slope)) {
  double position[BLOCK];
  FOR_LANES (i, n) {
    position[i] = log(x[i] / table->centre) * table->rate + 0.5 * PG_PIECES;
  }
  for (int i = 0; i < n; i++) {
    const bool inside = position[i] >= 0 && position[i] < PG_PIECES;
    const int piece = inside ? (int)position[i] : 0;
    if (inside && table->accurate[piece]) {
      const double t = 2 * (position[i] - piece) - 1;
      out[i] = chebyshev_value(table->value[piece], t);
      if (slope)
        slope[i] = chebyshev_value(table->slope[piece], t);
    } else {
      pg_log_densities(1, x + i, &h, &z, out + i, slope ? slope + i : NULL);
    }
  }
}
