"""Tools that run and watch programs. They use only the public API and the observer hook."""
