"""Monte Carlo: one estimate of the ELBO, the spread of many, and estimates of its gradient."""

from elbo_lab.lessons.layout import sections
from elbo_lab.lessons.monte_carlo import gradients, samples, spread

sections("mc_view", {"Samples": samples.show, "Spread": spread.show, "Gradients": gradients.show})
