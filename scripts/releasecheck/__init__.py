"""Holding today's code against the first release."""
