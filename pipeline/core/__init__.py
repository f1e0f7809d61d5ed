"""What every game is built from: parameters, stages, views, the runner and the reading.

Conventions, for the whole package:

- Pictures are uint8, indexed [row, column]. Colour is RGB. A mask is 0 or 255.
- A point is (x, y) in pixels, with pixel centres on whole numbers. A quad runs clockwise from its top left.
- A position on a board is (row, column), from 0. Sentences for people count from 1.
- The source is the picture after its EXIF rotation.
"""
