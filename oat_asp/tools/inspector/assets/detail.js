// The side panel: the account of a proposition, then its chain, and the scores and vetoes of its cycle.

const OPEN_DEPTH = 2;
const KINDS = {percept: 'perceived', inner: 'sensed', derived: 'derived', option: 'option', decision: 'decided', action: 'did'};

function gist(node) {
  if (!node.speech) return marked(node.text);
  const {from, to, force} = node.speech;
  return [span('muted', element('bdi', {}, from), ' → ', element('bdi', {}, to), force && ` (${force})`, ' '), element('q', {}, marked(node.text))];
}

function ruleOf(rule) {
  return rule && element('details', {class: 'rule'},
    element('summary', {}, span('place', rule.place), ' ', span(rule.text === rule.code ? 'code' : 'sentence', rule.text)),
    rule.text !== rule.code && element('pre', {}, rule.code));
}

// A step with what it rests on. `opened` holds the ids that are shown already, and deep steps open on request.
function drawStep(member, node, via, depth, opened) {
  const sender = senderOf(node), verb = node.speech ? (node.kind === 'action' ? 'said' : 'heard') : KINDS[node.kind];
  const links = node.links.filter(([, id]) => !opened.has(id) && opened.add(id));
  const below = () => element('ul', {}, links.map(([role, id]) => {
    const place = placeOf(keyOf(member.name, id));
    return place ? drawStep(member, place.node, role, depth + 1, opened) : element('li', {}, opener('link', member, id, `Go on to ${id}`));
  }));
  const unfold = event => event.target.children.length > 1 || event.target.append(below());
  return element('li', {},
    opener(`step ${node.phase}`, member, node.id,
      span('label', via && span('via', via, ' '), span('id', node.id), ` ${verb} in cycle ${node.cycle}`),
      span(depth ? 'gist clamped' : 'gist', gist(node))),
    ruleOf(node.rule),
    sender && opener('link', sender.member, sender.node.id, `Why ${sender.member.name} said it`),
    links.length > 0 && (depth < OPEN_DEPTH ? below() : element('details', {ontoggle: unfold}, element('summary', {class: 'link'}, 'What it rested on'))));
}

function drawChoice(choice) {
  const scores = choice.columns.map(column => column.score);
  const low = Math.min(0, ...scores), width = Math.max(0, ...scores) - low || 1;
  const percent = value => `${100 * value / width}%`;
  const bars = choice.columns.map((column, n) => div('rival',
    span('name', column.name, column.vetoed && ' (vetoed)'),
    div('track', element('i', {class: n ? 'bar' : 'bar chosen', style: {left: percent(Math.min(column.score, 0) - low), width: percent(Math.abs(column.score))}})),
    span('number', amount(column.score)),
    column.name !== 'silence' && element('span', {class: 'what code muted', title: column.text}, column.text)));
  const rows = choice.rows.map(row => element('tr', {class: row.part ? 'part' : null},
    element('td', {}, marked(row.text), row.rule && [' ', element('span', {class: 'place', title: row.rule.text}, row.rule.place)]),
    row.points.map(points => element('td', {class: 'number'}, points === null ? '' : amount(points)))));
  const heads = choice.columns.map(column => element('th', {class: 'number'}, column.name));
  return [bars, rows.length > 0 && element('table', {class: 'sheet'}, element('tr', {}, element('th', {}, 'Part'), heads), rows)];
}

function drawVetoes(cycle) {
  return cycle.vetoes.length > 0 && [
    element('h3', {}, 'Vetoes'),
    cycle.vetoes.map(veto => div('veto', span('badge bad', veto.critic), ' rejects ', span('code', veto.action),
      ruleOf(veto.rule) || div('muted', veto.cause))),
    cycle.moreVetoes > 0 && div('muted', `and ${amount(cycle.moreVetoes)} more`),
  ];
}

function drawAccount(account) {
  return div('account', account.map(({kind, text, rule}) => [
    element('p', {'data-kind': kind}, marked(text)),
    kind === 'reason' && rule && element('details', {class: 'source'}, element('summary', {class: 'link'}, `Show ${rule.place}`), element('pre', {}, rule.code)),
  ]));
}

function drawReasons({member, node, cycle}) {
  // A decision, and silence beside a deed, are accounted for by the first thing done.
  const told = node.account ? node : ['decision', 'action'].includes(node.kind) && cycle?.nodes.find(each => each.kind === 'action' && each.account);
  const choice = node.kind !== 'percept' && (told?.choice || cycle?.nodes.find(each => each.choice)?.choice || cycle?.choice);
  const command = `oat why STORE ${node.id}${model.members.length > 1 ? ` --member ${member.name}` : ''}`;
  const untraced = !server.explain && !cycle?.traced && !['percept', 'inner'].includes(node.kind);
  return [
    told && drawAccount(told.account),
    model.pending && element('p', {class: 'muted', role: 'status'}, model.pending),
    untraced && element('p', {class: 'muted'}, 'For the rules and rivals of this cycle, run ', span('code', command)),
    element('h3', {}, 'The chain'),
    element('ul', {class: 'chain'}, drawStep(member, node, '', 0, new Set([node.id]))),
    choice && [element('h3', {}, 'Scores'), drawChoice(choice)],
    cycle && drawVetoes(cycle),
  ];
}

function drawDetail() {
  const place = placeOf(state.selected);
  const missing = model.absent || model.pending || `This page does not hold ${state.selected}. ${ANOTHER_PAGE}`;
  const heading = element('h2', {tabindex: -1}, 'Why', place && span('muted', ` ${place.member.name}, cycle ${place.node.cycle}`, place.cycle && ` · ${clock(place.cycle)}`));
  redraw(byId('detail'), div('',
    div('top', heading, state.selected && button('button close', closeDetail, 'Close')),
    place ? drawReasons(place) : element('p', {class: 'empty muted'}, state.selected ? missing : 'Choose an utterance, an action or a percept to see why.')));
}
