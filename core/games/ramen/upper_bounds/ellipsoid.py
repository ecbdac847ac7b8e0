"""The ellipsoid method, which minimises a convex function and needs only its subgradients.

It keeps an ellipsoid that contains the minimum. A subgradient at the centre shows which half of the
ellipsoid contains the minimum, and the next ellipsoid is the smallest one around that half.
"""

from typing import NamedTuple

import numpy as np

from core.compiled.kernels import inlined


class Ellipsoid(NamedTuple):
    """The points centre + axes · u, for every u of length at most 1."""

    centre: np.ndarray  # [dimension]
    axes: np.ndarray  # [dimension, axis]


@inlined
def cut_in_half(ellipsoid: Ellipsoid, subgradient: np.ndarray) -> None:
    """Replace the ellipsoid with the smallest one around the half that the subgradient points away from."""
    centre, axes, size = ellipsoid.centre, ellipsoid.axes, len(subgradient)
    uphill = np.empty(size)
    for axis in range(size):
        uphill[axis] = dot(axes[:, axis], subgradient)
    norm = np.sqrt(dot(uphill, uphill)) + 1e-300  # never 0, since we divide by it
    expansion, contraction = size / np.sqrt(size**2 - 1), 1 - np.sqrt((size - 1) / (size + 1))
    for index in range(size):
        extent = dot(axes[index], uphill) / norm
        centre[index] -= extent / (size + 1)
        for axis in range(size):
            axes[index, axis] = expansion * (axes[index, axis] - contraction * extent * uphill[axis] / norm)


@inlined
def dot(first: np.ndarray, second: np.ndarray) -> float:
    """The dot product. numba's `np.dot` would need SciPy."""
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total
