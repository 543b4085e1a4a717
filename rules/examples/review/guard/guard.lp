% Stands between the coder and its files. It may always read, and may write only under an approved plan.

#include "oat/guard.lp".

reading("read_file"; "list_files").
writing("write_file"; "delete_file").
writes(Call) :- tool_call(Call, Tool, _), writing(Tool).

% A backtrack voids the plan's approval, and handing in the work ends the time for it.
plan_in_force(Plan) :- gate_passed(_, planning, "Operator", Task, Plan), conversation_at(_, executing, Task).

% These are the tools that the coder has. Any other is denied.
permitted(Call) :- tool_call(Call, Tool, _), reading(Tool).
permitted(Call) :- writes(Call).

% Nothing is written before a plan is approved, or after a backtrack.
forbidden(Call, "No approved plan is in force. Propose one, and wait for the Operator to approve it.") :-
    writes(Call), not plan_in_force(_).

% A plan that lists its files covers only those.
covered(Call) :- writes(Call), plan_in_force(Plan), not field(Plan, files, _).
covered(Call) :-
    writes(Call), argument(Call, path, Path),
    plan_in_force(Plan), field(Plan, files, Files), item(Files, _, File), within_folder(Path, File).
forbidden(Call, "The approved plan does not list this file. Use replan, and propose a plan that does.") :-
    writes(Call), plan_in_force(_), not covered(Call).

% The Operator sees each deletion first.
needs_approval(Call, "A deleted file cannot be brought back.") :- tool_call(Call, "delete_file", _).
