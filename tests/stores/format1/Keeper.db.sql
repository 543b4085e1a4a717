PRAGMA application_id = 1868657697;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE concerns (standing TEXT, cycle INTEGER, action TEXT, PRIMARY KEY (standing, cycle, action))
    WITHOUT ROWID;
INSERT INTO "concerns" VALUES('S1.e1',1,'S1.a2');
CREATE TABLE cycles (
    cycle INTEGER PRIMARY KEY, situation TEXT NOT NULL, renamed_from TEXT,
    time REAL NOT NULL, revision TEXT NOT NULL, record TEXT NOT NULL);
INSERT INTO "cycles" VALUES(1,'S1',NULL,0.0,'96076e055cf2','{"began":["S1.e1"],"dispatched":["S1.a1"],"timings":{"sense":0.004592,"rules":0.122476,"lift":0.000653,"observe":0.000116,"orient":0.003073,"solve":0.001081,"decide":0.042254,"ground":0.046621,"act":0.003445},"frame":[0,null,["situation",null,null]],"raw":[["level","l1",null,"tank",":Tank#1","litres","#7.5","feeds",{"set":[":basil",":Mint"]},"note","''it\u2019s \"low\" again","extra",["gauge",null,null,"make",":x"]],["remark",null,null,"on",".l1","lost",".S9.z"]],"entries":[[["level","l1","S1","tank",":Tank#1","litres","#7.5","feeds",{"set":[":basil",":Mint"]},"note","''it\u2019s \"low\" again","extra",["gauge",null,null,"make",":x"]],"percept","observe",null,true],[["remark","f1","S1","on",".S1.l1","lost","?S9.z"],"percept","observe",null,true],[["leak","e1","S1","level",".S1.l1"],"derived","orient",["low",["id",1,0,"S1.l1",[],null]],true],[["action_option","o1","S1","action",["refill",null,null],"worth",315],"option","decide",["refill"],true],[["action_option","o2","S1","action",["speak",null,null,"to",":Owner","type",":warning","content",":leaking","manner",":plain"],"worth",400],"option","decide",["speak","Owner",["warning"],["leaking"],["plain"]],true],[["action_option","o3","S1","action",["silence",null,null],"worth",0],"option","decide",["silence"],true],[["decision","d1","S1","agent",":Self","selected",".S1.o1","subordinates",{"set":[".S1.o2"]},"reason",{"set":[".S1.e1"]},"score",709],"decision","decide",null,true],[["refill","a1","S1"],"action","act",["refill"],true],[["speak","a2","S1","to",":Owner","type",":warning","manner",":plain","about",{"set":[".S1.e1"]},"content",":leaking","utterance","''Warning: leaking."],"action","act",["speak","Owner",["warning"],["leaking"],["plain"]],true]],"effects":[[["speak","Owner",["warning"],["leaking"],["plain"]],"Owner",["near"],10,["informed"],40,null,100],[["refill"],"Self",["near"],9,["topped_up",["id",1,2,"S1.e1",[],null]],50,["dry"],70]],"breaches":[["Self",["near"],5,20,["wet"],30]],"vetoes":[["wasteful",["drain",null,null],["drain"]]]}');
INSERT INTO "cycles" VALUES(2,'S2',NULL,1.0,'96076e055cf2','{"dispatched":["S2.a1"],"timings":{"sense":0.001095,"rules":0.006954,"lift":0.000383,"observe":0.00013,"orient":0.001252,"solve":0.000855,"decide":0.004145,"ground":0.004692,"act":0.000792},"frame":[1,null,["situation",null,null]],"entries":[[["action_result","f1","S2","action",".S1.a1","status",":succeeded","value",["object",null,null,"litres",3]],"inner","observe",null,true],[["action_option","o1","S2","action",["refill",null,null],"worth",315],"option","decide",["refill"],true],[["action_option","o2","S2","action",["silence",null,null],"worth",0],"option","decide",["silence"],true],[["decision","d1","S2","agent",":Self","selected",".S2.o1","reason",{"set":[".S1.e1"]},"score",309],"decision","decide",null,true],[["refill","a1","S2"],"action","act",["refill"],true]],"effects":[[["refill"],"Self",["near"],9,["topped_up",["id",1,2,"S1.e1",[],null]],50,["dry"],70]],"breaches":[["Self",["near"],5,20,["wet"],30]],"vetoes":[["wasteful",["drain",null,null],["drain"]]]}');
CREATE TABLE names (name TEXT PRIMARY KEY, cycle INTEGER) WITHOUT ROWID;
INSERT INTO "names" VALUES('a2',1);
INSERT INTO "names" VALUES('e1',1);
INSERT INTO "names" VALUES('l1',1);
INSERT INTO "names" VALUES('o3',1);
CREATE TABLE notes (key TEXT PRIMARY KEY, cycle INTEGER, value TEXT) WITHOUT ROWID;
INSERT INTO "notes" VALUES('society:id:Keeper#4bdfa87072446d77',2,'S1.a2');
INSERT INTO "notes" VALUES('society:state',2,'{"tick": 2}');
CREATE TABLE outcomes (action TEXT PRIMARY KEY, status TEXT NOT NULL, value TEXT) WITHOUT ROWID;
INSERT INTO "outcomes" VALUES('S1.a1','succeeded','["object", null, null, "litres", 3]');
INSERT INTO "outcomes" VALUES('S2.a1','succeeded','["object", null, null, "litres", 3]');
CREATE TABLE revisions (revision TEXT PRIMARY KEY, agent TEXT, sources TEXT);
INSERT INTO "revisions" VALUES('96076e055cf2','keeper.lp','[["keeper.lp", "keeper.lp", "% Puts each kind of value and record into a store.\nproposition(level(tank, decimal(litres, 1), set(feeds), text(note))).\nproposition(leak(level)).\nstanding(leak).\nattachment(\"Self\", near, 50). attachment(\"Owner\", near, 40).\nfuture(dry, 70). future(wet, 30).\nwellbeing(\"Self\", near, 0). guardrail(\"Self\", near, 5, 20).\n\nleak(low(Level), Level) :- level(Level, _, Tenths, _, _), Tenths < 100.\nwarned(Leak) :- did(Action, speak(_, warning, _, _)), refers(Action, about, Leak).\n\ncandidate(refill; drain).\neffect(refill, \"Self\", near, 9, topped_up(Leak), dry) :- leak(Leak, _).\nveto(wasteful, drain).\n\nalert(speak(\"Owner\", warning, leaking, plain), Leak) :- leak(Leak, _), not warned(Leak).\nalert(speak(\"Owner\", assertion, still_leaking, plain), Leak) :- leak(Leak, _), speech_act(_, _, question, _, _).\nsubordinate(Speech) :- alert(Speech, _).\nabout(Speech, Leak) :- alert(Speech, Leak).\neffect(Speech, \"Owner\", near, 10, informed) :- alert(Speech, _).\n", false], ["facts", "facts", "\n", false]]');
CREATE TABLE standing (id TEXT PRIMARY KEY, type TEXT, since INTEGER, until INTEGER);
INSERT INTO "standing" VALUES('S1.e1','leak',1,NULL);
CREATE TABLE types (type TEXT, first INTEGER, last INTEGER, PRIMARY KEY (type, first)) WITHOUT ROWID;
INSERT INTO "types" VALUES('action_option',1,NULL);
INSERT INTO "types" VALUES('action_result',2,NULL);
INSERT INTO "types" VALUES('decision',1,NULL);
INSERT INTO "types" VALUES('leak',1,1);
INSERT INTO "types" VALUES('level',1,1);
INSERT INTO "types" VALUES('refill',1,NULL);
INSERT INTO "types" VALUES('remark',1,1);
INSERT INTO "types" VALUES('speak',1,1);
CREATE UNIQUE INDEX named ON cycles (situation) WHERE situation <> 'S' || cycle;
CREATE INDEX renamed ON cycles (renamed_from) WHERE renamed_from IS NOT NULL;
CREATE INDEX standing_until ON standing (until, since);
COMMIT;
