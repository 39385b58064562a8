"""A package, so that the server and the browser last for these tests and no longer."""
