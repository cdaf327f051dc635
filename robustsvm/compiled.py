"""The compiler settings, and the vector operations that the hot loops are made of."""

import numba
import numpy as np

from robustsvm.arrays import Floats, Ints

# Sums may be reordered, so that they vectorise. Infinities and NaN keep their meaning.
compiled = numba.njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"}
)


@compiled
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@compiled
def row_dot(matrix: Floats, row: int, vector: Floats) -> float:
    total = 0.0
    for i in range(len(vector)):
        total += matrix[row, i] * vector[i]
    return total


@compiled
def add_rows(total: Floats, matrix: Floats, rows: Ints, factors: Floats) -> None:
    """total += factors @ matrix[rows], without the copy, and four rows to a pass over `total`."""
    whole = len(rows) - len(rows) % 4
    for n in range(0, whole, 4):
        a, b, c, d = rows[n], rows[n + 1], rows[n + 2], rows[n + 3]
        fa, fb, fc, fd = factors[n], factors[n + 1], factors[n + 2], factors[n + 3]
        for i in range(len(total)):
            total[i] += (
                fa * matrix[a, i] + fb * matrix[b, i] + fc * matrix[c, i] + fd * matrix[d, i]
            )
    for n in range(whole, len(rows)):
        a, fa = rows[n], factors[n]
        for i in range(len(total)):
            total[i] += fa * matrix[a, i]


@compiled
def smallest(keys: Floats, count: int) -> tuple[Ints, float]:
    """The positions of the `count` smallest finite keys, none negative, and a bound on the rest."""
    bits = keys.view(np.int64)  # ordered as the keys are, so this bisects their logarithm
    low, high = 0, 0x7FF0000000000000  # zero and infinity
    while high - low > 1:
        middle, below = low + (high - low) // 2, 0
        for i in range(len(bits)):
            below += bits[i] < middle
        if below == count:
            low = high = middle
        elif below < count:
            low = middle
        else:
            high = middle
    chosen, n, bound = np.empty(count, np.intp), 0, np.inf
    for i in range(len(bits)):
        if bits[i] < low:
            chosen[n] = i
            n += 1
    for i in range(len(bits)):
        if low <= bits[i] < high and n < count:  # ties for the last places
            chosen[n] = i
            n += 1
        elif bits[i] >= low:
            bound = min(bound, keys[i])
    return chosen[:n], bound
