"""Interlinear glosses: a translation under each word or phrase of a sentence."""
