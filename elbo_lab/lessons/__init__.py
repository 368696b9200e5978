"""The views and figures of the three lessons on variational inference.

Each section's `show` is a fragment, so that moving a control redraws that section alone.
"""
