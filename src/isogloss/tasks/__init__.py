"""What a space is for."""
