"""The rules stage, which reads a variant's rules off the picture.

border     the side that two cells share. Arrays of borders are in the order of `borders.cells_of_borders`.
closed     of a border: it parts two regions, or two cages. Any other is open.
odds       the evidence that a border is closed, as the logarithm of its odds; 0 says nothing
weight     how much ink a border has
tint       the colour of a cell's ground
outline    the dashed line just inside a cage
"""
