/* From an angle to a point of the unit circle and back, in the manner of
 * elementary.h. Their domains are narrower than libm's, hence their own names.
 */
#ifndef MCMCLAB_ANGLES_H
#define MCMCLAB_ANGLES_H

#include "numeric/elementary.h"

#define HALF_PI 1.57079632679489661923

/* A complex number. */
typedef struct {
  double re, im;
} pair;

/* cos and sin of an angle below 1e8 in size. */
SIMD_INLINE pair turn(double angle) {
  const rounded_double shifted = angle * (1 / HALF_PI) + ROUNDER;
  const double k = shifted - ROUNDER;
  const double r = ((angle - k * 0x1.921fb5p+0) - k * 0x1.110b46p-26) -
                   k * 0x1.1a62633145c07p-54;
  const double z = r * r, z2 = z * z;
  const double odd =
      (-0.16666666666666666 + 0.008333333333330948 * z) +
      z2 * ((-0.00019841269836758528 + 2.7557316102528646e-06 * z) +
            z2 * (-2.5051131840044124e-08 + 1.5918128937554457e-10 * z));
  const double even =
      (0.04166666666666664 - 0.0013888888888880775 * z) +
      z2 * ((2.4801587293693378e-05 - 2.755731556631401e-07 * z) +
            z2 * (2.087588673362748e-09 - 1.1367998393498882e-11 * z));
  const uint64_t sine = double_to_bits(r + r * z * odd);
  const uint64_t cosine = double_to_bits(1 + (z2 * even - 0.5 * z));
  /* Each quarter turn swaps the two, and changes the sign of the new cosine. */
  const uint64_t quarters = double_to_bits(shifted);
  const uint64_t swap = (sine ^ cosine) & -(quarters & 1);
  return (pair){bits_to_double(cosine ^ swap ^ ((quarters + 1) >> 1 << 63)),
                bits_to_double(sine ^ swap ^ (quarters >> 1 << 63))};
}

/* atan(small / large), for 0 <= small <= large and 0 < large < 1e307. */
SIMD_INLINE double octant_angle(double small, double large) {
  const double steep = small > 0.41421356237309503 * large ? 1 : 0;
  const double t = (small - steep * large) / (large + steep * small);
  const double z = t * t, z2 = z * z, z4 = z2 * z2;
  const double low = (-0.3333333333333333 + 0.1999999999999552 * z) +
                     z2 * (-0.14285714284666542 + 0.11111111015256361 * z);
  const double middle = (-0.09090904578123903 + 0.07692183190826087 * z) +
                        z2 * (-0.06664511447381948 + 0.0585814891280221 * z);
  const double high = (-0.0508544973794026 + 0.03923165829558719 * z) -
                      z2 * 0.01917688711906226;
  return steep * (HALF_PI / 2) +
         (t + t * z * (low + z4 * (middle + z4 * high)));
}

/* atan2(im, re), for a point other than 0 with coordinates below 1e307. */
SIMD_INLINE double angle_of(pair point) {
  const double across = fabs(point.re), up = fabs(point.im);
  const double least = octant_angle(lesser(across, up), greater(across, up));
  const double acute = up > across ? HALF_PI - least : least;
  return copysign(point.re < 0 ? 2 * HALF_PI - acute : acute, point.im);
}

#endif
