"""The kernel matrix of the training samples: whole where it fits, else a bounded set of columns."""

import numpy as np

from robustsvm.arrays import Floats, Ints
from robustsvm.cancel import checkpoint
from robustsvm.compiled import add_rows
from robustsvm.errors import InputError
from robustsvm.svm.kernels import Kernel

MAX_SAMPLES = 50_000
CACHE_ENTRIES = 40_000_000  # 320 MB: the whole matrix up to 6,324 samples
_BLOCK_ENTRIES = 200_000  # computed at a time, to stay in the processor's cache
_LENGTH_RANGE = (1e-50, 1e50)


class KernelColumns:
    """Holds K[:, samples], as `by_column` (n, m) and as `by_row` (m, n)."""

    def __init__(self, X: Floats, kernel: Kernel) -> None:
        if len(X) > MAX_SAMPLES:
            raise InputError(
                f"The SVM trains on at most {MAX_SAMPLES:,} samples, and here are {len(X):,}. "
                "Average each patient's samples, or use fewer."
            )
        self.X, self.kernel = X, kernel
        with np.errstate(over="ignore"):
            self.lengths = kernel.lengths(X)
        if X.any() and not _LENGTH_RANGE[0] < self.lengths.max() < _LENGTH_RANGE[1]:
            raise InputError("The values are too large or too small for this kernel. Rescale them.")
        self.capacity = CACHE_ENTRIES // len(X)
        self.complete = self.capacity >= len(X)
        self._block = max(1, _BLOCK_ENTRIES // len(X))
        self.samples = np.arange(len(X) if self.complete else 0)
        if self.complete:
            self.by_column = self.by_row = self._whole_matrix()
        else:
            self.hold(self.samples)

    def hold(self, samples: Ints) -> None:
        """Replace the columns held by those of `samples`, in rising order."""
        self.samples = samples
        self.by_column = self.by_row = np.empty((len(samples), len(self.X)))  # frees the old ones
        for start in range(0, len(samples), self._block):
            part = slice(start, start + self._block)
            self.by_column[part] = self._compute(samples[part])
        self.by_row = np.ascontiguousarray(self.by_column.T)

    def combine(self, samples: Ints, factors: Floats) -> Floats:
        """K[:, samples] @ factors, for any samples."""
        total = np.zeros(len(self.X))
        if self.complete:
            add_rows(total, self.by_column, samples, factors)
            return total
        for start in range(0, len(samples), self._block):
            part = slice(start, start + self._block)
            total += factors[part] @ self._compute(samples[part])
        return total

    def _compute(self, samples: Ints) -> Floats:
        checkpoint()
        return self.kernel(self.X[samples], self.X)

    def _whole_matrix(self) -> Floats:
        matrix = np.empty((len(self.X), len(self.X)))
        for start in range(0, len(self.X), self._block):
            checkpoint()
            part = slice(start, start + self._block)
            values = self.kernel(self.X[part], self.X[start:])
            matrix[start:, part] = values.T
            matrix[part, start:] = values
        return matrix
