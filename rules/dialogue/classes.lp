% Searle's five classes of speech act. An act's type is its illocutionary force.
%
% Gives   speech_class(Type, Class)   state more of these facts for types of your own

% An assertive commits its speaker to the truth of its content.
speech_class((assertion; report; warning; answer; correction), assertive).

% A directive tries to get the hearer to do something, if only to answer.
speech_class((request; directive; order; question; reminder), directive).

% A commissive commits its speaker to a course of action, or refuses one.
speech_class((promise; offer; accept; decline; counter), commissive).

% An expressive shows an attitude.
speech_class((greeting; farewell; thanks; apology; acknowledgment), expressive).

% A declaration makes its content so by being said.
speech_class((declaration; withdraw; revoke), declaration).
