"""The subcommands of `elbo-lab`, one module each."""
