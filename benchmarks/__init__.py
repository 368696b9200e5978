"""Speed and memory measurements, each beside its target."""
