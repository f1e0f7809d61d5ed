"""The command line and the window. Nothing here is public but the command."""
