"""What estimators and likelihoods tend to as n grows, worked out from the model alone."""
