"""What decides a verified claim. `walk` reads the `record` of its evaluation, and collects `findings`."""
