// Builds the page's elements. Whatever a user wrote goes in as text, never as markup.

const SVG_TAGS = new Set(['svg', 'g', 'path', 'line', 'circle', 'rect', 'text']);
const PAGE_SIZE = 300;

function element(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes || {})) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(node.style, value);
    else if (value !== null && value !== undefined && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) node.append(child);
  }
  return node;
}

const span = (className, ...children) => element('span', {class: className}, children);
const div = (className, ...children) => element('div', {class: className}, children);
const amount = value => value.toLocaleString('en', {maximumFractionDigits: 2}).replace('-', '−');
const counted = (count, noun) => `${amount(count)} ${noun}${count === 1 ? '' : 's'}`;
const nothing = words => element('p', {class: 'empty muted'}, state.words.length ? 'Nothing here matches the search.' : words);

// The text, with what was searched for marked.
function marked(text) {
  if (!state.words.length) return text;
  const any = state.words.map(word => word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('|');
  return text.split(new RegExp(`(${any})`, 'i')).map((part, n) => n % 2 ? element('mark', {}, part) : part);
}

// A button that shows why, for one proposition of one member.
function opener(className, member, id, ...children) {
  const key = keyOf(member.name, id);
  return element('button', {
    type: 'button', class: className, 'data-key': key, 'aria-pressed': String(key === state.selected),
    onclick: () => select(key),
  }, children);
}

// A long list comes a page at a time.
function paged(items, draw) {
  const left = items.length - state.shown;
  const more = () => { state.shown += PAGE_SIZE; drawView(); };
  return [
    items.slice(0, state.shown).map(draw),
    left > 0 && element('button', {type: 'button', class: 'more', onclick: more}, `Show more (${amount(left)} left)`),
  ];
}

function clock(cycle) {
  return cycle.stamp ? cycle.stamp.replace('T', ' ') : `${amount(cycle.time)} s`;
}
