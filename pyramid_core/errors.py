"""The one kind of error that is the user's to mend."""


class InputError(ValueError):
    """Bad input. The message names the cause and can be shown to a player as it is."""
