% Learns any discrete environment from its rewards alone.
#include "oat/gym.lp".
#include "oat/learning.lp".
attachment("Self", far, 100).
attachment("Self", curiosity, 100).

% Every action of the environment is open, and it must take one.
candidate(act(Number)) :- possible_action(Number).
learns(act(Number)) :- possible_action(Number).
veto(must_act, silence) :- possible_action(_).

distinguishes(Value) :- observation(_, Value).
felt("Self", far, Amount, Reward) :- full_reward(Reward, Amount).
episode_ends(How) :- last_step(_, How).
