"""Files as labs have them in, a Dataset out.

sources → grid → table → parts (wide, transposed, long) → names and sheet → roles → Dataset
"""

from robustsvm.data.reading.limits import MAX_BYTES, MAX_CELLS, MAX_FILES, MAX_UNPACKED_BYTES
from robustsvm.data.reading.options import ORIENTATIONS
from robustsvm.data.reading.reader import read
from robustsvm.data.reading.sources import EXTENSIONS, Source

__all__ = [
    "EXTENSIONS",
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_FILES",
    "MAX_UNPACKED_BYTES",
    "ORIENTATIONS",
    "Source",
    "read",
]
