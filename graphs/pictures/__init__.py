"""A graph drawn as SVG, PNG or TikZ, all from one `Scene`."""
