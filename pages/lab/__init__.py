"""The parts of the solver lab."""
