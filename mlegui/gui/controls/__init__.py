"""The sidebar's controls, and the small widgets that views share."""
