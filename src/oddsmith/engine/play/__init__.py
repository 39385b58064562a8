"""What follows once every choice is made: visits, the long run, and the chance of each result."""
