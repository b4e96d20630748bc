"""What is seen of the cards, and how far each reading can be trusted."""
