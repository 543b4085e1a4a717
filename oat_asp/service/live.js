// Keeps the inspector up to date, and offers a person the moves that are open to them.
(() => {
  'use strict';
  const {update, element, panel} = window.oatInspector;
  const EVERY_MS = 1000;
  const notice = element('p', {class: 'card bad', role: 'alert', hidden: true});
  const cards = element('div', {id: 'moves'});
  let data = null, seen = '', signingIn = false, wake = () => {};
  let position = '0', pressed = false;
  const lastWords = new Map(), main = document.querySelector('main');

  function tell(words, lasting) {
    if (!words && !lasting && notice.dataset.lasting) return;
    Object.assign(notice, {textContent: words, hidden: !words});
    notice.dataset.lasting = words && lasting ? 'yes' : '';
  }

  async function ask(path, body, key) {
    const token = sessionStorage.getItem('oat-token');
    const headers = token ? {Authorization: `Bearer ${token}`} : {};
    if (body) Object.assign(headers, {'Content-Type': 'application/json', 'Idempotency-Key': key});
    const response = await fetch(path, {method: body ? 'POST' : 'GET', headers, body: body && JSON.stringify(body)});
    const answer = await response.json();
    if (!response.ok) throw Object.assign(new Error(answer.error), {status: response.status});
    return answer;
  }

  // A cycle that has been traced never changes, so only later ones are fetched.
  async function refreshCycles() {
    const known = data && !data.untraced ? data.members.map(member => member.length) : [];
    const fresh = await ask(`inspection?known=${known}`);
    const state = JSON.stringify([fresh.members.map(member => member.length), fresh.untraced]);
    // Drawing again would lose a click that is under way, or text that is being copied.
    if (data && (state === seen || pressed || getSelection().type === 'Range' && !document.activeElement.matches('input'))) return;
    if (known.length) {
      fresh.members.forEach((member, n) => member.cycles.unshift(...data.members[n].cycles.filter(cycle => cycle.number >= member.first)));
    }
    [data, seen] = [fresh, state];
    keepingToEnd(() => update(data));
  }

  // A reader at the end of the conversation stays at its end as it grows.
  function keepingToEnd(draw) {
    const atEnd = main.scrollHeight - main.scrollTop - main.clientHeight < 4;
    draw();
    if (atEnd && main.querySelector('.sequence')) main.scrollTop = main.scrollHeight;
  }

  // The people of a society; for one agent, those who have spoken to it.
  function people(status) {
    if (status.caller) return status.people.length && !status.people.includes(status.caller) ? [] : [status.caller];
    if (!('Self' in status.agents)) return status.people;
    const [agent] = data.members;
    const nodes = [...agent.outside, ...agent.cycles.flatMap(cycle => cycle.nodes)].filter(node => node.speech);
    const names = nodes.map(node => node.kind === 'action' ? node.speech.to : node.speech.from);
    return [...new Set(names)].filter(name => name && name !== 'Self').slice(-10);
  }

  const words = value => value?.['@type']
    ? `${value['@type']}(${Object.entries(value).filter(([role]) => role[0] !== '@').map(([, part]) => words(part)).join(', ')})`
    : typeof value === 'string' ? value : JSON.stringify(value);

  const topic = (member, agent, task) => JSON.stringify([member, agent, task]);

  // The last words that each person heard on each task, which say what a waiting move would answer.
  async function catchUp() {
    for (;;) {
      const {messages, next} = await ask(`speech?after=${position}`);
      if (next === position) return;
      position = next;
      for (const {to, sender, content, utterance} of messages) lastWords.set(topic(to, sender, content?.task), utterance);
    }
  }

  function card(moves, name, question) {
    const [{member, to, task, state, protocol}] = moves;
    const gate = moves.find(move => move.gate)?.gate, opening = task === null;
    const hint = opening ? 'a new task' : moves.some(move => move.needs_detail) ? 'your words' : 'a reason, if any';
    const field = element('input', {type: 'text', 'aria-label': opening ? 'Task' : 'Detail', placeholder: hint});
    // One key for each text, so pressing twice makes one move.
    let key = '';
    const renew = () => { key = crypto.getRandomValues(new Uint32Array(4)).join('-'); };
    renew();
    field.oninput = renew;
    const make = async move => {
      const text = field.value.trim();
      const body = {sender: member, id: move.id, utterance: text ? `${move.name}: ${text}` : move.name};
      try {
        await ask('moves', text ? {...body, [opening ? 'task' : 'detail']: text} : body, `${key}-${move.id}`);
        if (opening && text) field.value = '';
        tell('', true);
      } catch (error) {
        tell(error.status ? error.message : 'The service did not answer; press again to retry.', true);
      }
      wake();
    };
    // Enter never passes a gate: it makes only the one move that asks for words.
    const worded = moves.filter(move => !move.gate && (opening || move.needs_detail));
    field.onkeydown = event => { if (event.key === 'Enter' && !event.isComposing && worded.length === 1) make(worded[0]); };
    // The second half of a double click could land on the next gate, which the person has not read.
    const buttons = moves.map(move => element('button', {
      type: 'button', title: `${move.protocol}: leads to ${move.leads_to}`, onclick: event => event.detail > 1 || make(move),
    }, move.name));
    const flag = gate ? `the ${gate} gate waits` : moves.some(move => move.waiting) && 'waits for you';
    return element('div', {class: flag ? 'card waiting' : 'card', 'data-moves': name},
      !opening && element('h2', {}, `${member} to ${to}, on ${words(task)} `,
        element('span', {class: 'muted'}, `${protocol}: ${state}`), ' ', flag && element('span', {class: 'badge warn'}, flag)),
      question && element('p', {}, `${to}: `, element('bdi', {}, question)),
      element('div', {class: 'row'}, opening && element('span', {class: 'muted'}, `${member} to ${to}`), field, buttons));
  }

  // A card whose moves are unchanged is left alone, with what is being typed in it.
  function showMoves(moves) {
    const groups = new Map();
    for (const move of moves) {
      const conversation = topic(move.member, move.to, move.task === null ? null : move.content);
      groups.set(conversation, [...groups.get(conversation) || [], move]);
    }
    const wanted = new Map([...groups.values()].map(group => [group.map(move => move.id).join(), group]));
    for (const old of [...cards.children]) if (!wanted.has(old.dataset.moves)) old.remove();
    [...wanted].forEach(([name, group], n) => {
      if ([...cards.children].some(old => old.dataset.moves === name)) return;
      const [{member, to, task}] = group, question = group.some(move => move.waiting) && lastWords.get(topic(member, to, task));
      cards.insertBefore(card(group, name, question), cards.children[n] || null);
    });
  }

  function askForToken() {
    const field = element('input', {type: 'password', 'aria-label': 'Token', placeholder: 'token', autocomplete: 'off'});
    const enter = () => {
      sessionStorage.setItem('oat-token', field.value.replace(/[^!-~]/g, ''));
      signingIn = false;
      cards.replaceChildren();
      wake();
    };
    field.onkeydown = event => { if (event.key === 'Enter') enter(); };
    tell(sessionStorage.getItem('oat-token') ? 'That token is not known.' : '');
    cards.replaceChildren(element('div', {class: 'card'}, element('h2', {}, 'This service needs a token'),
      field, ' ', element('button', {type: 'button', onclick: enter}, 'Sign in')));
    field.focus();
    signingIn = true;
  }

  async function refresh() {
    const status = await ask('status');
    if (status.may.includes('inspect')) await refreshCycles();
    const names = status.may.includes('speak') ? people(status) : [];
    const moves = (await Promise.all(names.map(name => ask(`moves?member=${encodeURIComponent(name)}`)))).flat();
    if (moves.some(move => move.waiting)) await catchUp();
    keepingToEnd(() => showMoves(moves));
    tell(status.may.includes('inspect') ? status.fault || status.refused_edit || '' : 'This token may not inspect, so only its own moves are shown.');
  }

  async function keepLive() {
    for (;;) {
      try {
        if (!signingIn && !document.hidden) await refresh();
      } catch (error) {
        [data, position] = [null, '0'];
        if (error.status === 401) askForToken();
        else tell(error.status ? error.message : 'The service cannot be reached; trying again.');
      }
      await new Promise(resolve => setTimeout(wake = resolve, EVERY_MS));
    }
  }

  for (const type of ['pointerdown', 'pointerup', 'pointercancel', 'contextmenu']) addEventListener(type, () => { pressed = type === 'pointerdown'; });
  document.addEventListener('visibilitychange', () => wake());
  panel.append(notice, cards);
  keepLive();
})();
