// The data with its indexes, and what the reader has chosen to see.

const state = {tab: null, words: [], member: '', first: 0, last: Infinity, selected: null, shown: 0, unfolded: new Set()};
const model = {members: [], places: new Map(), speakers: new Map(), commitments: []};

const keyOf = (name, id) => `${name}/${id}`;
const isDeed = node => node.kind === 'action' && !node.speech && node.type !== 'silence';
const decisionOf = cycle => cycle.nodes.find(node => node.kind === 'decision');
const searchable = node => [node.id, node.text, node.rule?.place, node.speech?.from, node.speech?.to, node.speech?.force].join(' ');

function load(data) {
  Object.assign(model, data, {places: new Map(), speakers: new Map()});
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
  return matches(() => [member.name, clock(cycle), cycle.blocked ? 'blocked' : '', ...cycle.nodes.map(searchable), ...vetoes()].join(' '));
}
