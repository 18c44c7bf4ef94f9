"""The program's random numbers, for oracles that must draw the same shuffles."""

WORD = 2**64


class SplitMix:
    def __init__(self, seed):
        self.state = seed

    def __call__(self):
        bits = self.state = (self.state + 0x9E3779B97F4A7C15) % WORD
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
        return bits ^ bits >> 31

    def permutation(self, count):
        order = list(range(count))
        for left in range(count, 1, -1):
            other = int((self() >> 11) / 2**53 * left)
            order[left - 1], order[other] = order[other], order[left - 1]
        return order


def derive_seed(seed, word, number):
    for label in [*word.encode(), len(word), number]:
        seed = SplitMix(SplitMix(seed)() ^ label)()
    return seed
