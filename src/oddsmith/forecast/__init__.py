"""How a randomizer's luck will feel, and which one to choose."""
