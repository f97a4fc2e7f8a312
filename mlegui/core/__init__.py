"""The numeric core. It knows no particular family, and no Qt.

Everything is batched. Samples are arrays of shape (batch, n); θ has shape (parameters, batch)
and always holds every parameter, the known ones too.
"""
