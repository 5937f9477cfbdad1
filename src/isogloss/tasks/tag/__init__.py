"""Tags for the tokens of a language, learned from annotations in another."""
