"""The kinds of randomizer, built in and a user's own."""
