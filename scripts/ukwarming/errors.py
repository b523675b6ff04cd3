"""Errors whose message is written for the user, and is shown without a traceback."""


class UkwarmingError(ValueError):
    """Something that the user can put right."""


class InputError(UkwarmingError):
    """A file, download or setting that cannot be used."""


class CannotFit(UkwarmingError):
    """A record that cannot support a model: too short, or with confounded features."""
