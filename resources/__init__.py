"""Samples and the icon, and the code that draws them."""
