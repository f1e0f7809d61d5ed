"""One module for each subcommand. None imports Qt."""
