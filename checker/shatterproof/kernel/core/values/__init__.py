"""The values of the language, which may be open or undefined."""
