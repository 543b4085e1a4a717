% Valid rules that look like mistaken ones. Each section is checked alone, after a few common rules.

%% helpers
a(W) :- seen(_, W, _).
b(W) :- a(W).
c :- b(_).
veto(mine, go) :- c.
unused(W) :- b(W).

%% numbered helpers
step1 :- seen(_, _, _).
step2 :- step1.
veto(v, go) :- step1.

%% two arities
p(W, L) :- seen(_, W, L).
p(W) :- p(W, _).
veto(v, go) :- p(_).

%% strong negation
safe :- seen(_, _, 0).
-safe :- not safe.
veto(v, go) :- -safe.

%% defined
#defined hook/1.
veto(v, A) :- hook(A).
effect(go, "Boss", near, 1, x) :- hook(_).

%% perceived entities
attachment(W, near, 50) :- seen(_, W, _).
effect(go, "Ann", near, 1, x) :- seen(_, "Ann", _).

%% entity from input
effect(go, W, near, 1, x) :- seen(_, W, _).

%% weight from input
attachment("Ann", near, L) :- seen(_, "Ann", L).

%% exclusive weights
calm :- not seen(_, _, _).
attachment(a, far, 1) :- calm.
attachment(a, far, 2) :- not calm.

%% banded weights
attachment(W, far, 1) :- seen(_, W, L), L < 5.
attachment(W, far, 2) :- seen(_, W, L), L >= 5.

%% default weight
person("Self"; "Ann").
special("Self").
attachment(P, near, 10) :- person(P), not special(P), seen(_, _, _).

%% all but self
person("Self"; "Ann").
attachment(P, near, 10) :- person(P), P != "Self", seen(_, P, _).

%% only the cared for
person("Self"; "Ann").
known(P) :- seen(_, P, _), not stranger(P).
stranger("Ann").
effect(go, P, near, 1, x) :- person(P), known(P).
effect(go, P, near, 1, y) :- person(P), attachment(P, near, _).

%% clamped
cost(a, 5; b, 5000).
effect(go, "Self", near, C, x(W)) :- seen(_, W, L), cost(W, C), C <= L, L <= 1000.
effect(stay, "Self", near, C / 10, x(W)) :- seen(_, W, _), cost(W, C).

%% same delta twice
effect(go, "Self", near, 1, base) :- seen(_, _, _).

%% delta by percept
effect(go, "Self", near, 1, x(S)) :- seen(S, ann, _).
effect(go, "Self", near, 2, x(S)) :- seen(S, bob, _).

%% futures by mode
wet :- seen(_, rain, _).
future(a, 70) :- wet.
future(b, 30) :- wet.
future(a, 10) :- not wet.
future(b, 90) :- not wet.
effect(go, "Self", near, 1, x, b).

%% futures in part
future(a, 50).
future(b, 50) :- seen(_, _, _).
future(c, 50) :- not seen(_, _, _).

%% futures from input
future(a, L) :- seen(_, _, L).
future(b, 100 - L) :- seen(_, _, L).

%% futures by interval
future(f(1..4), 25).
effect(go, "Self", near, N, x, f(N)) :- N = 1..4.

%% constants
#const most = 90.
#const who = "Ann".
attachment(who, near, most + 10).
effect(go, who, near, -most, x).

%% wellbeing from input
wellbeing("Self", near, L) :- seen(_, _, L).
guardrail("Self", near, 0, 100).

%% a setting
mode(normal).
veto(v, go) :- mode(careful).
closed(north; east).
veto(w, go) :- not closed(south).

%% settled choice
1 { a; b } 1.
:- a.
veto(v, go) :- b.

%% choice settled by input
1 { a; b } 1.
:- a, seen(_, _, _).
:- b, not seen(_, _, _).
veto(v, go) :- b.

%% forced choice
1 { a } 1 :- seen(_, _, _).
veto(v, go) :- a.

%% choice after deciding
{ extra } :- do(go).

%% layered negation
n(1..3).
lose(X) :- n(X), not win(X).
win(X) :- n(X), lose(X - 1).
veto(v, go) :- win(3).

%% bounded count
t(0).
t(N + 1) :- t(N), N < 5.
u(L) :- seen(_, _, L).
u(N - 1) :- u(N), t(N).

%% closure
link(a, b; b, c).
far(X, Y) :- link(X, Y), seen(_, X, _).
far(X, Z) :- far(X, Y), link(Y, Z).
veto(v, go) :- far(a, c).

%% aggregates
most(M) :- M = #max { L : seen(_, _, L); 0 }.
many :- 2 { seen(S, _, _) : seen(S, _, _) }.
effect(stay, "Self", near, M, top) :- most(M), many, L > 0 : seen(_, _, L).

%% not acting
effect(idle, "Self", near, -1, x).
effect(silence, "Self", near, -1, x).
veto(v, silence).
effect(silence(S, "Ann"), "Self", near, -1, x) :- seen(S, _, _).
rested :- did(_, silence).

%% actions from input
candidate(visit(W)) :- seen(_, W, _).
veto(v, visit(bob)).
:- do(visit(ann)), do(go).

%% about the decision
subordinate(speak("Self", note, chose, plain), go).
about(speak("Self", note, chose, plain), this_decision).
phrase(chose, plain, "I go, {to}. {{ok}}").

%% replies
proposition(status(subject, detail)).
reply(speak(W, answer, status(C, none), plain), A) :- speech_act(A, W, question, C, _).
candidate(S) :- reply(S, _).
about(S, A) :- reply(S, A).
in_response_to(S, A) :- reply(S, A).
phrase(status, plain, "{subject:words}{?: {detail.why}}").

%% undeclared content
candidate(speak(W, hello, hi(W), warm)) :- seen(_, W, _).
about(speak(W, hello, hi(W), warm), S) :- past(seen(S, W, _), _).
phrase(hi, warm, "Hi {arg1}").

%% content by id
candidate(speak("Ann", news, S, plain)) :- seen(S, _, _).
about(speak("Ann", news, S, plain), S) :- seen(S, _, _).
phrase(seen, plain, "{who} at {place}").

%% derived and perceived
proposition(goal(what)).
standing(goal).
goal(g(S), rest) :- seen(S, _, _).
candidate(fix(G)) :- goal(G, repair).
ended(G) :- goal(G, _), did(_, fix(G)).

%% ended in act
proposition(job(what)).
standing(job).
#program act.
job(j(A), A) :- do(A).
ended(J) :- job(J, go).

%% sets
proposition(team(set(people))).
veto(v, go) :- team(_, People), member(People, ann).

%% self as a word
kind(self; other).
veto(v, go) :- kind(self), seen(_, _, _).

%% guarded optional
proposition(t(optional(number(n)))).
a :- t(_, N), N != none, N > 3.
b :- t(_, N), N < 3.
c :- t(_, N), 3 < N, N < 9.
veto(v, go) :- a, b, c.

%% a large table
n(1..20000).
candidate(pick(N)) :- n(N), seen(_, N, _).
effect(pick(19999), "Self", near, 1, x).
