"""The threads of live video: one takes frames, one tracks them. Each hands on only its newest. No Qt."""
