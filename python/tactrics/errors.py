"""Every error and warning that the package gives on purpose. A wrong type is a `TypeError`."""


class TactricsError(Exception):
    """The root of them all."""


class IllegalActionError(TactricsError, ValueError):
    """The rules forbid an action. The message says which rule."""


class NotationError(TactricsError, ValueError):
    """Text is not the action, position, record or bot's name that it should be."""


class SettingError(TactricsError, ValueError):
    """An argument is out of range, or does not fit the others."""


class DataError(TactricsError):
    """Stored games are damaged, in use, or belong to another run."""


class BotError(TactricsError):
    """A user's bot raised an error, or did not give a legal turn."""


class ClusterError(TactricsError):
    """A Dask cluster cannot be reached, or cannot do the work."""


class ServerError(TactricsError):
    """A game server cannot start, cannot be reached, or has refused the connection."""


class ResourceError(TactricsError, MemoryError):
    """The system refuses the memory or the threads that were asked for."""


class MissingExtraError(TactricsError, ImportError):
    """An optional library is not installed. The message has the command that installs it."""


class TactricsWarning(UserWarning):
    """The work goes on, but its result may not be what it seems."""
