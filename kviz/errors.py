"""The one error and the one warning that kviz raises for things a user can mend."""


class KvizError(ValueError):
    """A mistake in the input or the options. The message names the cause and the remedy."""


class KvizWarning(UserWarning):
    """Something that the caller should know, such as rows dropped for missing values."""
