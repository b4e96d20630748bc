"""Each action, as a function from one `Memory` to the next."""
