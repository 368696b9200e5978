"""Variational inference over time: s₁ → s₂ → …, with each state sₜ seen through an observation oₜ.

With NumPy alone: `linear_gaussian` (a model whose posterior is known), `kalman` (that posterior),
`families` (what five encoders may look at) and `pendulum` (frames to learn from).

With torch: `linear_encoders` and `linear_trainer` fit the five encoders; `sequential_vae` and
`pendulum_trainer` learn a whole model from the frames. `notebook` writes both runs to take home.
"""
