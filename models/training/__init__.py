"""Seeded scripts that build the models. Nothing here is shipped."""
