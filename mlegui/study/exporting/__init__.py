"""Tables, data and simulated estimates, as text for other programs."""
