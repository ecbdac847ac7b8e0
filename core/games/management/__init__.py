"""A trading company hires, buys and sells, after the classroom Management Game (MG)."""
