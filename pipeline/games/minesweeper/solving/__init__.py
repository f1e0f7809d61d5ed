"""What the numbers say about the unopened cells: `odds` is the way in."""
