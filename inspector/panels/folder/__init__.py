"""The bar for an open folder."""
