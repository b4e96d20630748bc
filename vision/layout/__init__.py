"""Cards in staggered rows under perspective, and what to say when they cannot be made out."""
