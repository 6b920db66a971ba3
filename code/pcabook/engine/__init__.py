"""What makes the models fast and safe. A student need not open it."""
