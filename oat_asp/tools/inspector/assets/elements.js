// Builds the page's elements. Whatever a user wrote goes in as text, never as markup.

const SVG_TAGS = new Set(['svg', 'g', 'path', 'line', 'circle', 'rect', 'text']);
const PAGE_SIZE = 300;
const ANOTHER_PAGE = 'Make one that does with oat inspect --from and --to.';
// Times before 1973 are seconds since the start.
const FIRST_DATE = 1e8;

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
const byId = id => document.getElementById(id);
const button = (className, onclick, ...children) => element('button', {type: 'button', class: className, onclick}, children);

// In place of an empty view. A range that the page does not hold is not said to be empty.
function nothing(words) {
  const first = Math.min(...model.members.map(member => member.first));
  const last = Math.max(0, ...model.members.map(member => member.cycles.at(-1)?.number || 0));
  const unheld = (state.first > 0 || state.last < Infinity) && (state.first < first || (state.last > last && last < model.length));
  const reason = state.first > model.length ? `The last cycle is ${amount(model.length)}.`
    : unheld && !server.range ? `This page does not hold all of that range. ${ANOTHER_PAGE}`
    : state.words.length ? 'Nothing here matches the search.' : words;
  return element('p', {class: 'empty muted'}, model.absent || reason);
}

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

// A long list comes a page at a time. It opens at the selected item, or else at its start, or live at its end.
function paged(items, draw, isSelected = () => false) {
  if (state.reveal) {
    const place = items.findIndex(isSelected);
    if (place >= 0 && items.length > PAGE_SIZE) state.window = [Math.max(place - PAGE_SIZE / 2, 0), place + PAGE_SIZE / 2];
  }
  const [start, end] = state.window || (server.range ? [Math.max(items.length - PAGE_SIZE, 0), Infinity] : [0, PAGE_SIZE]);
  const more = (id, words, count, window) => count > 0 && element('button', {
    type: 'button', class: 'button more', id, onclick: () => { state.window = window; drawView(); },
  }, `Show ${words} (${amount(count)} left)`);
  return [
    more('earlier', 'earlier', start, [Math.max(start - PAGE_SIZE, 0), end]),
    items.slice(start, end).map((item, n) => draw(item, n && items[start + n - 1])),
    more('later', 'more', items.length - end, [start, end + PAGE_SIZE]),
  ];
}

function clock({stamp, time}) {
  if (stamp) return stamp.replace('T', ' ');
  if (time < FIRST_DATE) return `${amount(Math.round(time * 10) / 10)} s`;
  return new Date(time * 1000).toLocaleString(undefined, {dateStyle: 'medium', timeStyle: 'medium'});
}
