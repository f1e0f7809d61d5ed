"""The application, its frame, menus and theme."""
