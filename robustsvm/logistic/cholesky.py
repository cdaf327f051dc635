"""A Cholesky factor that follows the active set as columns enter and leave.

The factor is the lower triangle of the first `size` rows of a larger square array.
"""

import math

from numba import njit

from robustsvm.arrays import Floats, Ints

# Reordered sums vectorise; the flags that assume finite values stay off.
kernel = njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract"})

# A duplicated column would give a zero pivot.
_RIDGE = 1e-13
_TINY = 1e-200


@kernel
def products(columns: Floats, chosen: Ints, count: int, vector: Floats, out: Floats) -> None:
    """out[k] = columns[chosen[k]] · vector for k < count, four at a time to share the loads."""
    last = count - 1
    for k in range(0, count, 4):
        k1, k2, k3 = min(k + 1, last), min(k + 2, last), min(k + 3, last)
        a, b, c, d = chosen[k], chosen[k1], chosen[k2], chosen[k3]
        sum_a = sum_b = sum_c = sum_d = 0.0
        for i in range(len(vector)):
            sum_a += columns[a, i] * vector[i]
            sum_b += columns[b, i] * vector[i]
            sum_c += columns[c, i] * vector[i]
            sum_d += columns[d, i] * vector[i]
        out[k], out[k1], out[k2], out[k3] = sum_a, sum_b, sum_c, sum_d


@kernel
def _forward(factor: Floats, size: int, vector: Floats) -> float:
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
    length = _forward(factor, size, vector)
    for row in range(size - 1, -1, -1):
        value = vector[row] / factor[row, row]
        vector[row] = value
        for k in range(row):
            vector[k] -= value * factor[row, k]
    return length


@kernel
def append(
    factor: Floats, size: int, columns: Floats, active: Ints, curvature: Floats, scratch: Floats
) -> None:
    """Extend the factor of H = A diag(curvature) Aᵀ, A = columns[active[:size]], by one row."""
    for i in range(len(curvature)):
        scratch[i] = curvature[i] * columns[active[size], i]
    row = factor[size]
    products(columns, active, size + 1, scratch, row)
    explained = _forward(factor, size, row)
    row[size] = math.sqrt(max(row[size] - explained, _RIDGE * row[size], _TINY))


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
