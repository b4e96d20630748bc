"""Works out what was played from successive looks at a real table. Nothing here knows about pictures.

A `Follower` takes each `View`, weighs accounts of it (`accounts`, which tries readings and take-backs
around the search in `search`), writes the best into its `Record`, and answers with `Event`s.
"""
