"""The one error that commands show without a traceback."""


class UserError(Exception):
    """A wrong call or unusable input. The message names the cause and the fix."""
