"""The application, its frame, menus and theme, and the state that the panels share."""
