// Building elements and wording numbers.

const find = (selector) => document.querySelector(selector);

// Strings among the children become text nodes, so a user's names are never parsed as HTML.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

const percent = (share) => `${100 * share}%`;

const definitions = (pairs) => pairs.flatMap(([term, text]) => [element("dt", {}, term), element("dd", {}, text)]);

const fourDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const tenths = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });

function number(value) {
  const size = Math.abs(value);
  if (size >= 1e9 || (size > 0 && size < 1e-3)) return value.toExponential(2);
  return (size >= 1000 ? whole : fourDigits).format(value);
}

// A dash next to a minus sign is hard to read.
const interval = (min, max) => (min === max ? number(min) : `${number(min)} ${min < 0 ? "to" : "–"} ${number(max)}`);

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
