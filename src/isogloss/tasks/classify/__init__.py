"""Labels learned in one language and applied in another."""
