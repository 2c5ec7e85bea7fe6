"""Reading and writing files whole, and running git."""
