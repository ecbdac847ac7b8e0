"""Everything that needs no browser: games, solving, review, storage and the command line."""
