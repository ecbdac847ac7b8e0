"""Seeded random numbers for kernels, by the SplitMix64 algorithm, whose constants these are.

numba's own generator has one state for each thread, so two solves on one thread would change each other's
numbers. Here each solve has its own state.
"""

import numpy as np

from core.compiled.kernels import inlined


def generator(seed: int) -> np.ndarray:
    """A new state: an array of one 64-bit word, which every draw updates."""
    return np.array([seed % 2**64], dtype=np.uint64)


@inlined
def random_bits(state: np.ndarray) -> np.uint64:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def below(state: np.ndarray, limit: int) -> int:
    """A random integer from 0 to limit - 1. The limit must be under 2**32."""
    return np.int64((random_bits(state) >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def uniform(state: np.ndarray) -> float:
    """A random number that is at least 0 and less than 1."""
    return float(random_bits(state) >> np.uint64(11)) * 2.0**-53
