"""A poker night: the ledger of what happened, corrections to it, settling up, and exports.

Nothing here reads or writes the database or a request. The rules are the core's.
"""
