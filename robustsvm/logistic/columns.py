"""Compiled products with a chosen few of a problem's columns, which are stored as rows.

Both take four columns at a time, to share the loads and stores.
"""

from numba import njit

from robustsvm.arrays import Floats, Ints

# Reordered sums vectorise; the flags that assume finite values stay off. Kernels allocate
# nothing, so they do without numba's reference counting, which is slow for a tuple of arrays.
kernel = njit(  # type: ignore[call-overload]
    nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract"}, _nrt=False
)


@kernel
def products(columns: Floats, chosen: Ints, count: int, vector: Floats, out: Floats) -> None:
    """out[k] = columns[chosen[k]] · vector for k < count."""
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
def combine(columns: Floats, chosen: Ints, count: int, coef: Floats, out: Floats) -> None:
    """out = Σ coef[j] · columns[j] over j in chosen[:count]."""
    for i in range(len(out)):
        out[i] = 0.0
    for k in range(0, count - 3, 4):
        a, b, c, d = chosen[k], chosen[k + 1], chosen[k + 2], chosen[k + 3]
        of_a, of_b, of_c, of_d = coef[a], coef[b], coef[c], coef[d]
        for i in range(len(out)):
            pair = of_a * columns[a, i] + of_b * columns[b, i]
            out[i] += pair + of_c * columns[c, i] + of_d * columns[d, i]
    for k in range(count - count % 4, count):
        a, of_a = chosen[k], coef[chosen[k]]
        for i in range(len(out)):
            out[i] += of_a * columns[a, i]
