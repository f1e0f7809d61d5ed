"""Beacon Patrol's stages, in the order that its `game` module lists them."""
