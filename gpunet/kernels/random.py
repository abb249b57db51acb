"""Counter-based random numbers: each is a function of a key and a position, so there is no state to share."""

from typing import Any

from numpy import fabs, floor, sqrt

from gpunet.kernels.arithmetic import exp, log, log_factorial, log_one_minus
from gpunet.kernels.team import f64, i64, kernel, u64

Key = Any  # uint64

GOLDEN_GAMMA = u64(0x9E3779B97F4A7C15)
FIRST_MIXER = u64(0xBF58476D1CE4E5B9)
SECOND_MIXER = u64(0x94D049BB133111EB)

# Hörmann's transformed rejection holds from this mean up.
LEAST_REJECTION_MEAN = 10.0


@kernel
def random_bits(key: Key, position: Any) -> Key:
    """Output number `position` of SplitMix64 seeded with `key`. It serves as a further key too."""
    x = key + (u64(position) + u64(1)) * GOLDEN_GAMMA
    x = (x ^ (x >> u64(30))) * FIRST_MIXER
    x = (x ^ (x >> u64(27))) * SECOND_MIXER
    return x ^ (x >> u64(31))


@kernel
def uniform(key: Key, position: int) -> float:
    """Strictly between 0 and 1."""
    return (f64(i64(random_bits(key, position) >> u64(12))) + 0.5) * 2.0**-52


@kernel
def random_below(limit: int, key: Key, position: int) -> int:
    return i64(uniform(key, position) * f64(limit))


@kernel
def invert(chance_of_zero: float, rise: float, fall: float, key: Key) -> int:
    """Draw by inversion from the distribution with P(k) = P(k - 1) * (rise / k - fall)."""
    left = uniform(key, 0)
    chance = chance_of_zero
    k = 0
    while left > chance:
        left -= chance
        chance *= rise / f64(k + 1) - fall
        if chance < 1e-25:  # Only rounding leaves anything over this far out.
            break
        k += 1
    return k


@kernel
def poisson(mean: float, key: Key) -> int:
    """Inversion for small means; else PTRS (Hörmann 1993), whose constants a and b shape the hat."""
    if mean < LEAST_REJECTION_MEAN:
        return invert(exp(-mean), mean, 0.0, key)
    b = 0.931 + 2.53 * sqrt(mean)
    a = -0.059 + 0.02483 * b
    attempt = 0
    while True:
        u = uniform(key, 2 * attempt) - 0.5
        height = uniform(key, 2 * attempt + 1)
        attempt += 1
        edge = 0.5 - fabs(u)
        k = floor((2.0 * a / edge + b) * u + mean + 0.43)
        if edge >= 0.07 and height <= 0.9277 - 3.6224 / (b - 2.0):
            return i64(k)
        if k >= 0.0:
            hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b)
            if log(height * hat) <= k * log(mean) - mean - log_factorial(k):
                return i64(k)


@kernel
def rare_binomial(trials: float, p: float, key: Key) -> int:
    """A binomial with p <= 1/2. Inversion for small means; else BTRS (Hörmann 1993)."""
    odds = p / (1.0 - p)
    if trials * p < LEAST_REJECTION_MEAN:
        return invert(exp(trials * log_one_minus(p)), (trials + 1.0) * odds, odds, key)
    spread = sqrt(trials * p * (1.0 - p))
    b = 1.15 + 2.53 * spread
    a = -0.0873 + 0.0248 * b + 0.01 * p
    attempt = 0
    while True:
        u = uniform(key, 2 * attempt) - 0.5
        height = uniform(key, 2 * attempt + 1)
        attempt += 1
        edge = 0.5 - fabs(u)
        k = floor((2.0 * a / edge + b) * u + trials * p + 0.5)
        if k < 0.0 or k > trials:
            continue
        if edge >= 0.07 and height <= 0.92 - 4.2 / b:
            return i64(k)
        mode = floor((trials + 1.0) * p)
        at_mode = log_factorial(mode) + log_factorial(trials - mode)
        at_k = log_factorial(k) + log_factorial(trials - k)
        hat = (2.83 + 5.1 / b) * spread / (a / (edge * edge) + b)
        if log(height * hat) <= at_mode - at_k + (k - mode) * log(odds):
            return i64(k)


@kernel
def binomial(trials: int, p: float, key: Key) -> int:
    if p <= 0.5:
        return rare_binomial(f64(trials), p, key)
    return trials - rare_binomial(f64(trials), 1.0 - p, key)
