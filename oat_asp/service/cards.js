// The cards of what waits for a person. Each takes `post`, which sends an answer and resolves to whether it was taken.

// A card that has just appeared cannot be approved by a click or a key that was meant for the one before it.
const SETTLING_MS = 700;
const FOLDED_LINES = 400;

const capital = words => words[0].toUpperCase() + words.slice(1).replaceAll('_', ' ');
const named = name => element('bdi', {}, name);
let fields = 0;

function field(label, tag, attributes) {
  const control = element(tag, {id: `field-${++fields}`, ...attributes});
  return [control, div('field', element('label', {for: control.id}, label), control)];
}

// Enter sends, and Shift with Enter starts a new line.
function onEnter(control, send) {
  control.onkeydown = event => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) send();
  };
}

function drawLine(line) {
  const kind = /^(@@|\+\+\+ |--- |diff )/.test(line) ? 'hunk' : {'+': 'added', '-': 'removed'}[line[0]];
  return element({added: 'ins', removed: 'del'}[kind] || 'span', {class: `line ${kind || ''}`}, line || ' ');
}

function drawSections(sections) {
  return sections.map(({title, lines, diff}) => {
    const isShort = lines.length === 1 && !diff;
    const body = some => diff ? element('pre', {class: 'diff'}, some.map(drawLine)) : element('bdi', {class: 'text'}, some.join('\n'));
    const rest = lines.slice(FOLDED_LINES);
    const unfold = event => event.target.children.length > 1 || event.target.append(body(rest));
    return div(isShort ? 'section short' : 'section',
      title && element('h4', {}, named(title)),
      body(lines.slice(0, FOLDED_LINES)),
      rest.length > 0 && element('details', {ontoggle: unfold}, element('summary', {class: 'link warn'}, `${counted(rest.length, 'more line')}: show them`)));
  });
}

function frame(card, badge, heading, ...parts) {
  return element('article', {class: `card for-${card.kind}${card.waiting ? ' waiting' : ''}`},
    div('top',
      element('h2', {tabindex: -1}, badge && [span(`badge ${card.waiting ? 'warn' : ''}`, badge), ' '], heading),
      card.why && server.explain && button('link why', () => select(card.why), 'Why?')),
    card.words && element('blockquote', {}, element('bdi', {class: 'text'}, card.words)),
    parts);
}

function settling(control) {
  control.disabled = true;
  setTimeout(() => { control.disabled = false; }, SETTLING_MS);
  return control;
}

// The second half of a double click is no second answer.
const action = (className, words, act) => button(`button ${className}`, event => event.detail > 1 || act(), words);

function conversationCard(card, post) {
  const worded = card.waiting && !card.gate && card.moves.find(move => ['answer', 'resolve'].includes(move.name) || move.needs_detail);
  const [words, labelled] = field(worded ? 'Your answer' : 'Your comment, if any', 'textarea', {rows: 1});
  const make = move => {
    const detail = words.value.trim();
    if (move.needs_detail && !detail) return words.focus();
    const body = {sender: card.member, id: move.id, ...detail && {detail}};
    return post('moves', body, `${capital(move.name)}: sent to ${card.other}.`);
  };
  // Enter never passes a gate.
  if (worded && !worded.approves) onEnter(words, () => make(worded));
  const main = move => move.approves || move === worded;
  const rank = move => main(move) ? 0 : move.name === 'refine' ? 1 : 2;
  const buttons = card.moves.toSorted((one, other) => rank(one) - rank(other)).map(move => {
    const control = action(main(move) ? 'main' : '', capital(move.name), () => make(move));
    control.title = `Leads to ${move.leads_to.replaceAll('_', ' ')}`;
    return settling(control);
  });
  const badge = card.gate ? `${capital(card.gate)} gate` : card.waiting ? 'Your turn' : capital(card.state);
  const approved = (card.approved || []).filter(each => each.sections.length);
  return frame(card, badge, [named(card.task), span('muted', ' with ', named(card.other))],
    card.changes && [element('h3', {}, 'What changed since the last one'), card.changes.length ? drawSections(card.changes) : element('p', {}, 'Nothing: it is the same.')],
    card.proposal.length > 0 && [element('h3', {}, card.moves.some(move => move.approves) ? 'What you would approve' : 'In full'), div('proposal', drawSections(card.proposal))],
    card.gate && card.deadline !== null && element('p', {class: 'muted'}, `Deadline: ${amount(card.deadline)} seconds`),
    approved.length > 0 && element('details', {}, element('summary', {class: 'link'}, 'What was approved before'),
      approved.map(each => [element('h3', {}, capital(each.gate)), div('proposal', drawSections(each.sections))])),
    div('answers', labelled, div('row', buttons)));
}

function openingCard(card, post) {
  const [task, labelled] = field(['A new task for ', named(card.other)], 'input', {type: 'text', autocomplete: 'off'});
  const open = async move => {
    const words = task.value.trim();
    if (!words) return task.focus();
    // An agent hears the words as it would in a chat. A program gets them as they are.
    const [path, body] = card.hears ? ['speech', {to: card.other, utterance: `${move?.name || ''} ${words}`.trim()}] : ['moves', {id: move.id, task: words}];
    if (await post(path, {sender: card.member, ...body}, `Sent to ${card.other}.`)) task.value = '';
  };
  // With several ways to open, Enter leaves the choice to an agent.
  onEnter(task, () => card.moves.length === 1 ? open(card.moves[0]) : card.hears && open(null));
  return element('article', {class: 'card'},
    div('row', labelled, card.moves.map(move => action('', capital(move.name), () => open(move)))),
    card.tasks.length > 0 && div('row known', span('muted', 'It knows'), card.tasks.map(name => button('button small', () => { task.value = name; task.focus(); }, name))));
}

function messageCard(card, post) {
  const isQuestion = card.type === 'question';
  const [words, labelled] = field(isQuestion ? 'Your answer' : 'Or reply in words', 'textarea', {rows: 1});
  const reply = body => post('speech', {sender: card.member, to: card.other, in_response_to: card.id, ...body}, 'Your answer was sent.');
  const send = async () => {
    if (!words.value.trim()) return words.focus();
    if (await reply({utterance: words.value.trim()})) words.value = '';
  };
  onEnter(words, send);
  const acknowledge = !isQuestion && settling(action('main', 'Acknowledge', () => reply({type: 'acknowledgment', utterance: 'Acknowledged.'})));
  return frame(card, capital(card.type), ['to ', named(card.member), span('muted', card.other !== 'Self' && [' from ', named(card.other)], ` · ${clock(card)}`)],
    div('answers', acknowledge && div('row', acknowledge), div('row', labelled, action(isQuestion ? 'main' : '', 'Reply', send))));
}

function callCard(card, post) {
  const [words, labelled] = field('Your reason, if any', 'textarea', {rows: 1});
  const decide = allow => () => post('approvals/answer', {id: card.key, allow, reason: words.value.trim()}, allow ? 'Allowed.' : 'Declined.');
  const until = new Date(Date.now() + 1000 * card.seconds).toLocaleTimeString();
  return frame(card, 'Tool call', [named(card.tool), card.other && span('muted', ' by ', named(card.other))],
    element('h3', {}, 'What you would allow'), div('proposal', drawSections(card.proposal)),
    element('p', {class: 'muted'}, `With no answer by ${until}, it is declined.`),
    div('answers', labelled, div('row', settling(action('main', 'Allow', decide(true))), action('', 'Decline', decide(false)))));
}

const CARDS = {call: callCard, conversation: conversationCard, opening: openingCard, message: messageCard};
