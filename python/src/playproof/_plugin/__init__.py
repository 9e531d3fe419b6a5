"""The parts of the pytest plug-in."""
