"""How much one call of `read` accepts."""

from robustsvm.errors import InputError

MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_FILES = 20_000
MAX_CELLS = 100_000_000
MAX_NESTING = 3
MAX_TEXT_LENGTH = 500


class Budget:
    """What has been taken in so far. Each method refuses what would pass a limit."""

    def __init__(self) -> None:
        self.stored = self.unpacked = self.files = 0

    def add_stored(self, size: int) -> None:
        self.stored += size
        _check(self.stored, MAX_BYTES, f"{MAX_BYTES / 1e6:,g} MB. Compress it with gzip or zip")

    def add_unpacked(self, size: int) -> None:
        self.unpacked += size
        _check(self.unpacked, MAX_UNPACKED_BYTES, f"{MAX_UNPACKED_BYTES / 1e6:,g} MB once unpacked")

    def add_files(self, count: int) -> None:
        self.files += count
        _check(self.files, MAX_FILES, f"{MAX_FILES:,} files. Put the samples in one table")


def check_cells(rows: int, columns: int) -> None:
    _check(rows * columns, MAX_CELLS, f"{MAX_CELLS:,} cells")


def check_text(size: int) -> None:
    """Text can grow on its way to UTF-8, and Arrow's offsets have 32 bits."""
    _check(size, 2**31 - 1, "2 GB of text")


def _check(amount: int, limit: int, description: str) -> None:
    if amount > limit:
        raise InputError(f"The data is over the limit of {description}.")
