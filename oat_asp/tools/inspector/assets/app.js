// The tabs and controls, and what a server's script may use: window.oatInspector.

const byId = id => document.getElementById(id);
const TABS = {
  conversation: {items: conversationEvents, draw: drawConversation, count: events => events.filter(event => event.node.speech).length},
  timeline: {items: () => turnsInView().filter(cycleMatches), draw: drawTimeline, count: turns => turns.length},
  scores: {items: () => [], draw: drawScores, count: () => null},
  commitments: {items: commitmentsInView, draw: drawCommitments, count: commitments => commitments.length},
};

function drawView() {
  const main = document.querySelector('main'), {scrollTop, scrollLeft} = main;
  const focused = byId('tabs').contains(document.activeElement);
  const items = Object.fromEntries(Object.entries(TABS).map(([name, tab]) => [name, tab.items()]));
  byId('tabs').replaceChildren(...Object.entries(TABS).map(([name, tab]) => {
    const count = tab.count(items[name]);
    return element('button', {type: 'button', role: 'tab', id: `tab-${name}`, 'aria-selected': String(name === state.tab), onclick: () => narrow({tab: name})},
      name, count !== null && span('count', amount(count)));
  }));
  if (focused) byId(`tab-${state.tab}`).focus();
  byId('view').replaceChildren(div('', TABS[state.tab].draw(items[state.tab])));
  main.scrollTo(scrollLeft, scrollTop);
}

function narrow(change) {
  Object.assign(state, change, {shown: PAGE_SIZE});
  document.querySelector('main').scrollTo(0, 0);
  drawView();
  drawDetail();
}

// The address holds the selection, so Back retraces a walk along a chain and a link can be shared.
function select(key) {
  location.hash = encodeURIComponent(key).replace('%2F', '/');
  showSelection(key);
}

function showSelection(key) {
  if (key === state.selected) return;
  state.selected = key;
  for (const button of byId('view').querySelectorAll('[data-key]')) button.setAttribute('aria-pressed', String(button.dataset.key === key));
  drawDetail();
  byId('detail').scrollTo(0, 0);
}

function addressed() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return '';
  }
}

function drawHeader() {
  const shown = model.members.filter(member => member.cycles.length);
  const first = Math.min(...shown.map(member => member.cycles[0].number));
  const last = Math.max(...shown.map(member => member.cycles.at(-1).number));
  const length = Math.max(0, ...model.members.map(member => member.length));
  const extent = !shown.length || (first === 1 && last === length) ? counted(length, 'cycle') : `cycles ${amount(first)} to ${amount(last)} of ${amount(length)}`;
  byId('title').textContent = model.title || 'oat inspector';
  byId('summary').textContent = model.members.length > 1 ? `${counted(model.members.length, 'agent')}, ${extent}` : extent;
  [byId('first').placeholder, byId('last').placeholder] = shown.length ? [first, last] : ['', ''];
  if (byId('member').length !== model.members.length + 1) {
    byId('member').replaceChildren(new Option('everyone', ''), ...model.members.map(member => new Option(member.name, member.name)));
  }
  byId('member').hidden = model.members.length < 2;
}

// New data leaves the reader where they were: the focus, and the unfolded rules of an unchanged account.
function update(data) {
  const detail = byId('detail'), {scrollTop, textContent} = detail, before = [...detail.childNodes];
  const focused = document.activeElement;
  load(data);
  drawHeader();
  drawView();
  drawDetail();
  if (detail.textContent === textContent) detail.replaceChildren(...before);
  detail.scrollTo(0, scrollTop);
  const again = focused.isConnected ? focused : [...byId('view').querySelectorAll('[data-key]')].find(each => each.dataset.key === focused.dataset.key);
  again?.focus({preventScroll: true});
}

function start() {
  const data = JSON.parse(byId('data').textContent);
  load(data);
  const events = conversationEvents();
  const said = events.filter(event => event.node.speech && event.node.kind === 'action');
  const opening = said.find(event => event.cycle.traced) || said[0] || events[0];
  state.selected = addressed() || (opening && keyOf(opening.member.name, opening.node.id));
  state.tab = events.some(event => event.node.speech) || !turnsInView().length ? 'conversation' : 'timeline';
  state.shown = PAGE_SIZE;
  update(data);
  byId('search').oninput = event => narrow({words: event.target.value.toLowerCase().split(/\s+/).filter(Boolean)});
  byId('member').onchange = event => narrow({member: event.target.value});
  byId('first').oninput = event => narrow({first: Number(event.target.value)});
  byId('last').oninput = event => narrow({last: Number(event.target.value) || Infinity});
  addEventListener('hashchange', () => showSelection(addressed()));
  addEventListener('keydown', event => {
    if (event.key !== '/' || event.target.matches('input, textarea, select')) return;
    event.preventDefault();
    byId('search').focus();
  });
}

start();
window.oatInspector = {update, element, panel: byId('panel')};
