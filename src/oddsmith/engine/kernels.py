"""The hot loops of the solvers, in the plain style that `native.run` can compile."""

from math import inf

from oddsmith.engine.model import Floats, Ints, Mask


def strong_components(
    first: Ints, target: Ints, alive: Mask, label: Ints, order: Ints, starts: Ints, scratch: Ints
) -> int:
    """Tarjan's algorithm, without recursion. Gives the number of components.

    A component is numbered after all that it can reach, and node 0's before any that it cannot.
    `order` gets the nodes component by component, each in the order that the search left them.
    `label` must start as all -1, and `scratch` as six zeros for each node.
    """
    size = len(label)
    met, low, next_edge = scratch[:size], scratch[size : 2 * size], scratch[2 * size : 3 * size]
    trail, finished = scratch[3 * size : 4 * size], scratch[4 * size : 5 * size]
    finished_before = scratch[5 * size :]
    clock = labels = waiting = placed = 0
    for root in range(size):
        trail[0], depth = root, 0 if met[root] else 1
        while depth:
            node = trail[depth - 1]
            if not met[node]:
                clock += 1
                met[node] = low[node] = clock
                next_edge[node], finished_before[node] = first[node], waiting
            edge, stop = next_edge[node], first[node + 1]
            while edge < stop and (not alive[edge] or met[target[edge]]):
                if alive[edge] and label[target[edge]] < 0:
                    low[node] = min(low[node], low[target[edge]])
                edge += 1
            next_edge[node] = edge
            if edge < stop:
                trail[depth] = target[edge]
                depth += 1
                continue
            finished[waiting] = node
            waiting, depth = waiting + 1, depth - 1
            if low[node] == met[node]:
                for member in finished[finished_before[node] : waiting]:
                    label[member], order[placed] = labels, member
                    placed += 1
                waiting, labels = finished_before[node], labels + 1
                starts[labels] = placed
    return labels


def prune(
    kind: Ints, first: Ints, source: Ints, target: Ints, alive: Mask, scratch: Ints, arriving: Ints
) -> int:
    """Kill, in place, every edge into or out of a node that cannot keep to the living edges.

    `scratch` must start as three zeros for each node. `arriving` has room for every edge.
    """
    size = len(kind)
    spare, dead, last_in = scratch[:size], scratch[size : 2 * size], scratch[2 * size :]
    count = 0
    for node in range(size):
        for edge in range(first[node], first[node + 1]):
            if alive[edge]:
                spare[node] += 1
                # The edges into a node form a linked list, numbered from 1.
                arriving[edge], last_in[target[edge]] = last_in[target[edge]], edge + 1
        if kind[node] == 0:  # luck cannot lose a single edge
            spare[node] = int(spare[node] == first[node + 1] - first[node])
        if spare[node] == 0:
            dead[count] = node
            count += 1
    while count:
        count -= 1
        node = dead[count]
        for edge in range(first[node], first[node + 1]):
            alive[edge] = False
        link = last_in[node]
        while link:
            edge, link = link - 1, arriving[link - 1]
            if alive[edge]:
                alive[edge] = False
                spare[source[edge]] -= 1
                if spare[source[edge]] == 0:
                    dead[count] = source[edge]
                    count += 1
    return 0


def sweep(
    kind: Ints,
    first: Ints,
    target: Ints,
    weight: Floats,
    gain: Floats,
    bonus: float,
    order: Ints,
    starts: Ints,
    values: Floats,
    moved: Floats,
    tolerance: float,
    part: int,
    work: int,
) -> int:
    """Gauss-Seidel on one component after another. Gives the one at which the work ran out.

    When a sweep moves the values by r times what the last one did, the moves still to come add up
    to r / (1 - r) times this one, and are made at once (Aitken's extrapolation).
    """
    last_square = 0.0
    while part < len(starts) - 1 and work > 0:
        change = size = square = product = 0.0
        start, stop = starts[part], starts[part + 1]
        has_loop = stop - start > 1
        for at in range(start, stop):
            node = order[at]
            sign = kind[node]
            value = -inf if sign else 0.0
            for edge in range(first[node], first[node + 1]):
                worth = gain[edge] + weight[edge] * values[target[edge]]
                value = max(value, sign * worth) if sign else value + worth
                has_loop |= target[edge] == node
            value = bonus + (sign * value if sign else value)
            move = value - values[node]
            square, product = square + move * move, product + move * moved[at]
            change, size = max(change, abs(move)), max(size, abs(value))
            values[node], moved[at] = value, move
            work -= first[node + 1] - first[node]
        if not (has_loop and change > tolerance + 1e-15 * size):
            part, square = part + 1, 0.0
        elif square < 0.999 * last_square and product * product > 0.9999 * square * last_square:
            onward = product / (last_square - product)
            for at in range(start, stop):
                values[order[at]] += onward * moved[at]
            square = 0.0
        last_square = square
    return part


def first_best(
    kind: Ints, first: Ints, target: Ints, weight: Floats, gain: Floats, values: Floats, picks: Ints
) -> int:
    """Give each choice, in `picks`, the first of its best edges."""
    for node in range(len(kind)):
        if kind[node]:
            best = -inf
            for edge in range(first[node], first[node + 1]):
                merit = kind[node] * (gain[edge] + weight[edge] * values[target[edge]])
                if merit > best:
                    best, picks[node] = merit, edge
    return 0
