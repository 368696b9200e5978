"""Monte Carlo: one estimate of the ELBO, the spread of many, and estimates of its gradient."""

from elbo_lab.lessons.monte_carlo import gradients, samples, spread
from elbo_lab.widgets.layout import sections

sections("mc_view", {"Samples": samples.show, "Spread": spread.show, "Gradients": gradients.show})
