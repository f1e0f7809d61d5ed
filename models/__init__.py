"""The bundled models and what makes them."""
