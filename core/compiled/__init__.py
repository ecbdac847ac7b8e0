"""What compiled solvers share: kernel decorators, vectors, random numbers and the clock."""
