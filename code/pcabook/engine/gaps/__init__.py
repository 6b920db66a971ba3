"""Data with gaps: their patterns, batched posteriors and convergence."""
