% The words for the moves of the shipped protocols. A move's manner is its name.
%
% Gives   phrase(move, Move, Template)

% Opening.
phrase(move, request, "Please do {task}{?, on these terms: {detail}}{?, within {deadline} s}.").
phrase(move, commission, "I commission {task}{?: {detail}}{?, within {deadline} s}.").
phrase(move, announce, "I invite bids for {task}{?, on these terms: {detail}}{?, within {deadline} s}.").

% Agreeing.
phrase(move, promise, "I promise to do {task}{?: {detail}}.").
phrase(move, counter, "For {task} I suggest instead{? {detail}}{? within {deadline} s}.").
phrase(move, decline, "I decline {task}{?: {detail}}.").
phrase(move, accept, "I accept your terms for {task}{?: {detail}}.").
phrase(move, bid, "For {task} I bid{? {detail}}{? within {deadline} s}.").
phrase(move, refuse, "I will not bid for {task}{?: {detail}}.").
phrase(move, award, "I award you {task}{?: {detail}}.").
phrase(move, retract, "I take back my offer for {task}{?: {detail}}.").

% Questions, gates and backtracks.
phrase(move, ask, "A question about {task}: {detail}").
phrase(move, answer, "On {task}, my answer is: {detail}").
phrase(move, escalate, "I need your decision on {task}: {detail}").
phrase(move, resolve, "Go on with {task}{?: {detail}}.").
phrase(move, propose, "For {task} I propose{? {detail}}{? within {deadline} s}.").
phrase(move, approve, "I approve this for {task}{?: {detail}}.").
phrase(move, refine, "Please refine this for {task}{?: {detail}}.").
phrase(move, reject, "I reject this for {task}{?: {detail}}.").
phrase(move, replan, "We must plan {task} again{?: {detail}}.").
phrase(move, reframe, "We must rethink the aim of {task}{?: {detail}}.").

% Finishing.
phrase(move, (report; deliver; submit), "I have done {task}{?: {detail}}.").
phrase(move, satisfy, "I am satisfied with {task}{?: {detail}}.").
phrase(move, rework, "Please do {task} again{?: {detail}}.").
phrase(move, (revoke; fail), "I cannot do {task} after all{?: {detail}}.").
phrase(move, withdraw, "I withdraw {task}{?: {detail}}.").
