% What an agent perceives and does in a Gymnasium environment, under `oat play`.
%
% Given   observation(Id, Value)         a number or a tuple, in every cycle, unless agent.py translates it
%         action_space(Id, First, Last)  in every cycle in which the environment waits for an action
%         reward(Id, Thousandths)        once after each action
%         exact_reward(Id, Thousandths)  beside it, as text, if it is too fine or too large for clingo
%         first_step(Id)                 once, as an episode begins
%         last_step(Id, terminal | cut)  once, as it ends
% Reads   the action act(Number)
%         performs(Action, Number)       another action is the environment's action of this number
% Gives   possible_action(Number)
%         full_reward(Id, Thousandths)   the exact reward if there is one, or else the reward

#defined performs/2.

_oat_report(_oat_environment_action, 1).

proposition(observation(value)).
proposition(action_space(number(first), number(last))).
proposition(reward(decimal(amount, 3))).
proposition(exact_reward(text(thousandths))).
proposition(first_step).
proposition(last_step(how)).
proposition(act(number(action))).

possible_action(First..Last) :- action_space(_, First, Last).

full_reward(Id, Amount) :- exact_reward(Id, Amount).
full_reward(Id, Amount) :- reward(Id, Amount), not exact_reward(_, _).

#program act.

_oat_environment_action(Number) :- primary(act(Number)).
_oat_environment_action(Number) :- primary(Action), performs(Action, Number).
