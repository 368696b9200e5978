"""The views and figures of the three lessons on variational inference.

Each section's `_explore` is a fragment, so that moving a control redraws only what can change.
"""
