"""Finds the quickest step or tolerance at which a method has no more than a given error."""

import math
from collections.abc import Callable
from typing import NamedTuple


class Trial(NamedTuple):
    setting: float  # a step or a tolerance
    seconds: float
    error: float  # not finite if the run failed


def loosest(
    attempt: Callable[[float], Trial],
    setting: float,
    order: float,
    allowed: float,
    most: float = math.inf,
    patience: float = math.inf,
) -> Trial:
    """Starts from `setting`, never goes above `most`, and expects errors to go as the setting to `order`.

    It stops within a tenth of the error allowed, or of a setting that fails. It also stops once a trial that
    fails has taken `patience` seconds. If none has passed by then, it returns the last.
    """
    passed, failing = None, math.inf
    for _ in range(8):
        trial = attempt(setting)
        if passed and trial.setting <= passed.setting:  # the method has a limit of its own
            break
        setting = trial.setting
        if trial.error <= allowed:
            passed = trial
        else:
            failing = setting
        passing = passed.setting if passed else 0
        if 0.9 * allowed <= trial.error <= allowed or passing >= min(most, failing / 1.1):
            break
        if not math.isfinite(trial.error):
            setting /= 2
        elif passed is None and trial.seconds >= patience:
            break
        else:
            factor = (0.95 * allowed / max(trial.error, allowed / 10)) ** (1 / order)
            if passed is None:  # a little over `patience` is enough to show that the method has lost
                factor = max(factor, trial.seconds / (1.5 * patience))
            setting = min(setting * factor, most)
        if not passing < setting < failing:
            setting = math.sqrt(passing * failing) if passed else failing / 2
    return passed or trial
