"""The exceptions. A message names the file, the cause and the remedy."""


class Error(Exception):
    """A job failed."""


class UsageError(Error, ValueError):
    """The request itself is wrong, whatever the files hold."""


class NotFittedError(UsageError, AttributeError):
    """A classifier was used before it had learned."""
