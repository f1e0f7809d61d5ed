"""Moving pictures: where frames come from, and following a board through them."""
