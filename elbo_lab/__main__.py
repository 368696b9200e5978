"""`python -m elbo_lab` is the `elbo-lab` command."""

from elbo_lab.cli import main

raise SystemExit(main())
