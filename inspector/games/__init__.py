"""Window code that only one game needs."""
