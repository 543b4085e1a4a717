// The conversation as a sequence diagram, with each member's deeds as notes on its lifeline.

const LANE_WIDTH = 130;
const MOST_LANES = 40;

// Speech between members shows once, as its speaker's. A run of like deeds shows as its first.
function conversationEvents() {
  const events = [], running = new Map();
  for (const {member, cycle} of turnsInView()) {
    for (const node of cycle.nodes) {
      if (!(node.speech || isDeed(node)) || !matches(() => searchable(node, cycle))) continue;
      if (!state.member && senderOf(node)?.cycle) continue;
      const run = running.get(member);
      if (!node.speech && run?.node.type === node.type && !state.words.length) {
        run.repeats += 1;
        continue;
      }
      events.push({member, cycle, node, repeats: 0});
      running.set(member, node.speech ? null : events.at(-1));
    }
  }
  // A person's words are timed by when they were heard, which is before the hearer spoke.
  const heardFirst = (one, other) => (other.node.kind === 'percept') - (one.node.kind === 'percept');
  return model.members.length > 1 ? events.sort((one, other) => one.cycle.time - other.cycle.time || heardFirst(one, other)) : events;
}

const partiesOf = ({member, node}) => node.speech ? [node.speech.from, node.speech.to] : [member.name, member.name];

function drawConversation(events) {
  if (!events.length) return nothing('Nothing was said or done in these cycles.');
  const lanes = [...new Set(events.flatMap(partiesOf))].slice(0, MOST_LANES);
  const percent = count => `${100 * count / lanes.length}%`;
  const isAgent = name => model.members.some(member => member.name === name);

  function drawEvent(event, previous) {
    const {member, cycle, node} = event;
    const [from, to] = partiesOf(event).map(name => Math.max(lanes.indexOf(name), 0));
    const shape = !node.speech ? 'deed' : from === to ? 'message inner' : `message ${from < to ? 'right' : 'left'}`;
    const arrow = opener(shape, member, node.id,
      span('who', element('bdi', {}, partiesOf(event)[0]), node.speech && [' to ', element('bdi', {}, node.speech.to)], ' '),
      node.speech?.force && span('force', marked(node.speech.force)),
      node.text !== node.speech?.force && element('bdi', {class: 'words'}, marked(node.text)),
      event.repeats > 0 && span('muted', ` +${amount(event.repeats)}`));
    if (event.repeats) arrow.title = `and ${amount(event.repeats)} more of this type`;
    const style = from === to
      ? {marginLeft: percent(from), width: percent(1)}
      : {marginLeft: percent(Math.min(from, to) + 0.5), width: percent(Math.abs(from - to))};
    const when = previous && clock(previous.cycle) === clock(cycle) ? '' : clock(cycle);
    return div('event', div('when muted', when), div('lanes', element('div', {class: 'slot', style}, arrow)));
  }

  return element('div', {class: 'sequence', style: {minWidth: `calc(var(--lanes) * ${90 + LANE_WIDTH * lanes.length}px)`}},
    div('lifelines', lanes.map(() => element('i'))),
    div('parties', lanes.map(name => div('', element('bdi', {class: isAgent(name) ? 'party agent' : 'party'}, name)))),
    paged(events, drawEvent, ({member, node}) => keyOf(member.name, node.id) === state.selected));
}
