// One row a cycle and one column a phase. Stretches in which nothing was thought or done are folded.

const PHASES = ['observe', 'orient', 'decide', 'act'];
const CHIPS = 6;

function isQuiet({cycle}) {
  const stirs = node => node.kind === 'derived' || node.speech || isDeed(node);
  return !cycle.blocked && !cycle.vetoes.length && !cycle.nodes.some(stirs);
}

function timelineRows(turns) {
  const rows = [];
  let stretch = null;
  for (const turn of turns) {
    if (state.words.length || !isQuiet(turn) || (state.reveal && holdsSelection(turn))) {
      rows.push([turn]);
      stretch = null;
    } else if (stretch) stretch.push(turn);
    else rows.push(stretch = [turn]);
  }
  return rows.flatMap(row => row.length < 3 || state.unfolded.has(turnKey(row[0])) ? row.map(turn => [turn]) : [row]);
}

const holdsSelection = ({member, cycle}) => cycle.nodes.some(node => keyOf(member.name, node.id) === state.selected);
const turnKey = ({member, cycle}) => keyOf(member.name, cycle.number);

function unfolder(key, className, words) {
  return button(className, () => { state.unfolded.add(key); drawView(); }, words);
}

function drawPhase(turn, phase) {
  const {member, cycle} = turn, key = `${turnKey(turn)}/${phase}`;
  const nodes = cycle.nodes.filter(node => node.phase === phase && node.kind !== 'decision');
  const whole = nodes.length <= CHIPS + 1 || state.unfolded.has(key);
  const shown = nodes.filter((node, n) => whole || n < CHIPS || (state.words.length && matches(() => searchable(node, cycle))));
  const taken = cycle.nodes.filter(node => node.kind === 'action').length;
  const options = nodes.filter(node => node.kind === 'option');
  const chip = node => opener(`chip ${phase}${options.indexOf(node) >= taken || node.type === 'silence' ? ' faint' : ''}`, member, node.id,
    node.worth && span('worth', amount(Number(node.worth))), span('clamped', gist(node)));
  return div('phase',
    shown.map(chip),
    shown.length < nodes.length && unfolder(key, 'link', `${amount(nodes.length - shown.length)} more`),
    phase === 'decide' && cycle.vetoes.slice(0, CHIPS).map(veto =>
      opener('chip vetoed', member, decisionOf(cycle).id, span('clamped', marked(`${veto.critic} vetoes ${veto.action}`)))),
    phase === 'act' && cycle.blocked && span('badge bad', 'blocked'));
}

function drawTurn(row) {
  const [{member, cycle}] = row;
  if (row.length > 1) {
    return unfolder(turnKey(row[0]), 'stretch', `${amount(row.length)} quiet cycles, from ${clock(cycle)} to ${clock(row.at(-1).cycle)}`);
  }
  return div('turn',
    opener('cycle', member, decisionOf(cycle).id,
      element('b', {}, model.members.length > 1 ? `${member.name} ` : '', String(cycle.number)),
      span('muted', clock(cycle)), span('muted', `score ${amount(cycle.score)}`)),
    PHASES.map(phase => drawPhase(row[0], phase)));
}

function drawTimeline(turns) {
  if (!turns.length) return nothing('There are no cycles in this range.');
  return div('timeline', div('turn heads', div('', 'cycle'), PHASES.map(phase => div(phase, phase))), paged(timelineRows(turns), drawTurn, row => row.some(holdsSelection)));
}
