"""`is_net` and `sample_error` on many points."""
