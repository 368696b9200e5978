"""The views and figures of the three lessons on variational inference."""
