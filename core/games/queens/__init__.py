"""Queens: one in every column, with as few attacks as can be."""
