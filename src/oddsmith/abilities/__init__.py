"""Special abilities in a race game: what each is worth, alone, in teams and against the others."""
