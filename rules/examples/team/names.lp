% What the team calls the parts of a plan.

phrase(replicate, plain, "the replication").
phrase(switch_over, plain, "the switch-over").
phrase(dump, plain, "the dump").
phrase(restore, plain, "the restore").
