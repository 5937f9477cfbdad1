"""Learns how to gloss, from a linguist's analyses or from links. Records in, analyses out."""
