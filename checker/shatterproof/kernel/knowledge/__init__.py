"""What steps have shown, what that implies, and what is left to show."""
