"""The chances of dice, worked out and never sampled. A chance is 0 or 1 only if the outcome is certain."""

from fractions import Fraction
from functools import lru_cache
from math import comb, exp, lgamma, log, pi, sin, sqrt

NEVER, ALWAYS = Fraction(0), Fraction(1)

# Past this many dice a fraction runs to thousands of digits, so a chance is given to nine decimal places.
MOST_EXACT_DICE = 40
_GRAIN = 10**9


@lru_cache(maxsize=8192)
def sum_above(count: int, sides: int, number: int) -> Fraction:
    """The chance that the dice add up to more than the number."""
    if number < count:
        return ALWAYS
    if number >= count * sides:
        return NEVER
    if count > MOST_EXACT_DICE:
        return _uncertain(_sum_above_by_series(count, sides, number))
    # Count the rolls of `number` or less as if a die had no top face, then correct for the dice that pass it.
    rolls = sum(
        (-1) ** over * comb(count, over) * comb(number - over * sides, count)
        for over in range((number - count) // sides + 1)
    )
    return Fraction(sides**count - rolls, sides**count)


@lru_cache(maxsize=8192)
def at_least(successes: int, tries: int, chance: Fraction) -> Fraction:
    """The chance of so many successes or more, in tries that each have the same chance."""
    if successes <= 0:
        return ALWAYS
    if successes > tries:
        return NEVER
    if chance in (NEVER, ALWAYS):
        return chance
    if tries > MOST_EXACT_DICE:
        return _uncertain(_at_least_by_logarithms(successes, tries, float(chance)))
    good, bad = chance.numerator, chance.denominator - chance.numerator
    ways = sum(comb(tries, won) * good**won * bad ** (tries - won) for won in range(successes, tries + 1))
    return Fraction(ways, chance.denominator**tries)


def percent(chance: Fraction) -> str:
    """The nearest whole percentage, but never 0% or 100% for what is not certain."""
    part, whole = chance.as_integer_ratio()
    if 0 < 100 * part < whole:
        return "<1%"
    if 0 < 100 * (whole - part) < whole:
        return ">99%"
    return f"{(200 * part + whole) // (2 * whole)}%"


def _uncertain(chance: float) -> Fraction:
    return Fraction(min(max(round(chance * _GRAIN), 1), _GRAIN - 1), _GRAIN)


def _sum_above_by_series(count: int, sides: int, number: int) -> float:
    """The sum's Fourier series. With a period of 20 deviations, terms past the 31st are negligible."""
    deviation = sqrt(count * (sides * sides - 1) / 12)
    distance = number + 0.5 - count * (sides + 1) / 2
    if abs(distance) > 8 * deviation:
        return float(distance < 0)
    period = int(20 * deviation) + 1
    nearer_the_mean = distance
    for term in range(1, 32):
        angle = pi * term / period
        one_die = sin(sides * angle) / (sides * sin(angle))
        nearer_the_mean += one_die**count * sin(2 * angle * distance) / sin(angle)
    return 0.5 - nearer_the_mean / period


def _at_least_by_logarithms(successes: int, tries: int, chance: float) -> float:
    """Adds up the tail that lies away from the mean, until its terms vanish."""
    if successes <= tries * chance and tries - successes + 1 > tries * (1 - chance):
        return 1 - _at_least_by_logarithms(tries - successes + 1, tries, 1 - chance)
    failures = tries - successes
    ways = lgamma(tries + 1) - lgamma(successes + 1) - lgamma(failures + 1)
    term, total = exp(ways + successes * log(chance) + failures * log(1 - chance)), 0.0
    while term > 1e-15:
        total += term
        term *= (tries - successes) / (successes + 1) * chance / (1 - chance)
        successes += 1
    return total
