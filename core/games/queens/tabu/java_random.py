"""The draws of java.util.Random, which the published log of the tabu search depends on."""

import numpy as np

from core.compiled.kernels import inlined

MULTIPLIER = 0x5DEECE66D
MASK = 2**48 - 1


def java_generator(seed: int) -> np.ndarray:
    return np.array([(seed ^ MULTIPLIER) & MASK], np.int64)


@inlined
def next_int(state: np.ndarray, limit: int) -> int:
    """From 0 to limit - 1."""
    while True:
        state[0] = (state[0] * MULTIPLIER + 11) & MASK
        bits = state[0] >> 17
        if limit & (limit - 1) == 0:
            return limit * bits >> 31
        if bits - bits % limit + limit <= 2**31:
            return bits % limit
