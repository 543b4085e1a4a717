% What the assistant knows how to do: four tasks, and the steps that it plans them with.
% The steps have no effectors, so each is presumed to succeed once its time has passed.

proposition(migrate_data).
proposition(fix_bug(system, severity)).
proposition(write_report(text(topic))).
proposition(deploy_release).

task(migrate_data; deploy_release).
task(fix_bug(System, none)) :- system(System).
task(write_report(Topic)) :- topic(Topic).

% Any task can be asked for again, and any step takes four seconds.
recurring(Task) :- task(Task).
duration(Step, 4) :- adds(Step, _).

%% Migrating the data, which has a subtask

desired(migrate_data, migrated).
adds(copy_tables, copied).     precondition(copy_tables, backed_up).
adds(compare_rows, compared).  precondition(compare_rows, copied).
adds(cut_over, migrated).      precondition(cut_over, compared).

subtask(back_up).
desired(back_up, backed_up).
adds(take_snapshot, snapshot).
adds(test_restore, backed_up). precondition(test_restore, snapshot).

%% Fixing a system, which may be urgent

system("ProductionDB"; "Website"; "MailServer").

% Severity makes a request urgent, and is no part of the task.
task_for(fix_bug(System, Severity), fix_bug(System, none)) :- heard(_, _, _, _, fix_bug(System, Severity)).
task_for(fix_bug(System, Severity), fix_bug(System, none)) :- called_off(fix_bug(System, Severity)).
urgent(Reading) :- heard(Reading, _, _, _, fix_bug(_, critical)).

% "I meant the mail server" corrects the system.
corrected_task(fix_bug(Old, none), system, New, fix_bug(New, none)) :- system(Old), system(New).

% A restart is the cheaper repair. If its effector fails, the next plan restores the system instead.
desired(fix_bug(System, none), running(System)) :- system(System).
adds(diagnose(System), diagnosed(System)) :- system(System).
repair((restart(System); restore(System)), System) :- system(System).
adds(Repair, running(System)) :- repair(Repair, System).
precondition(Repair, diagnosed(System)) :- repair(Repair, System).
step_cost(restore(System), 5) :- system(System).

% If a system is down within five minutes of the word that it was fixed, that word was false.
contradicts(Reading, Content) :-
    heard(Reading, _, _, request, fix_bug(System, critical)), Content = report(task_solved(fix_bug(System, none))),
    did(Report, speak(_, report, Content, _)), age(Report, Seconds), Seconds < 300.

%% Writing a report, which wants a deadline

% Any topic will do.
topic(Topic) :- heard(_, _, _, _, write_report(Topic)).
topic(Topic) :- past(directive(_, _, write_report(Topic), _, _, _), _).

% To call off "the report" is to call off any.
called_off(Content) :- heard(_, _, _, _, negation(Content)).
called_off(Content) :- heard(_, _, _, withdraw, Content).
task_for(write_report(none), write_report(Topic)) :- called_off(write_report(none)), topic(Topic).

wants_deadline(write_report(Topic)) :- topic(Topic).
desired(write_report(Topic), written(Topic)) :- topic(Topic).
adds(gather_figures(Topic), figures(Topic)) :- topic(Topic).
adds(draft(Topic), drafted(Topic)) :- topic(Topic).
adds(proofread(Topic), written(Topic)) :- topic(Topic).
precondition(draft(Topic), figures(Topic)) :- topic(Topic).
precondition(proofread(Topic), drafted(Topic)) :- topic(Topic).

%% Deploying the release, which takes knowledge that it lacks

desired(deploy_release, deployed).
adds(run_tests, tested).
adds(roll_out, deployed).      precondition(roll_out, (tested; approved)).
proposition(approved).
uncertain(approved).

% It takes anyone's word on that, asked or not.
finds(approved, true, Reading) :- heard(Reading, _, _, assertion, approved).
finds(approved, false, Reading) :- heard(Reading, _, _, assertion, negation(approved)).

%% Words

phrase(migrate_data, plain, "migrate the data").
phrase(fix_bug, plain, "fix {system}").
phrase(write_report, plain, "write the report{? on {topic}}").
phrase(deploy_release, plain, "deploy the release").

phrase("ProductionDB", plain, "the production database").
phrase("Website", plain, "the website").
phrase("MailServer", plain, "the mail server").

phrase(back_up, plain, "make a backup").
phrase(take_snapshot, plain, "take a snapshot").
phrase(test_restore, plain, "test that it restores").
phrase(copy_tables, plain, "copy the tables").
phrase(compare_rows, plain, "compare the rows").
phrase(diagnose, plain, "diagnose {arg1}").
phrase(restart, plain, "restart {arg1}").
phrase(restore, plain, "restore {arg1} from a backup").
phrase(gather_figures, plain, "gather the figures").
phrase(draft, plain, "write a draft").
phrase(proofread, plain, "proofread it").
phrase(run_tests, plain, "run the tests").
phrase(approved, plain, "the release has been approved").
