"""State graphs, patterns, buffers and calibration in plain Python, by brute force and without sampling."""

from collections import Counter
from itertools import permutations, product

import numpy as np
from support import FIXTURES

WITH_AUTOMATON = {"SQUARC_PLUGIN_PATH": str(FIXTURES / "automaton.so")}
PROPERTIES = ["bracelet", "aperiodic", "balanced"]


def random_automaton(seed, states=40, symbols=2, values=(-1, 1)):
    """Steps stay near, so that there are transients and several components. Later channels change less often."""
    random = np.random.default_rng(seed)
    targets = np.arange(states)[:, None] + random.choice([-2, -1, -1, 0, 1, 1, 2, 3, 6], (states, symbols))
    targets[0] = 1 + np.arange(symbols)
    outputs = np.where(random.random((states, 11)) < 0.6 ** np.arange(11), random.choice(values, (states, 11)), 1)
    return {"type": "automaton", "next": np.clip(targets, 1, states - 1).tolist(), "outputs": outputs.tolist()}


def reachable(following, start):
    """Breadth first."""
    found = [start]
    for node in found:
        found += [target for target in dict.fromkeys(following[node]) if target not in found]
    return found


class Graph:
    def __init__(self, following, outputs=None):
        order = reachable(following, 0)
        self.next = [[order.index(target) for target in following[state]] for state in order]
        self.outputs = outputs and np.array(outputs)[order]
        self.reach = [set(reachable(self.next, node)) for node in range(len(order))]
        self.region = [sorted(b for b in self.reach[a] if a in self.reach[b]) for a in range(len(order))]
        regions = {nodes[0]: nodes for nodes in self.region if len(nodes) > 1}
        self.components = sorted(regions.values(), key=lambda nodes: (-len(nodes), nodes[0]))

    def in_leaf(self, node):
        return len(self.reach[node]) == len(self.region[node])

    def changing(self, nodes):
        return set(np.flatnonzero(np.ptp(self.outputs[nodes], axis=0)))

    def counts(self):
        return {
            "nodes": len(self.next),
            "edges": sum(target != node for node, targets in enumerate(self.next) for target in targets),
            "components": len(self.components),
            "component_nodes": sum(map(len, self.components)),
            "leaf_components": sum(self.in_leaf(nodes[0]) for nodes in self.components),
            "flippable": len(self.changing(slice(None))),
            "component_flippable": len(set().union(*map(self.changing, self.components))),
            "largest_component": max(map(len, self.components), default=0),
        }

    def component_list(self):
        return [{"first_node": c[0], "nodes": len(c), "leaf": self.in_leaf(c[0])} for c in self.components]

    def saturate(self, node, pattern):
        seen = []
        while node not in seen:
            seen.append(node)
            for bit in pattern:
                node = self.next[node][bit]
        return node, len(seen)

    def buffer(self, patterns):
        """The share of each number of cycles, over every start and every pair of patterns."""
        starts = [node for nodes in self.components for node in nodes]
        trials = product(starts, permutations(patterns, 2))
        counts = Counter(self.saturate(self.saturate(node, first)[0], second)[1] for node, (first, second) in trials)
        return {cycles: count / counts.total() for cycles, count in counts.items()}

    def calibration(self, patterns):
        """The mean steps to a leaf, and the chance of each leaf by its first node."""
        size = len(self.next)
        moves, steps = np.zeros((size, size)), np.zeros(size)
        for start, pattern in product(range(size), patterns):
            node = start
            for bit in pattern:
                if not self.in_leaf(node):
                    node = self.next[node][bit]
                    steps[start] += 1 / len(patterns)
            moves[start, node] += 0 if self.in_leaf(start) else 1 / len(patterns)
        visits = np.linalg.inv(np.eye(size) - moves)[0]  # of an absorbing Markov chain, from rest
        leaves = Counter()
        for node in filter(self.in_leaf, range(size)):
            leaves[self.region[node][0]] += visits[node]
        return visits @ steps, leaves


def patterns_of(length, properties):
    def rotations(bits):
        return [bits[places:] + bits[:places] for places in range(length)]

    holds = {
        "bracelet": lambda bits: bits == min(rotations(bits) + rotations(bits[::-1])),
        "aperiodic": lambda bits: all(bits[:part] * (length // part) != bits for part in range(1, length)),
        "balanced": lambda bits: sum(bits) in (length // 2, (length + 1) // 2),
    }
    return [bits for bits in product((0, 1), repeat=length) if all(holds[name](bits) for name in properties)]
