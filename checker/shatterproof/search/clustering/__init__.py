"""The k-centre problem, with outliers: balls that cover given points, and proofs that smaller ones cannot."""
