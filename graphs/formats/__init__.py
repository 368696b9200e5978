"""Graphs as text and files."""
