/* Exact draws from PG(1, z), the law of logistic regression.
 *
 * This is the sampler of draw_tangent.c with its set-up done in advance, and
 * its test in single precision wherever that is decisive. At least 84% of the
 * proposals are accepted. Here R = 1 - 3 q + 5 q^3 - ..., q = exp(-1 / x). */
#include "priors/pg/pg.h"
#include "priors/pg/rejection.h"

/* The proposal's drift exceeds z only below this. */
#define TANGENT_REACH 3.2

/* Past TAIL, 0 < R(x) < TAIL_FACTOR. */
#define TAIL 2.5F
#define TAIL_FACTOR 3e-4F

/* Bounds what single precision does to a comparison with R. */
#define ROUGHNESS 3e-5F

/* R(x) <= exp(log_envelope) for every x, if 0 <= fall <= 1.3. */
SIMD_INLINE double log_envelope(double x, double fall) {
  return fall * (0.128 + 0.067 * fall - x);
}

/* e^x to about single precision, for x < 1, but never below 2^-29. */
SIMD_INLINE float rough_exp(float x) {
  typedef union {
    float value;
    int32_t bits;
  } word;
  const word raw = {.value = 2 - 1.442695F * x}, most = {.value = 31};
  const word depth = {.bits = raw.bits < most.bits ? raw.bits : most.bits};
  const int whole = (int)(depth.value + 0.5F);
  const float r = (float)whole - depth.value, r2 = r * r;
  const word power = {.bits = (129 - whole) << 23};
  return power.value * (1.0000001F + 0.6931472F * r +
                        r2 * (0.24022107F + 0.05550357F * r +
                              r2 * (0.009676032F + 0.001339086F * r)));
}

/* R(x) - level, or 0 if single precision leaves its sign open. */
SIMD_INLINE float rough_lead(float x, float q, float level) {
  /* The harmless 1e-10 keeps the powers from underflowing, which is slow. */
  const float q2 = q * q, q3 = q2 * q + 1e-10F, q4 = q2 * q2 + 1e-10F;
  const float q5 = q4 * q + 1e-10F, q6 = q3 * q3 + 1e-10F;
  const float q10 = q5 * q5 + 1e-10F, q21 = q10 * q10 * q + 1e-10F;
  const float sum =
      (1 - 3 * q) + (5 * q3 - 7 * q6) + q10 * (9 - 11 * q5) + 13 * q21;
  const float ahead = (x < TAIL ? sum : 0) - level;
  const float doubt = x < TAIL ? 15 * q21 * (q3 * q4) + ROUGHNESS : TAIL_FACTOR;
  return fabsf(ahead) > doubt ? ahead : 0;
}

SIMD_INLINE void propose_at(int n, const double *z, rng *generator, double *x,
                            double *lead) {
  double spare[BLOCK], drift[BLOCK], fall[BLOCK];
  float q[BLOCK], level[BLOCK];
  rng_normals(generator, n, x);
  rng_uniforms(generator, n, spare);
  FOR_LANES (i, n) {
    const double near = size_at_most(z[i], TANGENT_REACH);
    const double room = TANGENT_REACH - near;
    const double extra = room * room * (0.5 / TANGENT_REACH);
    drift[i] = z[i] + extra;
    fall[i] = extra * (near + 0.5 * extra); /* Half of drift^2 - z^2. */
  }
  FOR_LANES (i, n) {
    const passage_draw draw = pg_passage(0.5 * drift[i], x[i], spare[i]);
    x[i] = 0.25 * draw.over_shape;
    spare[i] = draw.spare;
  }
  FOR_LANES (i, n) {
    q[i] = rough_exp(-1 / (float)x[i]);
    level[i] = (float)spare[i] * rough_exp((float)log_envelope(x[i], fall[i]));
  }
  int open = 0;
  FOR_LANES_REDUCE(i, n, + : open) {
    const float ahead = rough_lead((float)x[i], q[i], level[i]);
    lead[i] = ahead;
    open += ahead == 0;
  }
  for (int i = 0; open > 0 && i < n; i++)
    if (lead[i] == 0)
      lead[i] = pg_exact_factor(x[i], 1) -
                spare[i] * exp(log_envelope(x[i], fall[i]));
}

static SIMD_LOOPS(void, propose,
                  (int n, const int *index, const void *context, rng *generator,
                   double *x, double *lead),
                  (n, index, context, generator, x, lead)) {
  double picked[BLOCK];
  if (index)
    gather_lanes(n, index, context, picked);
  WITH_LANES(propose_at, n, index ? picked : context, generator, x, lead);
}

SIMD_LOOPS(void, pg_draw_unit,
           (int n, rng *generator, const double *z, double *out),
           (n, generator, z, out)) {
  pg_accept_all(n, propose, z, generator, out);
}
