// Keeps the page up to date, with a first tab for what waits for a person and for speaking to anyone.

const EVERY_MS = 1000;
const SHOWN_MS = 3000;
const NO_INSPECTION = 'This token may not inspect, so only what was said to it and by it is shown.';

const trouble = element('p', {class: 'notice bad', role: 'alert', hidden: true});
const outcome = element('p', {class: 'notice outcome', role: 'status', onclick: () => outcome.replaceChildren()});
const idle = element('p', {class: 'empty muted', hidden: true}, 'Nothing waits for you.');
const [cardList, openingList, recentList, speaking] = ['cards', 'openings', 'recent', 'speaking'].map(id => element('div', {id}));
const inbox = {cards: new Map(), parties: ''};
let data = null, seen = '', signingIn = false, pressed = false, fading, wake = () => {};
// One key for each request until it is answered, so sending it again after a lost answer does nothing twice.
const retryKeys = new Map();

async function ask(path, query = {}, body = null, key = '') {
  const token = sessionStorage.getItem('oat-token'), session = new URLSearchParams(location.search).get('session');
  const headers = {...token && {Authorization: `Bearer ${token}`}, ...body && {'Content-Type': 'application/json', 'Idempotency-Key': key}};
  const response = await fetch(`${path}?${new URLSearchParams({...query, ...session && {session}})}`, {method: body ? 'POST' : 'GET', headers, body});
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), {status: response.status});
  return answer;
}

function warnOf(words) {
  if (trouble.textContent !== words) Object.assign(trouble, {textContent: words, hidden: !words});
}

async function post(path, request, done) {
  const body = JSON.stringify(request);
  if (!retryKeys.has(body)) retryKeys.set(body, crypto.getRandomValues(new Uint32Array(4)).join('-'));
  let failure = null;
  await ask(path, {}, body, retryKeys.get(body)).catch(error => { failure = error; });
  if (!failure || failure.status) retryKeys.delete(body);
  const stale = 'That is no longer open, so nothing was done. Here is what waits now.';
  outcome.textContent = !failure ? done : !failure.status ? 'The service did not answer; press again to retry.'
    : [404, 409].includes(failure.status) && path !== 'speech' ? stale : `Not done: ${failure.message}`;
  outcome.classList.toggle('bad', Boolean(failure));
  clearTimeout(fading);
  if (!failure) fading = setTimeout(() => outcome.replaceChildren(), SHOWN_MS);
  wake();
  return !failure;
}

// A card stays as it is, with what is being typed in it, for as long as its key does.
function showCards(cards) {
  const gone = [...inbox.cards.values()].filter(old => !cards.some(card => card.key === old.key));
  const hadFocus = gone.find(old => old.node.contains(document.activeElement));
  gone.forEach(old => old.node.remove());
  inbox.cards = new Map(cards.map(card => [card.key, inbox.cards.get(card.key) || {...card, node: CARDS[card.kind](card, post)}]));
  const shown = [...inbox.cards.values()];
  // Nothing that is shown already moves, so that no button slides under a finger.
  for (const card of shown.filter(each => !each.node.parentNode)) {
    const list = card.kind === 'opening' ? openingList : cardList;
    list.insertBefore(card.node, card.waiting ? list.querySelector('.card:not(.waiting)') : null);
  }
  if (gone.length) cardList.querySelectorAll('.main').forEach(settling);
  idle.hidden = shown.some(card => card.waiting);
  if (hadFocus || document.activeElement === idle) {
    const next = shown.find(card => card.topic && card.topic === (hadFocus || inbox.answered)?.topic) || shown.find(card => card.waiting);
    (next?.node.querySelector(next.type === 'question' ? 'textarea' : 'h2') || Object.assign(idle, {tabIndex: -1})).focus();
    inbox.answered = hadFocus || inbox.answered;
  }
  const count = shown.filter(card => card.waiting).length;
  document.title = `${count ? `(${count}) ` : ''}${model.title} · oat`;
}

// The box for saying anything to anyone.
function showSpeaking({people, hearers}) {
  const parties = JSON.stringify([people, hearers]);
  if (parties === inbox.parties) return;
  inbox.parties = parties;
  const [old, hadFocus] = [speaking.querySelector('textarea'), speaking.contains(document.activeElement)];
  const choice = (label, names) => {
    const [control, labelled] = field(label, 'select');
    control.append(...names.map(name => new Option(name, name)));
    labelled.hidden = names.length < 2;
    return [control, labelled];
  };
  const others = hearers.filter(name => people.length > 1 || name !== people[0]);
  const [from, fromField] = choice('From', people), [to, toField] = choice('To', others);
  const [words, wordsField] = field('Say anything', 'textarea', {rows: 1});
  const send = async () => {
    const utterance = words.value.trim();
    if (utterance && await post('speech', {sender: from.value, to: to.value, utterance}, 'Sent.')) words.value = '';
  };
  onEnter(words, send);
  words.value = old?.value || '';
  speaking.replaceChildren(...people.length ? [div('card', div('row', fromField, toField, wordsField, action('', 'Send', send)))] : []);
  if (hadFocus) words.focus();
}

function showRecent(messages) {
  const party = name => named(name === 'Self' ? model.title : name);
  redraw(recentList, div('', messages.length > 0 && [
    element('h2', {}, 'Lately'),
    element('ul', {}, messages.map(each => element('li', {},
      span('muted', party(each.sender), ' to ', party(each.to), ': '), element('bdi', {class: 'text'}, each.words)))),
  ]));
}

