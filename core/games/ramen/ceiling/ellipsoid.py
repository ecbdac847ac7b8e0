"""The ellipsoid method, which closes in on the least of a convex function from its slopes alone."""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined


class Ellipsoid(NamedTuple):
    """The points centre + axes · u, for every u of length at most 1."""

    centre: np.ndarray
    axes: np.ndarray


@inlined
def halve(ellipsoid: Ellipsoid, slope: np.ndarray) -> None:
    """Make it the smallest ellipsoid round its own downhill half."""
    centre, axes, size = ellipsoid.centre, ellipsoid.axes, len(slope)
    uphill = np.empty(size)
    for axis in range(size):
        uphill[axis] = dot(axes[:, axis], slope)
    steepness = np.sqrt(dot(uphill, uphill)) + 1e-300
    swell, squeeze = size / np.sqrt(size**2 - 1), 1 - np.sqrt((size - 1) / (size + 1))
    for index in range(size):
        reach = dot(axes[index], uphill) / steepness
        centre[index] -= reach / (size + 1)
        for axis in range(size):
            axes[index, axis] = swell * (axes[index, axis] - squeeze * reach * uphill[axis] / steepness)


@inlined
def dot(first: np.ndarray, second: np.ndarray) -> float:
    """numba's own needs SciPy."""
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total
