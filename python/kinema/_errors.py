"""What Kinema raises and warns."""

import difflib
from collections.abc import Iterable


class Error(RuntimeError):
    """A filter could not run. The message names the cause and the remedy."""

    __module__ = "kinema"


class KinemaWarning(UserWarning):
    """A filter ran, but its result may not be what was meant."""

    __module__ = "kinema"


class KeywordError(Error, TypeError):
    """A keyword is unknown or missing, or its value is of the wrong type."""

    __module__ = "kinema"


class ChoiceError(Error, ValueError):
    """A value is not among those that its keyword takes."""

    __module__ = "kinema"


def advice(wrong: object, valid: Iterable[str]) -> str:
    """Lists what is valid, after a guess at what was meant."""
    names = {name.lower().replace("_", ""): name for name in valid}
    near = difflib.get_close_matches(str(wrong).lower().replace("_", ""), names, 1)
    guess = f"Did you mean {names[near[0]]!r}? " if near else ""
    return f"{guess}Choose from {', '.join(map(repr, names.values()))}."
