"""Times AnyDice programs in one interpreter. Prints each one's CPU seconds and its averages."""

import json
import sys
import time
import warnings

if sys.argv[1] == "dyceum":
    warnings.simplefilter("ignore")
    from dyceum.anydice import run

    def outputs(program):
        return [die for _, die in run(program)]

else:
    from oddsmith.any_dice.program import anydice

    def outputs(program):
        return [output.distribution.weights for output in anydice(program)]


def timed(program):
    times = []
    while len(times) < 3 and sum(times) < 1:
        start = time.process_time()
        dice = outputs(program)
        times.append(time.process_time() - start)
    return min(times), [sum(x * w for x, w in die.items()) / sum(die.values()) for die in dice]


outputs("output 2d6")
print(json.dumps({name: timed(program) for name, program in json.loads(sys.argv[2]).items()}))
