% The three phases, in which only the Operator commissions and approves.

#include "oat/protocols/three_phase.lp".

appointed(three_phase, approver, "Operator").
