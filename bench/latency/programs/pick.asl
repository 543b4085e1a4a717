// Pick one, in AgentSpeak. Beliefs have no index, so each candidate's terms are one belief and the levels
// are one list. Weights are multiplied in at load.

// A candidate's rank is its score, and then the lower number.
rank(Levels, Rank) :-
    option(Action, S0, F0, S1, F1, S2, F2, S3, F3, S4, F4, S5, F5, S6, F6, S7, F7, S8, F8) &
    .nth(S0, Levels, L0) & .nth(S1, Levels, L1) & .nth(S2, Levels, L2) &
    .nth(S3, Levels, L3) & .nth(S4, Levels, L4) & .nth(S5, Levels, L5) &
    .nth(S6, Levels, L6) & .nth(S7, Levels, L7) & .nth(S8, Levels, L8) &
    Rank = (F0*L0 + F1*L1 + F2*L2 + F3*L3 + F4*L4 + F5*L5 + F6*L6 + F7*L7 + F8*L8) * 10000 - Action.

+!decide(Levels) <-
    .findall(Rank, rank(Levels, Rank), Ranks);
    .max(Ranks, Best);
    .choose(Best).
