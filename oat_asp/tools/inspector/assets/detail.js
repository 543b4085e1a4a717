// The side panel: the chain behind a proposition, then the scores and vetoes of its cycle.

const CHAIN_DEPTH = 10;
const CHAIN_LIMIT = 60;
const KINDS = {percept: 'perceived', inner: 'sensed', derived: 'derived', option: 'option', decision: 'decided', action: 'did'};

// Breadth first, and stated grounds before what rules merely read, so each step opens once and near the root.
function chainOf(member, node) {
  const root = {node, depth: 0, children: [], folded: 0};
  const opened = new Set([node.id]);
  const stated = [], implied = [];
  const open = step => step.node.links.forEach(link => (link[2] ? stated : implied).push([step, ...link]));
  open(root);
  for (let size = 1; stated.length || implied.length;) {
    const [parent, via, id, isStated] = (stated.length ? stated : implied).shift();
    const again = opened.has(id), place = model.places.get(keyOf(member.name, id));
    if (again && !isStated && via !== 'answers') continue;
    if (!place || size >= CHAIN_LIMIT || parent.depth >= CHAIN_DEPTH) {
      parent.folded += place ? 1 : 0;
      parent.missing ||= !place && id.includes('.');
      continue;
    }
    const step = {node: place.node, via, again, depth: parent.depth + 1, children: [], folded: 0};
    parent.children.push(step);
    opened.add(id);
    size += 1;
    if (!again) open(step);
  }
  return root;
}

function gist(node) {
  if (!node.speech) return marked(node.text);
  const {from, to, force} = node.speech;
  return [span('muted', element('bdi', {}, from), ' → ', element('bdi', {}, to), force && ` (${force})`, ' '), element('q', {}, marked(node.text))];
}

function ruleOf(rule) {
  return rule && element('details', {class: 'rule'},
    element('summary', {}, span('place', rule.place), ' ', span('code', rule.text)));
}

function drawStep(member, step) {
  const {node} = step, sender = !step.again && senderOf(node);
  const verb = node.speech ? (node.kind === 'action' ? 'said' : 'heard') : KINDS[node.kind];
  const below = [
    step.children.map(child => drawStep(member, child)),
    step.folded > 0 && element('li', {}, opener('link', member, node.id, `${counted(step.folded, 'more link')} from ${node.id}`)),
    step.missing && element('li', {class: 'muted'}, 'The chain goes on outside this page.'),
    sender && element('li', {}, opener('link', sender.member, sender.node.id, `Why ${sender.member.name} said it`)),
  ].flat().filter(Boolean);
  return element('li', {class: step.again ? 'again' : null},
    opener(`step ${node.phase}`, member, node.id,
      span('label', step.via && span('via', step.via, ' '), span('id', node.id), step.again ? ` ${node.type}, opened elsewhere` : ` ${verb} in cycle ${node.cycle}`),
      !step.again && span(step.depth ? 'gist clamped' : 'gist', gist(node))),
    !step.again && ruleOf(node.rule),
    below.length > 0 && element('ul', {}, below));
}

function drawChoice(choice) {
  const scores = choice.columns.map(column => column.score);
  const low = Math.min(0, ...scores), width = Math.max(0, ...scores) - low || 1;
  const percent = value => `${100 * value / width}%`;
  const bars = choice.columns.map((column, n) => div('rival',
    span('name', column.name, column.vetoed && ' (vetoed)'),
    div('track', element('i', {class: n ? 'bar' : 'bar chosen', style: {left: percent(Math.min(column.score, 0) - low), width: percent(Math.abs(column.score))}})),
    span('number', amount(column.score)),
    column.name !== 'silence' && element('span', {class: 'what code muted', title: column.text}, column.short)));
  const rows = choice.rows.map(row => element('tr', {class: row.part ? 'part' : null},
    element('td', {}, row.text, row.rule && [' ', element('span', {class: 'place', title: row.rule.text}, row.rule.place)]),
    row.points.map(points => element('td', {class: 'number'}, points === null ? '' : amount(points)))));
  const heads = choice.columns.map(column => element('th', {class: 'number'}, column.name));
  return [bars, rows.length > 0 && element('table', {class: 'sheet'}, element('tr', {}, element('th'), heads), rows)];
}

function drawVetoes(cycle) {
  return cycle.vetoes.length > 0 && [
    element('h2', {}, 'Vetoes'),
    cycle.vetoes.map(veto => div('veto', span('badge bad', veto.critic), ' rejects ', span('code', veto.action),
      ruleOf(veto.rule) || div('muted', veto.cause))),
    cycle.moreVetoes > 0 && div('muted', `and ${amount(cycle.moreVetoes)} more`),
  ];
}

function drawDetail() {
  const aside = document.getElementById('detail'), place = model.places.get(state.selected);
  if (!place) return aside.replaceChildren(element('p', {class: 'empty muted'}, 'Click an utterance, an action or a percept to see why.'));
  const {member, node, cycle} = place;
  const choice = node.choice || cycle?.nodes.find(each => each.choice)?.choice || cycle?.choice;
  const command = `oat why STORE ${node.id}${model.members.length > 1 ? ` --member ${member.name}` : ''}`;
  const untraced = !cycle?.traced && !['percept', 'inner'].includes(node.kind) && node.links.length > 0;
  aside.replaceChildren(div('',
    element('h2', {}, 'Why', span('muted', ` ${member.name}, cycle ${node.cycle}`, cycle && ` · ${clock(cycle)}`)),
    element('ul', {class: 'chain'}, drawStep(member, chainOf(member, node))),
    untraced && element('p', {class: 'muted'}, 'For the rules and rivals of this cycle, run ', span('code', command)),
    cycle?.blocked && element('p', {}, span('badge bad', 'blocked'), ' The critics rejected every bundle, so nothing was done.'),
    cycle?.optimal === false && element('p', {}, span('badge warn', 'not proved best'), ' The search ran out of time.'),
    choice && [element('h2', {}, 'Scores'), drawChoice(choice)],
    cycle && drawVetoes(cycle)));
}
