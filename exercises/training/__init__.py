"""What makes deep networks trainable: normalisation, regularisation and initialisation."""
