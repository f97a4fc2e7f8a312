"""What the user is looking at (the scene), and the computations that it calls for."""
