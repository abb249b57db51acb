"""Logarithms and exponentials from + - * / alone.

Maths libraries differ in the last bit between CPUs and GPUs; these do not, so neither do draws or partitions.
"""

import math

import numpy as np
from numpy import floor

from gpunet.kernels.team import bits_of, f64, float_of, i64, kernel

LN_2 = math.log(2)
HALF_LN_2_PI = math.log(2 * math.pi) / 2
SQRT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))


@kernel
def log_ratio(s: float) -> float:
    """log((1 + s) / (1 - s)) for |s| < 0.172, by its power series, grouped to keep dependencies short."""
    s2 = s * s
    s4 = s2 * s2
    s8 = s4 * s4
    low = (2.0 + s2 * (2 / 3)) + s4 * (2 / 5 + s2 * (2 / 7))
    middle = (2 / 9 + s2 * (2 / 11)) + s4 * (2 / 13 + s2 * (2 / 15))
    high = 2 / 17 + s2 * (2 / 19)
    return s * (low + s8 * (middle + s8 * high))


@kernel
def log(x: float) -> float:
    """The natural logarithm of x > 0. At 0 it is finite, so that x * log(x) is 0."""
    exponent = (bits_of(x) - SQRT_HALF_BITS) >> 52
    near_one = float_of(bits_of(x) - exponent * (1 << 52))
    return f64(exponent) * LN_2 + log_ratio((near_one - 1.0) / (near_one + 1.0))


@kernel
def log_one_minus(x: float) -> float:
    """log(1 - x), accurate for tiny x too."""
    if x < 0.25:
        return log_ratio(x / (x - 2.0))
    return log(1.0 - x)


@kernel
def exp(x: float) -> float:
    """e to the power x, for |x| < 700."""
    exponent = floor(x / LN_2 + 0.5)
    rest = x - exponent * LN_2
    series = 1.0
    for order in range(13, 0, -1):
        series = 1.0 + series * (rest / f64(order))
    return series * float_of((i64(exponent) + 1023) << 52)


@kernel
def log_factorial(k: float) -> float:
    """log(k!) by Stirling's series, with small k shifted up to where it is accurate."""
    x = k + 1.0
    shifted_by = 1.0
    while x < 16.0:
        shifted_by *= x
        x += 1.0
    r2 = 1.0 / (x * x)
    correction = (1 / 12 - r2 * (1 / 360 - r2 * (1 / 1260 - r2 * (1 / 1680)))) / x
    return (x - 0.5) * log(x) - x + HALF_LN_2_PI + correction - log(shifted_by)
