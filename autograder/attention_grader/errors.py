"""The errors that commands show without a traceback."""


class UserError(Exception):
    """A wrong call or unusable input. The message names the cause and the fix."""


class ConfinementError(UserError):
    """Student code cannot be confined on this machine. The message is the cause alone."""
