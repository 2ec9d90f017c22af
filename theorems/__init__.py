"""The bundled theorems: logistic regression and first-order methods."""
