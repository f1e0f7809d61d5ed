"""Finding the tiles in a photo, by their arrows and their artwork."""
