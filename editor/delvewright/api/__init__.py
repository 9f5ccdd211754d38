"""The calls that scripts make. Each checks its arguments, and hands the work to `analysis`."""
