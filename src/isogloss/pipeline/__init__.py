"""The verbs that make a space: they read the inputs, ask a method, and save."""
