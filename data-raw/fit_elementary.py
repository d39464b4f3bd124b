#!/usr/bin/env python3
"""Fits the polynomials of src/numeric/elementary.h and angles.h. Needs mpmath.

Each is the Chebyshev interpolant of what is left of a function after its
leading terms. Coefficients are printed from the constant term up.
"""

from mpmath import mp


def main() -> None:
    mp.dps = 80
    root = mp.sqrt
    half_log_two = mp.log(2) / 2 + 1e-6
    eighth_turn = mp.pi / 4 + 1e-6
    fits = {
        "exp": (lambda r: (mp.expm1(r) - r) / r**2, -half_log_two, half_log_two, 10),
        "log": (lambda z: (2 * mp.atanh(root(z)) / root(z) - 2) / z, 0, (3 - root(8)) ** 2, 7),
        "sin": (lambda z: (mp.sinc(root(z)) - 1) / z, 0, eighth_turn**2, 6),
        "cos": (lambda z: (mp.cos(root(z)) - 1) / z, 0, eighth_turn**2, 7),
        "atan": (lambda z: (mp.atan(root(z)) / root(z) - 1) / z, 0, (root(2) - 1) ** 2, 11),
    }
    for name, (rest, start, end, terms) in fits.items():
        # The small offset keeps the error's grid off the removable singularity.
        coefficients, error = mp.chebyfit(lambda x: rest(x + 1e-25), [start, end], terms, error=True)
        print(f"{name}, within {mp.nstr(error, 2)}:")
        print(", ".join(repr(float(c)) for c in reversed(coefficients)))


if __name__ == "__main__":
    main()
