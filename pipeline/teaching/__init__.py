"""Teaching from labelled pictures: gathering their cells, and making examples or a data set of them."""
