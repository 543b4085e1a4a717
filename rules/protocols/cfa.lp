% The Conversation for Action, with its moves as speech acts.
%
% Gives   the protocol cfa, whose table is in conversation/for_action.lp

#include "oat/protocol.lp".
#include "oat/conversation/for_action.lp".
