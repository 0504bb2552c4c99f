"""Members, impossible labellings and all the traces, on points that are given."""
