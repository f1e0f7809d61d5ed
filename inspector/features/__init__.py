"""What the user can do. Each feature adds its own actions and widgets to the workbench."""
