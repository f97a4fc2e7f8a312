"""The window. It holds a scene, asks `study` for results on a worker, and draws them."""
