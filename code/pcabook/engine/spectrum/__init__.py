"""The eigenpairs of a covariance: centring, routes, Lanczos, signs and rank."""
