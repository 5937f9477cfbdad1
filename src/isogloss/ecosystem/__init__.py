"""Adapters to other libraries, each of which is imported only when its adapter is used."""
