"""Figures. Each is described once, as a `Scene`, and rendered from that to every format."""
