"""Play that is not the best: policies that the user gives, and games played by sampling."""
