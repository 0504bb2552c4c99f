"""Child processes that run functions under limits on time and memory. Every process that we start is one of these."""
