"""Finding an upright board in a screenshot or a straightened photo, from the way that its edges repeat.

`edges` marks the straight edges. `pitches` proposes places where they repeat, each with a pitch. `lattice` fits lines
to each proposal, and `rectangles` picks out the block of cells that really have edges around them.
"""
