"""A seeded generator of whole boards, for training, tests and the bundled samples."""
