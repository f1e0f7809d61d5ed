"""What cells look like: the classifier, templates and skins."""
