"""The steps of `paryay scan`."""
