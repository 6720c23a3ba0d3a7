"""Random numbers for kernels, which are the same in every process."""

from newsrec_core.arrays import Floats
from newsrec_core.kernel import kernel


@kernel()
def scrambled(number: int) -> int:
    """Returns a 32-bit hash of the number."""
    for _ in range(2):
        number = ((number ^ number >> 16) * 0x45D9F3B) & 0xFFFFFFFF
    return number ^ number >> 16


@kernel()
def fill_with_noise(vector: Floats, seed: int, largest: float) -> None:
    for cell in range(len(vector)):
        vector[cell] = (scrambled(seed * len(vector) + cell) / 2**31 - 1) * largest
