% What an agent perceives and does in a Gymnasium environment, under `oat play`.
%
% Given   observation(Id, Value)         a number or a tuple, in every cycle, unless agent.py translates it
%         action_space(Id, First, Last)  in every cycle in which the environment waits for an action
%         reward(Id, Thousandths)        once after each action
%         first_step(Id)                 once, as an episode begins
%         last_step(Id, terminal | cut)  once, as it ends
% Reads   the action act(Number)
%         performs(Action, Number)       another action is the environment's action of this number
% Gives   possible_action(Number)

#defined performs/2.

_oat_report(_oat_environment_action, 1).

proposition(observation(value)).
proposition(action_space(number(first), number(last))).
proposition(reward(decimal(amount, 3))).
proposition(first_step).
proposition(last_step(how)).
proposition(act(number(action))).

possible_action(First..Last) :- action_space(_, First, Last).

#program act.

_oat_environment_action(Number) :- primary(act(Number)).
_oat_environment_action(Number) :- primary(Action), performs(Action, Number).
