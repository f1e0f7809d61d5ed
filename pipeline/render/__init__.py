"""Views and boards as pictures, pages and reports."""
