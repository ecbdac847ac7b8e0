"""After Optimize: the comparison with the best plan, what each step cost, and Retry."""
