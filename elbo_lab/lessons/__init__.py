"""The sections of /kl, /elbo and /monte-carlo."""
