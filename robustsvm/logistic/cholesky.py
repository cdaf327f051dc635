"""A Cholesky factor that follows the active set as columns enter and leave.

The factor is the lower triangle of the first `size` rows of a larger square array.
"""

import math

from robustsvm.arrays import Floats, Ints
from robustsvm.logistic.columns import kernel, products

# The diagonal grows by this share, since a duplicated column would give a zero pivot.
_RIDGE = 1e-12
_TINY = 1e-200


@kernel
def forward(factor: Floats, size: int, vector: Floats) -> float:
    """Overwrite `vector` with L⁻¹ vector, and return its squared length."""
    length = 0.0
    for row in range(size):
        known = 0.0
        for k in range(row):
            known += factor[row, k] * vector[k]
        vector[row] = (vector[row] - known) / factor[row, row]
        length += vector[row] ** 2
    return length


@kernel
def solve(factor: Floats, size: int, vector: Floats) -> float:
    """Overwrite `vector` with H⁻¹ vector, and return vectorᵀ H⁻¹ vector."""
    length = forward(factor, size, vector)
    for row in range(size - 1, -1, -1):
        value = vector[row] / factor[row, row]
        vector[row] = value
        for k in range(row):
            vector[k] -= value * factor[row, k]
    return length


@kernel
def append(
    factor: Floats, size: int, columns: Floats, active: Ints, curvature: Floats, scratch: Floats
) -> bool:
    """Extend the factor of H = A diag(curvature) Aᵀ, A = columns[active[:size]], by one row.

    Returns whether the new column is independent of the others.
    """
    for i in range(len(curvature)):
        scratch[i] = curvature[i] * columns[active[size], i]
    row = factor[size]
    products(columns, active, size + 1, scratch, row)
    whole = row[size]
    novel = (1 + _RIDGE) * whole - forward(factor, size, row)
    row[size] = math.sqrt(max(novel, _RIDGE * whole, _TINY))
    return novel > 1000 * _RIDGE * whole


@kernel
def delete(factor: Floats, size: int, gone: int) -> None:
    """Remove row and column `gone` of H, restoring the triangle by Givens rotations."""
    for row in range(gone, size - 1):
        for k in range(row + 2):
            factor[row, k] = factor[row + 1, k]
    for k in range(gone, size - 1):
        radius = math.hypot(factor[k, k], factor[k, k + 1])
        cos, sin = factor[k, k] / radius, factor[k, k + 1] / radius
        for row in range(k, size - 1):
            left, right = factor[row, k], factor[row, k + 1]
            factor[row, k] = cos * left + sin * right
            factor[row, k + 1] = cos * right - sin * left
