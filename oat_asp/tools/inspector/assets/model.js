// The data with its indexes, and what the reader has chosen to see.

const state = {tab: null, words: [], member: '', first: 0, last: Infinity, selected: null, window: null, reveal: false, unfolded: new Set()};
const model = {members: [], places: new Map(), speakers: new Map(), commitments: [], explained: new Map()};
// A live page can ask its server for a `range` of cycles, and to `explain` a proposition.
const server = {range: null, explain: null};

const keyOf = (name, id) => `${name}/${id}`;
const isDeed = node => node.kind === 'action' && !node.speech && node.type !== 'silence';
const decisionOf = cycle => cycle.nodes.find(node => node.kind === 'decision');
const scoreWords = choice => choice?.rows.map(row => `${row.text} ${row.rule?.place || ''}`) || [];

// What a search looks at: a proposition's words and, for an action, its account and its scores.
function searchable(node, cycle) {
  const reasons = node.kind === 'action' ? [...(node.account || []).map(each => each.text), ...scoreWords(node.choice || cycle.choice)] : [];
  return [node.id, node.text, node.rule?.place, node.speech?.from, node.speech?.to, node.speech?.force, ...reasons].join(' ');
}

function load(data) {
  Object.assign(model, data, {places: new Map(), speakers: new Map()});
  model.length = Math.max(0, ...data.members.map(member => member.length));
  for (const member of data.members) {
    const add = (node, cycle) => {
      const place = {member, node, cycle};
      model.places.set(keyOf(member.name, node.id), place);
      if (node.speech && node.kind === 'action') model.speakers.set(node.speech.message, place);
    };
    for (const node of member.outside) add(node, null);
    for (const cycle of member.cycles) for (const node of cycle.nodes) add(node, cycle);
  }
}

// The member, proposition and cycle of a key. What the server has explained for the selection comes first.
function placeOf(key) {
  return model.explained.get(key) || model.places.get(key);
}

// For speech that a member heard from another, the action that said it.
function senderOf(node) {
  return node.kind === 'percept' && node.speech ? model.speakers.get(node.speech.message) : undefined;
}

function matches(describe) {
  if (!state.words.length) return true;
  const text = describe().toLowerCase();
  return state.words.every(word => text.includes(word));
}

const membersInView = () => model.members.filter(member => !state.member || member.name === state.member);
const cyclesInView = member => member.cycles.filter(cycle => cycle.number >= state.first && cycle.number <= state.last);

// Each cycle in view with its member, in the order of time.
function turnsInView() {
  const turns = membersInView().flatMap(member => cyclesInView(member).map(cycle => ({member, cycle})));
  return model.members.length > 1 ? turns.sort((one, other) => one.cycle.time - other.cycle.time) : turns;
}

function cycleMatches({member, cycle}) {
  const vetoes = () => cycle.vetoes.map(veto => `${veto.critic} ${veto.action}`);
  return matches(() => [member.name, clock(cycle), cycle.blocked ? 'blocked' : '', ...cycle.nodes.map(node => searchable(node, cycle)), ...vetoes()].join(' '));
}
