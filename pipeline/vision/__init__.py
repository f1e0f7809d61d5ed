"""Image processing that games share."""
