"""How each method is tuned and fitted on one training set."""
