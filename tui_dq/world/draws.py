"""Random draws, addressed by seed, step and purpose, so that any step can be replayed by itself.

The generator is SplitMix64 (Steele, Lea and Flood 2014). Saved runs depend on every bit of it.
"""

import math

from tui_dq.support.compilable import compilable

MAX_SEED = 2**63 - 1

# Each purpose has 32 bits of its own. Neighbours share a 64-bit word, so they cost one hash.
EXPLORE, REWARD, COIN, ACTION, SLIP, SLIP_TO, GUST, DESTINATION, TIE, START, NOISE = range(11)
WORDS_PER_STEP = 6
GOLDEN_RATIO = 0x9E3779B97F4A7C15
WORD = 0xFFFFFFFFFFFFFFFF


def unsigned(number: int) -> int:
    """The number itself. Compiled, it is cast to uint64, so that sums and products wrap at 64 bits."""
    return number


@compilable
def scramble(word: int) -> int:
    """SplitMix64's output function."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9 & WORD
    word = (word ^ (word >> 27)) * 0x94D049BB133111EB & WORD
    return word ^ (word >> 31)


def stream_of(seed: int) -> int:
    """Where a seed's draws begin, far from those of its neighbours."""
    return scramble((seed + 1) * GOLDEN_RATIO & WORD) >> 1


@compilable
def draws_at(stream: int, step: int) -> int:
    """The address of one step's draws."""
    return (unsigned(stream) + unsigned(step * WORDS_PER_STEP) * GOLDEN_RATIO) & WORD


@compilable
def _word(draws: int, purpose: int) -> int:
    return scramble((draws + unsigned(purpose >> 1) * GOLDEN_RATIO) & WORD)


@compilable
def bits(draws: int, purpose: int) -> int:
    """A purpose's 32 random bits."""
    return (_word(draws, purpose) >> 32 * (purpose & 1)) & 0xFFFFFFFF


@compilable
def uniform_and_pick(draws: int, purpose: int, count: int) -> tuple[float, int]:
    """`uniform` for a purpose and `pick` for its neighbour, from one hash."""
    word = _word(draws, purpose)
    return (word & 0xFFFFFFFF) / 4294967296.0, ((word >> 32) * count) >> 32


@compilable
def uniform(draws: int, purpose: int) -> float:
    """A number from 0 up to, but not including, 1."""
    return bits(draws, purpose) / 4294967296.0


@compilable
def pick(draws: int, purpose: int, count: int) -> int:
    """A uniform integer from 0 to `count - 1`."""
    return (bits(draws, purpose) * count) >> 32


@compilable
def normal(draws: int) -> float:
    """A standard normal number, by Leva's ratio of uniforms (1992).

    The logarithm only accepts or rejects, so the result does not depend on the machine's maths library.
    """
    while True:
        u = 1.0 - uniform(draws, NOISE)
        v = 1.7156 * (uniform(draws, NOISE + 1) - 0.5)
        x, y = u - 0.449871, abs(v) + 0.386595
        distance = x * x + y * (0.196 * y - 0.25472 * x)
        if distance < 0.27597 or (distance <= 0.27846 and v * v <= -4.0 * u * u * math.log(u)):
            return v / u
        draws = scramble(draws ^ GOLDEN_RATIO)
