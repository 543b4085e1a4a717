% Plans. Planning is an action, whose result is perceived in the next cycle. A plan stands, and is checked
% against what the agent believes in every cycle. Each part states what it reads and gives.

#include "oat/plans/beliefs.lp".
#include "oat/plans/planning.lp".
#include "oat/plans/acting.lp".
