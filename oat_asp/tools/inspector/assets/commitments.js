// Who owes what to whom, as of the last cycle in the store.

const BADGES = {overdue: 'bad', revoked: 'warn', open: 'open', kept: 'good'};

function commitmentsInView() {
  const concerns = one => !state.member || [one.debtor, one.creditor].includes(state.member);
  return model.commitments.filter(one => concerns(one) && matches(() => `${one.text} ${one.status}`));
}

function drawCommitment(one) {
  const places = one.ids.map(([name, id]) => model.places.get(keyOf(name, id))).filter(Boolean);
  return div('card commitment',
    span(`badge ${BADGES[one.status] || ''}`, one.status),
    span('terms', marked(one.text)),
    span('accounts', places.map(({member, node}) => opener('link', member, node.id, `${member.name}, cycle ${node.cycle}`))));
}

function drawCommitments(commitments) {
  return commitments.length ? paged(commitments, drawCommitment) : nothing('No commitments were made.');
}
