"""The strip under the large view: the selected cell at every stage, or the numbers behind the picture."""
