"""Stable kernel blocks, their eigenpairs and streamed features."""
