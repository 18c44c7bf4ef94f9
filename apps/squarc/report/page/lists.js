// Looking things up in lists, and summing them up.

const named = (items, name) => items.find((item) => item.name === name);

const unique = (items) => [...new Set(items)];

const total = (items, key) => items.reduce((sum, item) => sum + item[key], 0);

// Spreading many values into Math.min would overflow the stack.
function extent(values) {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

// The summary's entries name their substrates. Here each has the `name` and the `substrate` itself.
function withSubstrates(entries, substrates) {
  return entries.map((entry) => ({ ...entry, name: entry.substrate, substrate: named(substrates, entry.substrate) }));
}
