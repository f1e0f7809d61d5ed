"""One package for each game. Nothing outside this folder knows a game's fields."""
