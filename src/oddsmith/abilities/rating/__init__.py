"""What `balance` works out for each ability, and what it notices about a cast."""
