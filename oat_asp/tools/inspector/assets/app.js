// The tabs, the controls and the selection.

let tabs = {
  conversation: {items: conversationEvents, draw: drawConversation, count: events => events.filter(event => event.node.speech).length},
  timeline: {items: () => turnsInView().filter(cycleMatches), draw: drawTimeline, count: turns => turns.length},
  scores: {items: () => [], draw: drawScores, count: () => null},
  commitments: {items: commitmentsInView, draw: drawCommitments, count: commitments => commitments.length},
};
const main = document.querySelector('main');
const isNarrow = () => matchMedia('(max-width: 800px)').matches;
const selectedButton = () => byId('view').querySelector('[aria-pressed=true]');
// What had the focus when the side panel opened over the page, and the last markup of each redrawn part.
let opened = null;
const drawn = new WeakMap();

// Content that has not changed is left alone, with its selection and what was unfolded. The focus stays.
function redraw(parent, content) {
  const markup = content.outerHTML, focused = parent.contains(document.activeElement) && document.activeElement;
  if (parent.firstChild === content || drawn.get(parent) === markup) return;
  drawn.set(parent, markup);
  parent.replaceChildren(content);
  const same = each => focused.dataset.key ? each.dataset.key === focused.dataset.key : each.className === focused.className;
  if (focused && !focused.isConnected) ([...parent.querySelectorAll(focused.tagName)].find(same) || parent).focus({preventScroll: true});
}

function drawTabs() {
  const names = Object.keys(tabs);
  const open = name => { state.reveal = true; narrow({tab: name}); };
  byId('tabs').append(...names.map(name => element('button', {type: 'button', role: 'tab', id: `tab-${name}`, onclick: () => open(name)}, name, span('count'))));
  byId('tabs').onkeydown = event => {
    const step = {ArrowRight: 1, ArrowLeft: -1}[event.key];
    if (!step) return;
    open(names.at((names.indexOf(state.tab) + step) % names.length));
    byId(`tab-${state.tab}`).focus();
  };
}

function drawView() {
  const {scrollTop, scrollLeft} = main;
  for (const [name, tab] of Object.entries(tabs)) {
    const items = tab.items(), count = tab.count(items), control = byId(`tab-${name}`);
    control.setAttribute('aria-selected', String(name === state.tab));
    control.tabIndex = name === state.tab ? 0 : -1;
    control.lastChild.textContent = count === null ? '' : amount(count);
    if (name === state.tab) redraw(byId('view'), tab.panel || div('', tab.draw(items)));
  }
  byId('view').setAttribute('aria-labelledby', `tab-${state.tab}`);
  document.body.dataset.tab = state.tab;
  main.scrollTo(scrollLeft, scrollTop);
  if (state.reveal) selectedButton()?.scrollIntoView({block: 'center', inline: 'center'});
  state.reveal = false;
}

function narrow(change) {
  Object.assign(state, change, {window: null});
  main.scrollTo(0, 0);
  drawView();
  drawDetail();
  if (server.range && state.tab === 'conversation' && !selectedButton()) main.scrollTop = main.scrollHeight;
}

// A search needs a view that it can narrow.
function filter(change) {
  state.reveal = true;
  narrow({tab: tabs[state.tab].panel ? 'conversation' : state.tab, ...change});
  if ('first' in change || 'last' in change) server.range?.();
}

// The address holds the selection, so Back retraces a walk along a chain and a link can be shared.
function select(key) {
  if (!byId('detail').contains(document.activeElement)) opened = document.activeElement;
  location.hash = encodeURIComponent(key).replace('%2F', '/');
  showSelection(key);
  if (isNarrow()) byId('detail').querySelector('h2').focus();
}

function showSelection(key) {
  document.body.classList.toggle('asking', Boolean(key));
  coverIfNarrow();
  if (key === state.selected) return;
  Object.assign(state, {selected: key, reveal: !byId('view').contains(document.activeElement) || !document.activeElement.dataset.key});
  server.explain?.(key);
  drawView();
  drawDetail();
  byId('detail').scrollTo(0, 0);
}

// On a narrow screen the side panel covers the page, which then takes no focus.
function coverIfNarrow() {
  for (const part of document.querySelectorAll('header, nav, main')) part.inert = isNarrow() && document.body.classList.contains('asking');
}

function closeDetail() {
  const key = state.selected;
  history.pushState(null, '', location.pathname + location.search);
  showSelection('');
  const again = [...byId('view').querySelectorAll('[data-key]')].find(each => each.dataset.key === key);
  (opened?.isConnected ? opened : again || byId('view')).focus();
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
  const first = Math.min(...shown.map(member => member.first));
  const last = Math.max(...shown.map(member => member.cycles.at(-1).number));
  const extent = !shown.length || (first === 1 && last === model.length) ? counted(model.length, 'cycle') : `cycles ${amount(first)} to ${amount(last)} of ${amount(model.length)}`;
  byId('title').textContent = model.title || 'oat inspector';
  byId('summary').textContent = !model.members.length ? '' : model.members.length > 1 ? `${counted(model.members.length, 'agent')}, ${extent}` : extent;
  [byId('first').placeholder, byId('last').placeholder] = shown.length ? [first, last] : ['', ''];
  if (byId('member').length !== model.members.length + 1) {
    byId('member').replaceChildren(new Option('everyone', ''), ...model.members.map(member => new Option(member.name, member.name)));
  }
  byId('member').hidden = model.members.length < 2;
}

function update(data) {
  load(data);
  drawHeader();
  drawView();
  drawDetail();
}

// The page opens on `tab`, or else on the conversation with the account of the first utterance beside it.
function start(tab) {
  const data = JSON.parse(byId('data').textContent);
  load(data);
  const events = conversationEvents();
  const said = events.filter(event => event.node.speech && event.node.kind === 'action');
  const opening = !isNarrow() && (said.find(event => event.cycle.traced) || said[0] || events[0]);
  const linked = model.places.get(addressed())?.node;
  const isTalk = linked ? linked.speech || isDeed(linked) : events.some(event => event.node.speech) || !turnsInView().length;
  state.tab = tab || (isTalk ? 'conversation' : 'timeline');
  drawTabs();
  update(data);
  showSelection(addressed() || (opening ? keyOf(opening.member.name, opening.node.id) : ''));
  byId('search').oninput = event => filter({words: event.target.value.toLowerCase().split(/\s+/).filter(Boolean)});
  byId('member').onchange = event => filter({member: event.target.value});
  byId('first').oninput = event => filter({first: Math.max(Math.floor(event.target.value), 0)});
  byId('last').oninput = event => filter({last: Math.max(Math.floor(event.target.value), 0) || Infinity});
  byId('filter').onclick = () => {
    byId('filter').setAttribute('aria-expanded', String(byId('controls').classList.toggle('shown')));
    byId('search').focus();
  };
  addEventListener('hashchange', () => showSelection(addressed()));
  addEventListener('resize', () => { coverIfNarrow(); drawView(); });
  addEventListener('keydown', event => {
    if (event.key === 'Escape' && state.selected) closeDetail();
    if (event.key !== '/' || event.target.matches('input, textarea, select')) return;
    event.preventDefault();
    byId('search').focus();
  });
}
