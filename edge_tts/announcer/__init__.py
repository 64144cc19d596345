"""What the room hears: the queue, attempts at speaking it, the controls, and what is kept on disk."""
