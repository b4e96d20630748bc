"""What the follower remembers, and what it can tell, ask and save of that."""
