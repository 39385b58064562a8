"""How a solved game is played: advice, maps, and where an endless game spends its time."""
