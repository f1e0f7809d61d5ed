"""The widgets of live mode."""
