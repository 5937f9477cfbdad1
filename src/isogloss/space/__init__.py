"""The Space, its storage, and search in it."""
