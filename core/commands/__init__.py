"""Everything that a user can change. Each change is a typed command, which `delivery` applies once."""
