"""Converts between steps and game seconds. Every timer counts whole steps."""

STEPS_PER_SECOND = 60


def steps(seconds: float) -> int:
    return round(seconds * STEPS_PER_SECOND)


def seconds(step: int) -> float:
    return step / STEPS_PER_SECOND


def stamp(step: int, decimals: int = 1) -> str:
    """Return the time in minutes and seconds, such as 1:02.5."""
    minutes, rest = divmod(step, 60 * STEPS_PER_SECOND)
    whole, part = divmod(rest * 10**decimals // STEPS_PER_SECOND, 10**decimals)
    return f"{minutes}:{whole:02}.{part:0{decimals}}"
