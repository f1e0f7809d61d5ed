"""What the user has changed, where it is kept, and the runs made from it. No Qt."""
