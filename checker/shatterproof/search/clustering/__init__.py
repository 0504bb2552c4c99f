"""Balls that cover given points, and the reasons why smaller ones cannot."""
