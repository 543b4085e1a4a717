// Each member's score over its cycles: the total, and its parts by entity and horizon.

const CHART = {height: 190, left: 62, right: 16, top: 12, bottom: 24};
const MOST_SERIES = 6;

// Round values that span a range in about four steps.
function ticks(low, high, least) {
  const rough = Math.max((high - low) / 4, least), unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find(times => times * unit >= rough);
  const first = Math.floor(low / step);
  return Array.from({length: Math.max(Math.ceil(high / step) - first, 1) + 1}, (_, n) => (first + n) * step);
}

function drawChart(member, cycles, series, dots) {
  const {height, left, right, top, bottom} = CHART, width = Math.max(byId('view').clientWidth - 62, 240);
  const values = series.flatMap(each => each.values);
  const high = values.reduce((a, b) => Math.max(a, b), 0), low = values.reduce((a, b) => Math.min(a, b), 0);
  const levels = ticks(low, high, high > low ? 0.01 : 1), first = cycles[0].number, last = cycles.at(-1).number;
  const pitch = (width - left - right) / cycles.length;
  const x = number => left + (Math.max(cycles.findIndex(cycle => cycle.number >= number), 0) + 0.5) * pitch;
  const y = value => top + (levels.at(-1) - value) / (levels.at(-1) - levels[0]) * (height - top - bottom);
  const stairs = each => `M${left},${y(each.values[0])}` + each.values.map(value => `V${y(value).toFixed(1)}h${pitch}`).join('');
  const cursor = element('line', {class: 'cursor', y1: top, y2: height - bottom, visibility: 'hidden'});
  const heading = span('muted', ''), readings = series.map(() => element('b'));

  function pointed(event) {
    const box = event.currentTarget.getBoundingClientRect();
    const n = Math.floor(((event.clientX - box.left) * width / box.width - left) / pitch);
    return Math.min(Math.max(n, 0), cycles.length - 1);
  }
  function read(event) {
    const n = pointed(event);
    for (const end of ['x1', 'x2']) cursor.setAttribute(end, x(cycles[n].number));
    cursor.setAttribute('visibility', 'visible');
    heading.textContent = `cycle ${cycles[n].number}, ${clock(cycles[n])}`;
    readings.forEach((reading, k) => { reading.textContent = ` ${amount(series[k].values[n])}`; });
  }
  function choose(event) {
    const number = Number(event.target.dataset.cycle) || cycles[pointed(event)].number;
    select(keyOf(member.name, decisionOf(cycles.find(cycle => cycle.number === number)).id));
  }

  return element('figure', {},
    element('figcaption', {},
      series.map((each, k) => span('key', element('i', {class: each.colour}), element('bdi', {}, each.name), readings[k])),
      dots.length > 0 && span('key', element('i', {class: 'dot'}), state.words.length ? 'matches' : 'speaks'), heading),
    element('svg', {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `Scores of ${member.name}`, onmousemove: read, onclick: choose},
      levels.map(level => [
        element('line', {class: level ? 'grid' : 'grid zero', x1: left, x2: width - right, y1: y(level), y2: y(level)}),
        element('text', {x: left - 8, y: y(level) + 4, 'text-anchor': 'end'}, amount(level))]),
      ticks(first, last, Math.max((last - first) * 60 / width, 1)).filter(number => number >= first && number <= last)
        .map(number => element('text', {x: x(number), y: height - 6, 'text-anchor': 'middle'}, amount(number))),
      series.map(each => element('path', {class: each.colour, d: stairs(each)})), cursor,
      dots.map(cycle => element('circle', {class: 'dot', cx: x(cycle.number), cy: y(cycle.score), r: 4, 'data-cycle': cycle.number}))));
}

// The cells that weigh most, and the rest as one.
function stakeSeries(cycles) {
  const weights = new Map();
  for (const cycle of cycles) for (const [cell, points] of cycle.stakes) weights.set(cell, (weights.get(cell) || 0) + Math.abs(points));
  const cells = [...weights.keys()].sort((one, other) => weights.get(other) - weights.get(one));
  const named = cells.length > MOST_SERIES ? cells.slice(0, MOST_SERIES - 1) : cells;
  const sums = counts => cycles.map(cycle => cycle.stakes.reduce((sum, [cell, points]) => sum + (counts(cell) ? points : 0), 0));
  const series = named.map(name => ({name, values: sums(cell => cell === name)}));
  if (named.length < cells.length) series.push({name: 'the rest', values: sums(cell => !named.includes(cell))});
  return series.map((each, n) => ({...each, colour: `series${n + 1}`}));
}

function drawScores() {
  const cards = membersInView().map(member => {
    const cycles = cyclesInView(member).filter(cycle => cycle.number >= member.first);
    if (!cycles.length) return null;
    const speaks = cycle => cycle.nodes.some(node => node.speech && node.kind === 'action');
    const dots = cycles.filter(cycle => state.words.length ? cycleMatches({member, cycle}) : speaks(cycle));
    const parts = stakeSeries(cycles);
    return div('card',
      element('h2', {}, member.name, span('muted', ' score of the chosen bundle, by cycle')),
      drawChart(member, cycles, [{name: 'score', colour: 'series0', values: cycles.map(cycle => cycle.score)}], dots),
      parts.length > 1 && drawChart(member, cycles, parts, []));
  });
  return cards.some(Boolean) ? cards : nothing('There are no cycles in this range.');
}
