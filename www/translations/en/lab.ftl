# The three experiments.