// A recorded cycle never changes, so only later ones are fetched, unless a range reaches further back.
async function refreshCycles(status) {
  const held = Math.max(1, ...Object.values(status.agents).map(agent => agent.cycles - 1999));
  const first = Math.max(state.first || state.last - 1999, 1);
  const range = (state.first || state.last < Infinity) && first < held && {first, ...state.last < Infinity && {last: state.last}};
  const wanted = JSON.stringify(range || status.agents);
  if (data && wanted === seen) return;
  // Drawing again would lose a click that is under way, or text that is being copied.
  const selecting = getSelection().type === 'Range' && !tabs[state.tab].panel && byId('view').contains(getSelection().anchorNode);
  byId('paused').hidden = !selecting;
  if (data && (pressed || selecting)) return;
  const known = data && !range && !data.ranged ? data.members.map(member => member.length) : [];
  const fresh = {...await ask('inspection', range || {known}), ranged: Boolean(range)};
  known.forEach((_, n) => fresh.members[n].cycles.unshift(...data.members[n].cycles.filter(cycle => cycle.speaks || cycle.number >= fresh.members[n].first)));
  // A reader at the end of the conversation stays at its end as it grows.
  const atEnd = state.tab === 'conversation' && main.scrollHeight - main.scrollTop - main.clientHeight < 4;
  state.reveal = !data && Boolean(state.selected);
  const follows = atEnd && !state.reveal;
  [data, seen] = [fresh, wanted];
  update(data);
  if (follows) main.scrollTop = main.scrollHeight;
}

async function explain(key) {
  const [, member, id] = key.match(/^([^/]*)\/(.*)$/s) || [];
  Object.assign(model, {explained: new Map(), pending: key && 'Finding the reasons…'});
  if (!key) return;
  const found = await ask('inspection/why', {member, id}).catch(error => error);
  if (key !== state.selected) return;
  model.pending = found instanceof Error && `The reasons could not be loaded: ${found.message}.`;
  const keep = (node, cycle) => model.explained.set(keyOf(member, node.id), {member: {name: member}, node, cycle});
  found.nodes?.forEach(node => keep(node, null));
  found.cycle?.nodes.forEach(node => keep(node, found.cycle));
  drawDetail();
}

function askForToken() {
  const [token, labelled] = field('Token', 'input', {type: 'password', autocomplete: 'off'});
  const enter = () => {
    sessionStorage.setItem('oat-token', token.value.replace(/[^!-~]/g, ''));
    signingIn = false;
    speaking.replaceChildren();
    if (state.selected) explain(state.selected);
    wake();
  };
  onEnter(token, enter);
  warnOf(sessionStorage.getItem('oat-token') ? 'That token is not known.' : '');
  showCards([]);
  showRecent([]);
  [signingIn, idle.hidden, inbox.parties, model.absent] = [true, true, '', 'Sign in first, on the Waiting tab.'];
  speaking.replaceChildren(div('card', element('h2', {}, 'This service needs a token'), div('row', labelled, action('main', 'Sign in', enter))));
  narrow({tab: 'waiting'});
  token.focus();
}

async function refresh() {
  const status = await ask('status'), mayInspect = status.may.includes('inspect');
  Object.assign(model, {title: status.name, absent: mayInspect ? data ? '' : 'Loading…' : NO_INSPECTION});
  server.explain = mayInspect ? explain : null;
  const known = [...inbox.cards.values()].filter(card => card.kind !== 'message').map(card => card.key).slice(0, 200);
  const waiting = await ask('inspection/waiting', {known});
  showCards(waiting.cards);
  showRecent(waiting.recent);
  showSpeaking(status.may.includes('speak') ? waiting : {people: [], hearers: []});
  const failing = (await ask('outbox')).waiting.filter(message => message.tries > 1);
  const undelivered = failing.length && `${counted(failing.length, 'message')} could not be delivered so far: ${failing[0].cause}`;
  warnOf(status.fault || status.refused_edit || undelivered || '');
  if (!data) update({title: status.name, members: [], commitments: []});
  model.absent = mayInspect ? '' : NO_INSPECTION;
  if (mayInspect) await refreshCycles(status);
  byId('tab-waiting').lastChild.textContent = tabs.waiting.count();
}

async function keepLive() {
  for (;;) {
    let woken = false;
    wake = () => { woken = true; };
    try {
      if (!signingIn && !document.hidden) await refresh();
    } catch (error) {
      data = null;
      if (error.status === 401) askForToken();
      else warnOf(error.status ? error.message : 'The service cannot be reached; trying again.');
    }
    if (!woken) await new Promise(resolve => setTimeout(wake = resolve, EVERY_MS));
  }
}

tabs = {
  waiting: {
    panel: element('div', {id: 'waiting'}, outcome, idle, cardList, openingList, speaking, recentList),
    items: () => null,
    count: () => [...inbox.cards.values()].filter(card => card.waiting).length,
  },
  ...tabs,
};
Object.assign(server, {explain, range: () => wake()});
main.prepend(trouble);
for (const type of ['pointerdown', 'pointerup', 'pointercancel', 'contextmenu']) addEventListener(type, () => { pressed = type === 'pointerdown'; });
document.addEventListener('visibilitychange', () => wake());
start(addressed() ? 'conversation' : 'waiting');
keepLive();
