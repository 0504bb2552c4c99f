"""What a claim means, and the rules by which a certificate proves it. Trusted, and free of solvers."""
