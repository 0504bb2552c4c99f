"""What decides a verified claim. `walk` collects it as `findings`, from which sentences and figures are made."""
